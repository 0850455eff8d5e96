"""Exact values in a puzzle's position.

There the mover has the last turn of the game and loses unless the goal is reached, so a value is
a chance of the dice alone, and no evaluator has a say in it.
"""

from typing import NamedTuple

from searchrisk._core.tools.last_turn import LastTurn
from searchrisk.battles.exact import odds
from searchrisk.positions import Move, Position
from searchrisk.positions.position import read_move

# Processors differ in a sum's last bits, which must not decide between equal moves.
DIGITS = 10


class Valued(NamedTuple):
    move: Move
    value: float


class Prover:
    """Remembers what it has solved, so it serves one map only."""

    def __init__(self) -> None:
        self._to_the_end = LastTurn(retreats=False)
        self._roll_by_roll = LastTurn(retreats=True)

    def value(self, position: Position) -> float:
        """The chance of the goal, with each battle fought to the end."""
        return round(self._to_the_end.chance(position.game), DIGITS)

    def valued_moves(self, position: Position) -> list[Valued]:
        """Every legal move, the best first. Among equals, more armies move in."""
        valued = [
            Valued(move, _chance(self._to_the_end, position, move))
            for move in position.legal_moves()
        ]
        return sorted(valued, key=lambda each: (-each.value, -each.move.get("armies", 0)))

    def ceiling(self, position: Position, move: Move) -> float:
        """The most that a move gives when this attack and later ones may stop after any roll."""
        return _chance(self._roll_by_roll, position, move)

    def is_puzzle(self, position: Position, margin: float) -> bool:
        """Whether one attack leads every other move by `margin`, though another has better odds."""
        answer, *others = self.valued_moves(position)
        return (
            any(battle_odds(position, o.move) > battle_odds(position, answer.move) for o in others)
            and answer.value - others[0].value >= margin
            and all(answer.value - self.ceiling(position, o.move) >= margin for o in others)
        )


def conquests_needed(position: Position) -> int:
    goal = position.rules.territories_to_win(len(position.map.territories))
    return goal - position.game.owners.count(position.game.mover)


def armies_on(position: Position, territory: str) -> int:
    return position.game.armies[position.map.territory_names.exact[territory]]


def battle_odds(position: Position, move: Move) -> float:
    """The chance that an attack takes its territory; 0 for any other move."""
    if move["type"] != "attack":
        return 0
    win = odds(armies_on(position, move["from"]) - 1, armies_on(position, move["to"])).win
    return round(win, DIGITS)


def _chance(solver: LastTurn, position: Position, move: Move) -> float:
    return round(solver.chance(position.game, read_move(position, move)), DIGITS)
