"""Makes puzzles: clingo proposes, exact search proves, and spare armies are taken off."""

import random
from typing import Annotated, NamedTuple

from msgspec import Meta

from searchrisk.battles.arguments import whole_number
from searchrisk.decoding import convert
from searchrisk.errors import InputError
from searchrisk.generate import proof
from searchrisk.generate.explaining import explained
from searchrisk.generate.puzzle import Puzzle
from searchrisk.generate.solving import seeded, solve
from searchrisk.maps import Map, MapSpec, load_map
from searchrisk.positions import Position

USUAL_CONQUESTS, MOST_CONQUESTS = 3, 5
USUAL_MARGIN = 0.1
Margin = Annotated[float, Meta(ge=0.01, le=0.3)]

PROPOSALS = 400
CONFLICTS = 2000
# So many puzzles are cut down in search of one with no dead end, before the first will do.
FUSSINESS = 4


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
) -> Puzzle:
    """A position where red must take `conquests` territories this turn.

    One first attack gives at least `margin` more chance of that than any other move, and it is not
    the attack with the best odds. Taking any one army off the board would spoil this.
    """
    board = load_map(map)
    rng = seeded(seed)
    margin = convert(margin, Margin, "margin")
    conquests = _checked_conquests(conquests, board)
    found = []
    for _ in range(PROPOSALS):
        sketch = _propose(board, conquests, rng)
        if sketch and proof.is_puzzle(sketch.position(), margin):
            position = _cut_down(sketch, margin).position()
            if _has_no_dead_end(position):
                return explained(position)
            found.append(position)
            if len(found) == FUSSINESS:
                break
    if not found:
        raise InputError(
            f"map: none of {PROPOSALS} positions on it made a puzzle of {conquests} conquests "
            f"with a margin of {margin:g}; try a smaller margin, other conquests or another seed"
        )
    return explained(found[0])


def _goal(board: Map) -> int:
    return (len(board.territories) + 1) // 2


def _checked_conquests(conquests: int | None, board: Map) -> int:
    most = min(MOST_CONQUESTS, _goal(board) - 1)
    if most < 2:
        raise InputError("map: a puzzle needs at least 5 territories")
    if conquests is None:
        return min(USUAL_CONQUESTS, most)
    return whole_number(conquests, "conquests", 2, most)


def _propose(board: Map, conquests: int, rng: random.Random) -> Sketch | None:
    count, holds = len(board.territories), _goal(board) - conquests
    stacks = min(holds, 1 + (rng.random() < 0.5))
    # Each continent leans to one side, as in a real game.
    leaning = {t: lean for c in board.continents for lean in [rng.random()] for t in c.territories}
    redness = sorted(range(count), key=lambda t: leaning[t] + rng.random())
    wished = set(redness[:holds])
    ranks = sorted(range(count), key=lambda _: rng.random())
    centre = ranks[-1]
    nearby = {far for near in board.borders[centre] for far in (near, *board.borders[near])}
    answer = solve(
        "puzzle.lp",
        {
            "border": [(a, b) for a, targets in enumerate(board.borders) for b in targets],
            "wish": [(t, t in wished, rank) for rank, t in enumerate(ranks)],
            "start": [(t, rank) for rank, t in enumerate(ranks) if t == centre or t in nearby],
            "guard": [(t, 1 + int(5 * rng.random() ** 2), rank) for rank, t in enumerate(ranks)],
            "holds": [(holds,)],
            "stacks": [(stacks,)],
            "conquests": [(conquests,)],
        },
        CONFLICTS,
    )
    if answer is None:
        return None
    armies = {row[0]: row[1] for row in answer["armies"]}
    for (t,) in answer["stack"]:
        armies[t] = 2 + int((2 + 2 * rng.random()) * conquests / stacks + rng.random())
    red = frozenset(t for (t,) in answer["red"])
    return Sketch(board, red, tuple(armies.get(t, 1) for t in range(count)))


def _cut_down(sketch: Sketch, margin: float) -> Sketch:
    """Takes armies off one at a time, until every single one is needed."""
    while True:
        before = sketch
        for territory in range(len(sketch.armies)):
            if sketch.armies[territory] > 1:
                smaller = sketch.without_army(territory)
                if proof.is_puzzle(smaller.position(), margin):
                    sketch = smaller
        if sketch is before:
            return sketch


def _has_no_dead_end(position: Position) -> bool:
    """Whether the attack with the best odds can reach the goal too, which makes a finer puzzle."""
    moves = proof.valued_moves(position)
    return max(moves, key=lambda each: proof.battle_odds(position, each.move) or 0).value > 0
