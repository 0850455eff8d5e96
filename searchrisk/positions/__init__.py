"""Positions and moves by name, over the core's numbered ones."""

from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError
from searchrisk.positions.moves import Move
from searchrisk.positions.position import Position

__all__ = ["Move", "Position", "checked_position"]


def checked_position(position: object) -> Position:
    if not isinstance(position, Position):
        raise InputError(
            f"position: expected a Position (see Position.from_dict), got {quote(position)}"
        )
    return position
