"""The review of a game: what each decision gave away, and what the dice gave."""

from searchrisk.reviews.results import Decision, Performance, Review
from searchrisk.reviews.reviewer import review

__all__ = ["Decision", "Performance", "Review", "review"]
