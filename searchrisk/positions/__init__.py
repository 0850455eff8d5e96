"""Positions and moves by name, over the core's numbered ones."""

from searchrisk.positions.moves import Move
from searchrisk.positions.position import Position

__all__ = ["Move", "Position"]
