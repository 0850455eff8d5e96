"""What a match has shown so far."""

import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

from searchrisk.arena.referee import Counts
from searchrisk.arena.schedule import Outcome
from searchrisk.arena.statistics import Interval, Sprt, ratings, wilson_interval


class Fault(NamedTuple):
    game: int  # from 1, as in the records' names
    bot: int
    reason: str


class MatchResult:
    """Each list is in the order of `bots`. Rates are over all games, unfinished ones too."""

    def __init__(self, bots: Sequence[str], seed: int, planned: int, sprt: Sprt | None) -> None:
        self.bots = list(bots)
        self.seed = seed
        self.planned = planned
        self.sprt = sprt
        self.wins = [0] * len(bots)
        self.unfinished_leads = [0] * len(bots)
        self.faults: list[Fault] = []
        self.interrupted = False
        self.seconds = 0.0
        self._rounds = 0
        self._counts = [Counts()] * len(bots)
        self._deal_score = 0.0

    def add(self, outcome: Outcome) -> None:
        (self.unfinished_leads if outcome.winner is None else self.wins)[outcome.leader] += 1
        self.faults += (Fault(self.games, *forfeit) for forfeit in outcome.forfeits)
        self._rounds += outcome.rounds
        self._counts = [
            Counts._make(map(operator.add, total, counts))
            for total, counts in zip(self._counts, outcome.counts, strict=True)
        ]
        if self.sprt:
            self._score(self.sprt, outcome)

    def _score(self, sprt: Sprt, outcome: Outcome) -> None:
        seats, forfeited = len(self.bots), dict(outcome.forfeits)
        if outcome.winner is None and 0 not in forfeited:
            self._deal_score += 1 / (seats - len(forfeited))
        self._deal_score += outcome.winner == 0
        if self.games % seats == 0:
            sprt.add(self._deal_score / seats)
            self._deal_score = 0

    @property
    def unfinished(self) -> int:
        return sum(self.unfinished_leads)

    @property
    def games(self) -> int:
        return sum(self.wins) + self.unfinished

    @property
    def win_rates(self) -> list[float]:
        return [wins / max(1, self.games) for wins in self.wins]

    @property
    def intervals(self) -> list[Interval]:
        return [wilson_interval(wins, self.games) for wins in self.wins]

    @property
    def ratings(self) -> list[float]:
        return [elo for elo, _ in ratings(self.wins)]

    @property
    def rating_intervals(self) -> list[Interval]:
        return [interval for _, interval in ratings(self.wins)]

    @property
    def forfeits(self) -> list[int]:
        return [sum(fault.bot == bot for fault in self.faults) for bot in range(len(self.bots))]

    @property
    def moves(self) -> int:
        return sum(counts.moves for counts in self._counts)

    @property
    def mean_rounds(self) -> float:
        return self._rounds / max(1, self.games)

    @property
    def habits(self) -> list[dict[str, float]]:
        return [
            {
                "attacks_per_turn": counts.attacks / max(1, counts.turns),
                "conquests_per_turn": counts.conquests / max(1, counts.turns),
                "continents_held": counts.continents / max(1, counts.turns),
                "kills_per_game": counts.kills / max(1, self.games),
                "trades_per_game": counts.trades / max(1, self.games),
                "turns_per_game": counts.turns / max(1, self.games),
            }
            for counts in self._counts
        ]

    def to_dict(self) -> dict[str, Any]:
        """The same for the same seed, unless a bot plays by the clock."""
        report = {name: getattr(self, name) for name in _REPORTED}
        report["faults"] = [fault._asdict() for fault in self.faults]
        if self.sprt:
            report["sprt"] = {name: getattr(self.sprt, name) for name in _SPRT_REPORTED}
        return report

    def __repr__(self) -> str:
        shown = (f"{name}={getattr(self, name)}" for name in _REPORTED[:4])
        return f"<MatchResult {', '.join(shown)}>"


_REPORTED = (
    "bots",
    "games",
    "wins",
    "unfinished",
    "unfinished_leads",
    "win_rates",
    "intervals",
    "ratings",
    "rating_intervals",
    "forfeits",
    "habits",
    "moves",
    "mean_rounds",
    "seed",
    "interrupted",
)
_SPRT_REPORTED = ("verdict", "llr", "bound", "elo0", "elo1", "deals")
