"""Exact values in a puzzle's position.

Only the aim of the turn counts there, so a value is a chance of the dice alone, and no evaluator
has a say in it.
"""

from typing import NamedTuple

from searchrisk._core.tools.last_turn import LastTurn
from searchrisk.battles.exact import odds
from searchrisk.positions import Move, Position

# Processors differ in a sum's last bits, which must not decide between equal moves.
DIGITS = 10


class Valued(NamedTuple):
    move: Move
    value: float


class Aim(NamedTuple):
    """The mover is to hold `count_held` of the `territories` by the end of the turn."""

    territories: frozenset[int]
    count_held: int

    @classmethod
    def of_game(cls, position: Position) -> "Aim":
        """The goal of a game that is won with a number of territories."""
        size = len(position.map.territories)
        return cls(frozenset(range(size)), position.rules.territories_to_win(size))

    def needed(self, position: Position) -> int:
        owners, mover = position.game.owners, position.game.mover
        return self.count_held - sum(owners[t] == mover for t in self.territories)

    def detours(self, position: Position) -> list[int]:
        """As `LastTurn.chance` takes them."""
        owners, mover, borders = position.game.owners, position.game.mover, position.map.borders
        left = {t for t, owner in enumerate(owners) if owner != mover}
        detours, ring, steps = [len(owners)] * len(owners), left & self.territories, 0
        while ring:
            for t in ring:
                detours[t] = steps
            left -= ring
            ring, steps = {t for t in left if not ring.isdisjoint(borders[t])}, steps + 1
        return detours


class Prover:
    """Remembers what it has solved, so it serves one map only.

    Without `retreats`, the puzzle's rule is that every battle is fought to the end.
    """

    def __init__(self, aim: Aim, retreats: bool = True) -> None:
        self.aim = aim
        self._to_the_end = LastTurn(retreats=False)
        self._roll_by_roll = LastTurn(retreats=True) if retreats else self._to_the_end

    def value(self, position: Position) -> float:
        """The chance of the aim, with each battle fought to the end."""
        return self._chance(self._to_the_end, position)

    def valued_moves(self, position: Position) -> list[Valued]:
        """Each of `choices`, the best first. Among equals: nearer the aim, and more armies."""
        detours = dict(zip(position.map.territories, self.aim.detours(position), strict=True))
        valued = [
            Valued(move, self._chance(self._to_the_end, position, move))
            for move in choices(position)
        ]
        return sorted(
            valued,
            key=lambda v: (
                -v.value,
                detours.get(v.move.get("to", ""), 0),
                -v.move.get("armies", 0),
            ),
        )

    def ceiling(self, position: Position, move: Move) -> float:
        """The most that a move gives when this attack and later ones may stop after any roll."""
        return self._chance(self._roll_by_roll, position, move)

    def is_puzzle(self, position: Position, margin: float) -> bool:
        """Whether one move leads every other by `margin`, though another looks better."""
        answer, *others = self.valued_moves(position)
        # A move that reaches the aim at once is the first that anybody would think of.
        target = position.map.territory_names.exact.get(answer.move.get("to", ""))
        return (
            not (self.aim.needed(position) == 1 and target in self.aim.territories)
            and any(appeal(position, o.move) > appeal(position, answer.move) for o in others)
            and answer.value - others[0].value >= margin
            and all(answer.value - self.ceiling(position, o.move) >= margin for o in others)
        )

    def _chance(self, solver: LastTurn, position: Position, move: Move | None = None) -> float:
        if move and move["type"] == "place":
            return self._chance(solver, position.replay(move))
        needed, detours = self.aim.needed(position), self.aim.detours(position)
        first = position.legal_move(move) if move else None
        return round(solver.chance(position.game, needed, detours, first), DIGITS)


def choices(position: Position) -> list[Move]:
    """The legal moves, except that a puzzle's new armies all go to one territory."""
    moves = position.legal_moves()
    return [m for m in moves if m["type"] != "place" or m["armies"] == position.to_place]


def appeal(position: Position, move: Move) -> float:
    """How good a move looks at first sight: an attack's odds, or the stack placed on."""
    if move["type"] == "place":
        return armies_on(position, move["territory"])
    return battle_odds(position, move)


def armies_on(position: Position, territory: str) -> int:
    return position.game.armies[position.map.territory_names.exact[territory]]


def battle_odds(position: Position, move: Move) -> float:
    """The chance that an attack takes its territory; 0 for any other move."""
    if move["type"] != "attack":
        return 0
    win = odds(armies_on(position, move["from"]) - 1, armies_on(position, move["to"])).win
    return round(win, DIGITS)
