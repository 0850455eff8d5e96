"""Opponents whose choices come from fuzzy rules in a short text file."""

from searchrisk.fuzzy.loading import PERSONALITIES, load_personality, parse_personality
from searchrisk.fuzzy.personality import Personality

__all__ = ["PERSONALITIES", "Personality", "load_personality", "parse_personality"]
