"""Maps and puzzles made to order. Making them needs the extra `generate`; opening one does not."""

from searchrisk.generate.composing import generate_puzzle
from searchrisk.generate.puzzle import FirstMove, Grade, Puzzle

__all__ = ["FirstMove", "Grade", "Puzzle", "generate_puzzle"]
