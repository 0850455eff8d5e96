"""Makes puzzles: clingo proposes, exact search proves, and spare armies are taken off."""

import random
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Annotated, NamedTuple

from msgspec import Meta

from searchrisk._plumbing.decoding import convert
from searchrisk._plumbing.ranges import whole_number
from searchrisk.errors import InputError
from searchrisk.generate.explaining import explained
from searchrisk.generate.proof import Prover
from searchrisk.generate.puzzle import Puzzle
from searchrisk.generate.solving import Effort, Solver, seeded
from searchrisk.maps import Map, MapSpec, load_map
from searchrisk.positions import Position

USUAL_CONQUESTS, MOST_CONQUESTS = 4, 5
USUAL_MARGIN = 0.1
Margin = Annotated[float, Meta(ge=0.01, le=0.3)]

PROPOSALS = 100
CONFLICTS = 50_000
# By conquests: the hardest of this many puzzles is chosen. Five take far longer to prove.
SHORTLIST = {2: 6, 3: 6, 4: 6, 5: 2}
Progress = Callable[[int, int], object]


class Sketch(NamedTuple):
    board: Map
    red: frozenset[int]
    armies: tuple[int, ...]

    def position(self) -> Position:
        """Red moves last in the only round, and trails blue until it has reached the goal."""
        rules = {
            "cards": "none",
            "fortify": "none",
            "goal": {"territories": _goal(self.board)},
            "round_limit": 1,
        }
        territories = {
            name: {"owner": "red" if t in self.red else "blue", "armies": self.armies[t]}
            for t, name in enumerate(self.board.territories)
        }
        return Position.from_dict(
            {
                "map": self.board,
                "rules": rules,
                "players": ["blue", "red"],
                "to_move": "red",
                "phase": "attack",
                "territories": territories,
            }
        )

    def without_army(self, territory: int) -> "Sketch":
        return self._replace(armies=tuple(n - (t == territory) for t, n in enumerate(self.armies)))


def generate_puzzle(
    map: MapSpec = "classic",
    *,
    seed: int | None = None,
    conquests: int | None = None,
    margin: float = USUAL_MARGIN,
    progress: Progress = lambda done, total: None,
) -> Puzzle:
    """A position where red must take `conquests` territories this turn.

    One first attack gives at least `margin` more chance of that than any other move, and it is not
    the attack with the best odds. Taking any one army off the board would spoil this.
    `progress(done, most)` is called before each proposal; an exception from it ends the work.
    """
    board = load_map(map)
    rng = seeded(seed)
    margin = convert(margin, Margin, "margin")
    for needed in _conquests_to_try(conquests, board):
        puzzles = _puzzles(board, needed, margin, rng, progress)
        if found := list(islice(puzzles, SHORTLIST[needed])):
            return explained(max(found, key=_difficulty))
    raise InputError(
        f"map: no position found on it has an attack that is best by {margin:g} without having "
        "the best odds; try a smaller margin, another number of conquests or another seed"
    )


def _puzzles(
    board: Map, conquests: int, margin: float, rng: random.Random, progress: Progress
) -> Iterator[Position]:
    effort = Effort(CONFLICTS)
    for done in range(PROPOSALS):
        progress(done, PROPOSALS)
        if not effort.left:
            return
        sketch, prover = _propose(board, conquests, rng, effort), Prover()
        if sketch and prover.is_puzzle(sketch.position(), margin):
            yield _cut_down(sketch, margin, prover).position()


def _goal(board: Map) -> int:
    return (len(board.territories) + 1) // 2


def _conquests_to_try(conquests: int | None, board: Map) -> Iterable[int]:
    most = min(MOST_CONQUESTS, _goal(board) - 1)
    if most < 2:
        raise InputError("map: a puzzle needs at least 5 territories")
    if conquests is None:
        return range(min(USUAL_CONQUESTS, most), 1, -1)
    return [whole_number(conquests, "conquests", 2, most)]


def _propose(board: Map, conquests: int, rng: random.Random, effort: Effort) -> Sketch | None:
    count, holds = len(board.territories), _goal(board) - conquests
    # Each continent leans to one side, as in a real game.
    leaning = {t: lean for c in board.continents for lean in [rng.random()] for t in c.territories}
    redness = sorted(range(count), key=lambda t: leaning[t] + rng.random())
    wished = set(redness[:holds])
    ranks = sorted(range(count), key=lambda _: rng.random())
    centre = ranks[-1]
    nearby = {far for near in board.borders[centre] for far in (near, *board.borders[near])}
    answer = Solver(
        "puzzle.lp",
        {
            "border": [(a, b) for a, targets in enumerate(board.borders) for b in targets],
            "wish": [(t, t in wished, rank) for rank, t in enumerate(ranks)],
            "start": [(t,) for t in sorted({centre, *nearby})],
            "holds": [(holds,)],
            "conquests": [(conquests,)],
        },
        effort,
    ).solve()
    if answer is None:
        return None
    # The proof's time grows steeply with the stack, and cutting down would shrink it anyway.
    ranges = {"gate": (2, 3), "wall": (3, 5), "stack": (conquests + 3, conquests + 4)}
    armies = {t: rng.randint(*span) for role, span in ranges.items() for (t,) in answer[role]}
    red = frozenset(t for (t,) in answer["red"])
    return Sketch(board, red, tuple(armies.get(t, 1) for t in range(count)))


def _cut_down(sketch: Sketch, margin: float, prover: Prover) -> Sketch:
    """Takes armies off one at a time, until every single one is needed.

    Blue's go first: starting with red's would end in nearly the same small puzzle every time.
    """
    while True:
        spare = [t for t, armies in enumerate(sketch.armies) if armies > 1]
        spare.sort(key=lambda t: (t in sketch.red, -sketch.armies[t]))
        smaller = (sketch.without_army(t) for t in spare)
        cut = next((each for each in smaller if prover.is_puzzle(each.position(), margin)), None)
        if cut is None:
            return sketch
        sketch = cut


def _difficulty(position: Position) -> tuple[int, int]:
    """The first attacks that can still reach the goal, then the armies on the board."""
    alive = sum(value > 0 for _, value in Prover().valued_moves(position))
    return alive, sum(position.game.armies)
