"""A review in words and figures, for the terminal and the page alike."""

from typing import NamedTuple

from searchrisk._plumbing.percentages import percent
from searchrisk.positions.moves import describe_move
from searchrisk.reviews.results import Decision, Findings

TITLES = ("Start", "Luck", "Given away", "Error rate", "Blunders", "Mistakes", "Inaccuracies")
KEY = (
    "The best play comes first. Figures are percentage points of the chance of winning. "
    "Luck is what everybody's dice and cards brought, compared with average ones. "
    "The error rate is what a turn's faults would cost in an even game."
)
FAULTLESS = "No decision clearly gave anything away."
MOST_CAUSES = 3


class Fault(NamedTuple):
    player: str
    summary: str
    played: str
    better: str
    sequel: str  # the turn that the better move begins
    turn: str  # as it was played


def headline(review: Findings) -> str:
    """How the game ended, and how much of it is not known move by move."""
    sentences = [_outcome(review)]
    if inferred := sum(each.inferred for each in review.decisions):
        sentences.append(f"The boards were used to work out {inferred:,} of them.")
    sentences += (f"Not graded: {cause}." for cause in review.ungraded[:MOST_CAUSES])
    if (more := len(review.ungraded) - MOST_CAUSES) > 0:
        sentences.append(f"Nor are {more:,} more turns.")
    return " ".join(sentences)


def _outcome(review: Findings) -> str:
    moves = f"{len(review.decisions):,} move{'s' * (len(review.decisions) != 1)}"
    is_cut_short = review.record.is_cut_short
    if not review.decisions:
        return f"The record {'is cut short, and ' * is_cut_short}holds no moves."
    when = f"in round {review.decisions[-1].round:,}, after {moves}."
    if not review.winner:
        end = review.record.end
        if end.phase != "over":
            return f"The record {'is cut short' if is_cut_short else 'ends, unfinished,'} {when}"
        leaders = " and ".join(end.team_of(end.ranking[0]))
        return f"{leaders} won on {end.rules.rank_by} at the round limit, {when}"
    return f"{' and '.join(review.record.start.team_of(review.winner))} won {when}"


def rows(review: Findings) -> list[tuple[str, str | None, list[str]]]:
    """Each player, their bot, and their figures under TITLES."""
    return [
        (
            each.player,
            each.bot,
            [
                percent(each.start),
                f"{100 * each.luck:+z.1f}",
                f"{100 * each.loss:.1f}",
                f"{100 * each.error_rate:.1f}",
                *map(str, (each.blunders, each.mistakes, each.inaccuracies)),
            ],
        )
        for each in sorted(review.players, key=lambda each: review.ranking.index(each.player))
        if each.decisions or not review.record.gaps
    ]


def describe_fault(decision: Decision) -> Fault:
    return Fault(
        decision.player,
        f"round {decision.round:,}, move {decision.step + 1:,}: "
        f"{decision.grade}, {100 * decision.loss:.1f} ± {100 * decision.margin:.1f} points",
        f"{describe_move(decision.move)} ({percent(decision.value)})"
        + ", as worked out from the boards" * decision.inferred,
        f"{describe_move(decision.best)} ({percent(decision.best_value)})",
        decision.better,
        decision.played,
    )
