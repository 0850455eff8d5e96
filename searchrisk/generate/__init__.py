"""Maps and puzzles made to order. Making them needs the extra `generate`; opening one does not."""

from searchrisk.generate.balance import Balance, measure_balance
from searchrisk.generate.composing import generate_puzzle
from searchrisk.generate.mapmaking import generate_map
from searchrisk.generate.puzzle import FirstMove, Grade, Puzzle

__all__ = [
    "Balance",
    "FirstMove",
    "Grade",
    "Puzzle",
    "generate_map",
    "generate_puzzle",
    "measure_balance",
]
