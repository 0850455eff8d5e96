"""Openings: the move, or the moves, with which a turn that is asked about has to begin."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from searchrisk._core.advice.candidates import MOST_COMPARED
from searchrisk._core.game.game import Game
from searchrisk.errors import IllegalMoveError, InputError
from searchrisk.positions import Move, Position
from searchrisk.positions.moves import CoreMove

Compared = Mapping[str, Any] | Sequence[Mapping[str, Any]]

LONGEST_OPENING = 128  # moves
ENDINGS_TRIED = 40  # of a battle, the likeliest first


class Opening(NamedTuple):
    steps: list[tuple[Game, CoreMove]]  # each move with a game in which it is legal
    moves: list[Move]
    is_list: bool  # it was given as one


def read_openings(position: Position, compare: Sequence[Compared]) -> list[Opening]:
    if not isinstance(compare, list | tuple) or len(compare) > MOST_COMPARED:
        raise InputError(f"expected a list of at most {MOST_COMPARED} moves or turns", "compare")
    return [read_opening(position, each) for each in compare]


def read_opening(position: Position, compared: Compared) -> Opening:
    """A list does not say how its dice fell, so any luck will do that makes its moves legal."""
    is_list = isinstance(compared, list | tuple)
    moves: Sequence[Any] = compared if isinstance(compared, list | tuple) else [compared]
    if not 1 <= len(moves) <= LONGEST_OPENING:
        raise InputError(f"a turn has 1 to {LONGEST_OPENING} moves", "compare")
    steps: list[tuple[Position, CoreMove]] = [(position, position.legal_move(moves[0]))]
    for number, move in enumerate(moves[1:], 2):
        try:
            steps.append(_next_step(position, *steps[-1], move, moves[number:]))
        except IllegalMoveError as error:
            raise IllegalMoveError(f"move {number} of the turn: {error}", "compare") from None
    return Opening(
        [(before.game, move) for before, move in steps],
        [before.write_move(move) for before, move in steps],
        is_list,
    )


def _next_step(
    start: Position, before: Position, made: CoreMove, move: Any, rest: Sequence[Any]
) -> tuple[Position, CoreMove]:
    """After the likeliest ending that allows the move. Where more follows, the luckiest does, as
    the later moves may need the armies."""
    endings = list(_endings(before, made))
    if rest:
        endings.sort(key=lambda after: -sum(after.game.armies[index] for index in made[1:2]))
    refusal = IllegalMoveError("the turn is over by then")
    for after in endings:
        if (after.to_move, after.round) == (start.to_move, start.round) and after.phase != "over":
            try:
                return after, after.legal_move(move)
            except IllegalMoveError as error:
                refusal = error if after is endings[0] else refusal
    raise refusal


def _endings(position: Position, move: CoreMove) -> Iterator[Position]:
    outcomes = position.outcomes(position.write_move(move))
    outcomes.sort(key=lambda outcome: -outcome[0])
    return (after for _, after in outcomes[:ENDINGS_TRIED])
