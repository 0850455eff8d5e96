"""The review of a record, and the record's positions one at a time."""

import dataclasses
from functools import lru_cache
from itertools import islice
from typing import TypeVar

import msgspec

from searchrisk._plumbing.decoding import decode_text
from searchrisk._plumbing.ranges import whole_number
from searchrisk.errors import InputError
from searchrisk.positions import Position
from searchrisk.positions.position import respell
from searchrisk.records import Record
from searchrisk.reviews import review, wording
from searchrisk.reviews.filling import fill_gaps
from searchrisk.reviews.grading import gap
from searchrisk.reviews.report import Review
from searchrisk.reviews.results import FAULTS, Decision, Performance, grade_of
from searchrisk.reviews.reviewer import MOST_NODES, THIRD_LOOK, Progress
from searchrisk.web.scenes import Json, scene, sent_position
from searchrisk.web.wording import move_text

MOST_STEPS = 30_000
STEPS_A_BOOKMARK = 100
TRY_NODES = THIRD_LOOK.effort * MOST_NODES  # as long a search as a review gives any move

OfAPlayer = TypeVar("OfAPlayer", Decision, Performance)


def review_game(content: bytes, game: int | None = None, *, progress: Progress) -> Json:
    found = _by_teams(review(_read(content, game), progress=progress))
    return {
        "start": found.record.start.to_dict(),
        "seats": found.record.seats,
        "headline": wording.headline(found),
        "titles": wording.TITLES,
        "rows": wording.rows(found),
        "key": wording.KEY,
        "faultless": wording.FAULTLESS,
        "turns": found.turns,
        "chances": [found.chances.get(player) for player in found.record.start.players],
        "decisions": list(map(_worded, found.decisions)),
    }


def try_move(position: Json, move: Json, best: Json, best_value: float, loss: float) -> Json:
    """Grades a try against the `best` move of a fault that cost `loss`, on that review's scale."""
    before = sent_position(position)
    made, size = respell(before, move), len(before.team_of(before.to_move))
    cost, margin = gap(before, made, respell(before, best), TRY_NODES)
    # However wide the margin, it excuses no move that lies nearer the fault than the answer.
    grade = grade_of(cost, min(margin, loss / size / 2))
    value = min(max(best_value - size * cost, 0), 1)
    return {
        "move": made,
        "move_text": move_text(made),
        "value": value,
        "loss": best_value - value,
        "margin": size * margin,
        "grade": grade,
        "is_fault": grade in FAULTS,
    }


def _by_teams(found: Review) -> Review:
    """A review gives each member a share of the team's chance, and the page shows the whole."""
    sizes = {each: len(found.record.start.team_of(each)) for each in found.chances}

    def scaled(figures: OfAPlayer, *names: str) -> OfAPlayer:
        whole = {name: sizes[figures.player] * getattr(figures, name) for name in names}
        return msgspec.structs.replace(figures, **whole)

    return dataclasses.replace(
        found,
        players=[scaled(each, "start", "loss", "luck") for each in found.players],
        decisions=[
            scaled(each, "value", "best_value", "loss", "luck", "margin")
            for each in found.decisions
        ],
        chances={name: [sizes[name] * at for at in line] for name, line in found.chances.items()},
    )


def _worded(decision: Decision) -> Json:
    return msgspec.structs.asdict(decision) | {
        "is_fault": decision.grade in FAULTS,
        "move_text": move_text(decision.move) + " (worked out)" * decision.inferred,
        "best_text": move_text(decision.best),
    }


def moment(content: bytes, step: int, game: int | None = None) -> Json:
    """The position before a step, as its mover saw it."""
    record, bookmarks = _replayed(content, game)
    mark, further = divmod(whole_number(step, "step", 0, len(record.steps)), STEPS_A_BOOKMARK)
    first = step - further
    gaps = {at - first: each for at, each in record.gaps.items() if at > first}
    rest = Record(bookmarks[mark], steps=record.steps[first:], gaps=gaps)
    position = next(islice(rest.positions(ending_truces=True), further, None))
    return scene(record.view(position, position.to_move))


@lru_cache(maxsize=2)
def _read(content: bytes, game: int | None) -> Record:
    record = Record.from_text(decode_text(content), game)
    if len(record.steps) > MOST_STEPS:
        raise InputError(f"record: the page takes {MOST_STEPS:,} moves; use `searchrisk review`")
    return record


@lru_cache(maxsize=2)
def _replayed(content: bytes, game: int | None) -> tuple[Record, list[Position]]:
    """With the moves that the review works out for its gaps."""
    record = fill_gaps(_read(content, game)).record
    return record, list(islice(record.positions(ending_truces=True), 0, None, STEPS_A_BOOKMARK))
