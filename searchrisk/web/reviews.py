"""The review of a record, and the record's positions one at a time."""

from functools import lru_cache
from itertools import islice

import msgspec

from searchrisk._plumbing.decoding import decode_text
from searchrisk._plumbing.ranges import whole_number
from searchrisk.errors import InputError
from searchrisk.positions import Position
from searchrisk.positions.position import respell
from searchrisk.records import Record, Step
from searchrisk.reviews import review, wording
from searchrisk.reviews.results import FAULTS, Decision
from searchrisk.reviews.reviewer import Progress
from searchrisk.web.scenes import Json, scene, sent_position
from searchrisk.web.wording import move_text

MOST_STEPS = 30_000
STEPS_A_BOOKMARK = 100


def review_game(content: bytes, game: int | None = None, *, progress: Progress) -> Json:
    found = review(_replayed(content, game)[0], progress=progress)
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


def try_move(position: Json, move: Json) -> Json:
    """Grades one move, as a review would."""
    before = sent_position(position)
    step = Step(respell(before, move), **before.play(move)[1])
    return _worded(review(Record(before, steps=[step])).decisions[0])


def _worded(decision: Decision) -> Json:
    return msgspec.structs.asdict(decision) | {
        "is_fault": decision.grade in FAULTS,
        "move_text": move_text(decision.move),
        "best_text": move_text(decision.best),
    }


def moment(content: bytes, step: int, game: int | None = None) -> Json:
    """The position before a step, as its mover saw it."""
    record, bookmarks = _replayed(content, game)
    mark, further = divmod(whole_number(step, "step", 0, len(record.steps)), STEPS_A_BOOKMARK)
    rest = Record(bookmarks[mark], steps=record.steps[step - further :])
    position = next(islice(rest.positions(), further, None))
    return scene(position.seen_by(position.to_move))


@lru_cache(maxsize=2)
def _replayed(content: bytes, game: int | None) -> tuple[Record, list[Position]]:
    record = Record.from_text(decode_text(content), game)
    if len(record.steps) > MOST_STEPS:
        raise InputError(f"record: the page takes {MOST_STEPS:,} moves; use `searchrisk review`")
    return record, list(islice(record.positions(), 0, None, STEPS_A_BOOKMARK))
