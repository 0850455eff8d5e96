"""Works out the moves that led from one board to another."""

from searchrisk.inference.clues import Board, board_of, holdings
from searchrisk.inference.turns import Entry, Line, Trader, likeliest_line

__all__ = ["Board", "Entry", "Line", "Trader", "board_of", "holdings", "likeliest_line"]
