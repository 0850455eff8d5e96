"""Trains the evaluator's network by TD(lambda), from games against a league."""

from searchrisk.learning.progress import CurvePoint, Progress
from searchrisk.learning.training import train

__all__ = ["CurvePoint", "Progress", "train"]
