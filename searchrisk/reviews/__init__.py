"""The review of a game: what each decision gave away, and what the dice gave."""

from searchrisk.reviews.report import Review
from searchrisk.reviews.results import Decision, Performance
from searchrisk.reviews.reviewer import review

__all__ = ["Decision", "Performance", "Review", "review"]
