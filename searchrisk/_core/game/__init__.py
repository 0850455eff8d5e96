"""The board, a position and the rules."""
