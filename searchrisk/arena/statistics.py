"""Intervals, ratings and the sequential test."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from searchrisk.errors import InputError

Z_95 = 1.959963984540054
ELO_PER_NAT = 400 / math.log(10)
LARGEST_ELO = 1000

Interval = tuple[float, float]


def wilson_interval(wins: int, games: int) -> Interval:
    """The 95% interval of a win rate."""
    if not games:
        return 0.0, 1.0
    square = Z_95**2
    centre = (wins + square / 2) / (games + square)
    radius = Z_95 * math.sqrt(wins * (games - wins) / games + square / 4) / (games + square)
    return centre - radius if wins else 0.0, centre + radius if wins < games else 1.0


def ratings(wins: Sequence[int]) -> list[tuple[float, Interval]]:
    """Elo ratings around 0, each with its 95% interval.

    In Luce's model a player's chance is its share of the table's strength. Everyone plays every
    game, so the likeliest strengths are the wins themselves; half a win each keeps them finite.
    """
    strengths = [count + 0.5 for count in wins]
    seats = len(wins)
    mean = sum(map(math.log, strengths)) / seats
    shared_variance = sum(1 / strength for strength in strengths) / seats**2
    rated = []
    for strength in strengths:
        elo = ELO_PER_NAT * (math.log(strength) - mean)
        radius = Z_95 * ELO_PER_NAT * math.sqrt((1 - 2 / seats) / strength + shared_variance)
        rated.append((elo, (elo - radius, elo + radius)))
    return rated


@dataclass
class Sprt:
    """Tests whether the first bot is `elo1` stronger than the others, or only `elo0`.

    A sample is its mean score over one deal, since a deal's games are not independent. The
    log-likelihood ratio is the normal approximation, with the variance that the samples show.
    """

    seats: int
    elo0: float
    elo1: float
    error_rate: float = 0.05
    deals: int = 0
    total: float = 0
    squares: float = 0
    is_void: bool = False  # the scores do not measure play, so there is no verdict

    def __post_init__(self) -> None:
        if not -LARGEST_ELO <= self.elo0 < self.elo1 <= LARGEST_ELO:
            raise InputError(f"sprt: expected two rising Elo differences within ±{LARGEST_ELO}")

    def add(self, score: float) -> None:
        self.deals += 1
        self.total += score
        self.squares += score * score

    @property
    def llr(self) -> float:
        if not self.deals:
            return 0.0
        low, high = (
            1 / (1 + (self.seats - 1) * 10 ** (-elo / 400)) for elo in (self.elo0, self.elo1)
        )
        mean = self.total / self.deals
        # The spread of one deal won and one lost is added, or a few equal deals would decide.
        variance = (self.squares - self.total * mean + 0.5) / self.deals
        return self.deals * (high - low) * (mean - (low + high) / 2) / variance

    @property
    def bound(self) -> float:
        return math.log((1 - self.error_rate) / self.error_rate)

    @property
    def has_ended(self) -> bool:
        return abs(self.llr) >= self.bound

    @property
    def verdict(self) -> Literal["accepted", "rejected", "undecided"]:
        if self.is_void or not self.has_ended:
            return "undecided"
        return "accepted" if self.llr > 0 else "rejected"
