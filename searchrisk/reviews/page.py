"""A review as one HTML page that needs no script and loads nothing."""

from markupsafe import Markup

from searchrisk.drawing import Mark, chances_svg, player_styles, position_svg
from searchrisk.drawing.rendering import render
from searchrisk.reviews import wording
from searchrisk.reviews.results import Findings


def review_chart(review: Findings) -> str:
    rounds = [position.round for position in review.record.positions()]
    marks = [
        Mark(each.player, each.step, f"{each.player}, {wording.describe_fault(each).summary}")
        for each in review.worst
    ]
    styles = player_styles(review.record.start.players, review.record.start.lineup.neutral)
    return chances_svg(review.chances, rounds, review.turns, styles, marks)


def review_page(review: Findings) -> str:
    positions = list(review.record.positions())
    boards = [
        position_svg(positions[each.step], each.best, played=each.move, close_up=True)
        for each in review.worst
    ]
    return render(
        "review.html",
        styles=player_styles(review.record.start.players, review.record.start.lineup.neutral),
        headline=wording.headline(review),
        chart=Markup(review_chart(review)),
        titles=wording.TITLES,
        rows=wording.rows(review),
        key=wording.KEY,
        faults=list(map(wording.describe_fault, review.worst)),
        faultless=wording.FAULTLESS,
        boards=list(map(Markup, boards)),
        end=Markup(position_svg(positions[-1])),
    )
