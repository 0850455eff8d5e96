"""Games and matches between bots."""

from searchrisk.arena.matches import match
from searchrisk.arena.referee import GameResult, play_game
from searchrisk.arena.results import MatchResult

__all__ = ["GameResult", "MatchResult", "match", "play_game"]
