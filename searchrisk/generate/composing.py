"""Makes puzzles: clingo proposes, exact search proves, and spare armies may be taken off."""

import random
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Annotated, NamedTuple

from msgspec import Meta

from searchrisk._plumbing.decoding import convert
from searchrisk._plumbing.names import Names
from searchrisk._plumbing.ranges import whole_number
from searchrisk.errors import InputError
from searchrisk.generate.explaining import explained
from searchrisk.generate.puzzle import Puzzle
from searchrisk.generate.sketching import THEMES, Sketch, Theme, goal_on, sketches
from searchrisk.generate.solving import Effort, seeded
from searchrisk.maps import Map, MapSpec, load_map

MOST_CONQUESTS = 5
Margin = Annotated[float, Meta(ge=0.01, le=0.3)]

LONG_SHOT = 0.25
PROPOSALS = 100
CONFLICTS = 50_000
# By conquests: the hardest of this many cut-down puzzles is chosen. Five take far longer to prove.
SHORTLIST = {2: 6, 3: 6, 4: 6, 5: 2}
Progress = Callable[[int, int], object]


class Level(NamedTuple):
    conquests: int
    margin: float


LEVELS = {"easy": Level(2, 0.07), "medium": Level(3, 0.06), "hard": Level(4, 0.04)}
USUAL = Level(4, 0.1)
ANY_THEME = "any"


def generate_puzzle(
    map: MapSpec = "classic",
    *,
    seed: int | None = None,
    theme: str = "chain",
    level: str | None = None,
    conquests: int | None = None,
    margin: float | None = None,
    progress: Progress = lambda done, total: None,
) -> Puzzle:
    """A position where red has an aim for this turn, about `conquests` territories away.

    One first move gives at least `margin` more chance of it than any other, and it is not the one
    that looks best. A `level` sets both numbers; without one, the puzzle is cut down until taking
    any one army off the board would spoil it.
    `progress(done, most)` is called before each proposal; an exception from it ends the work.
    """
    board = load_map(map)
    rng = seeded(seed)
    theme = Names("theme", [*THEMES, ANY_THEME]).match(theme, "theme")
    usual = USUAL if level is None else LEVELS[Names("level", list(LEVELS)).match(level, "level")]
    lead = convert(usual.margin if margin is None else margin, Margin, "margin")
    themes = sorted(THEMES, key=lambda _: rng.random()) if theme == ANY_THEME else [theme]
    for needed in _conquests_to_try(conquests, usual.conquests, board):
        for name in themes:
            chosen = THEMES[name] if level else THEMES[name].leaner()
            puzzles = _puzzles(board, chosen, needed, lead, rng, progress)
            if level is None:
                puzzles = (_cut_down(each, lead) for each in puzzles)
            if found := list(islice(puzzles, 1 if level else SHORTLIST[needed])):
                return explained(max(found, key=_difficulty))
    raise InputError(
        f"no position found on it has a move that is best by {lead:g} without looking so;",
        "map",
        code="no_puzzle",
        remedy="try another theme, a smaller margin, another number of conquests or another seed",
    )


def _puzzles(
    board: Map, theme: Theme, conquests: int, margin: float, rng: random.Random, progress: Progress
) -> Iterator[Sketch]:
    """At most one from each proposal."""
    effort = Effort(CONFLICTS)
    for done in range(PROPOSALS):
        progress(done, PROPOSALS)
        if not effort.left:
            return
        proposed = sketches(board, theme, conquests, rng, effort)
        yield from islice((each for each in proposed if _is_worth_posing(each, margin)), 1)


def _is_worth_posing(sketch: Sketch, margin: float) -> bool:
    prover, position = sketch.prover(), sketch.position()
    return prover.is_puzzle(position, margin) and prover.valued_moves(position)[0].value > LONG_SHOT


def _conquests_to_try(conquests: int | None, usual: int, board: Map) -> Iterable[int]:
    most = min(MOST_CONQUESTS, goal_on(board) - 1)
    if most < 2:
        raise InputError("a puzzle needs at least 5 territories", "map")
    if conquests is None:
        return range(min(usual, most), 1, -1)
    return [whole_number(conquests, "conquests", 2, most)]


def _cut_down(sketch: Sketch, margin: float) -> Sketch:
    """Takes armies off one at a time, until every single one is needed.

    Blue's go first: starting with red's would end in nearly the same small puzzle every time.
    """
    prover = sketch.prover()
    while True:
        spare = [t for t, armies in enumerate(sketch.armies) if armies > 1]
        spare.sort(key=lambda t: (t in sketch.red, -sketch.armies[t]))
        smaller = (sketch.without_army(t) for t in spare)
        cut = next((each for each in smaller if prover.is_puzzle(each.position(), margin)), None)
        if cut is None:
            return sketch
        sketch = cut


def _difficulty(sketch: Sketch) -> tuple[int, int]:
    """The first moves that can still reach the goal, then the armies on the board."""
    alive = sum(value > 0 for _, value in sketch.prover().valued_moves(sketch.position()))
    return alive, sum(sketch.armies)
