"""Bots written in Prolog, and positions as Prolog facts."""

from searchrisk.prolog.bot import LEVELS, prolog_bot
from searchrisk.prolog.facts import to_prolog

__all__ = ["LEVELS", "prolog_bot", "to_prolog"]
