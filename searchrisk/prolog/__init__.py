"""Positions as Prolog facts, and the interpreter and rules that `prolog:` bots run on."""

from searchrisk.prolog.facts import to_prolog

__all__ = ["LEVELS", "to_prolog"]

LEVELS = ("easy", "medium", "hard")  # the files in levels/
