"""The best move for a position, and the engine as a player."""

from searchrisk.search.analysis import analyse
from searchrisk.search.answers import Analysis
from searchrisk.search.levels import LEVELS, engine_policy
from searchrisk.search.limits import Limits
from searchrisk.search.openings import Compared

__all__ = ["LEVELS", "Analysis", "Compared", "Limits", "analyse", "engine_policy"]
