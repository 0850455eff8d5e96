"""Clones a player's style: fits a personality's rules to the decisions in recorded games."""

from searchrisk.anfis.cloning import Agreement, Clone, agreement, clone
from searchrisk.anfis.examples import decisions_of

__all__ = ["Agreement", "Clone", "agreement", "clone", "decisions_of"]
