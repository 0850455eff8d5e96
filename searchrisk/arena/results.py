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
    """Each list is in the order of `bots`. Every game has a winner, if only on points.

    With `teams`, which list bots by number, a win counts for each member.
    """

    def __init__(
        self,
        bots: Sequence[str],
        seed: int,
        planned: int,
        sprt: Sprt | None,
        teams: Sequence[list[int]] = (),
    ) -> None:
        self.bots = list(bots)
        self.seed = seed
        self.planned = planned
        self.sprt = sprt
        self.teams = list(teams)
        self.games = 0
        self.unfinished = 0
        self.wins = [0] * len(bots)
        self.unfinished_leads = [0] * len(bots)
        self.forfeits = [0] * len(bots)
        self.faults: list[Fault] = []
        self.interrupted = False
        self.error: str | None = None  # what interrupted it, unless that was the user
        self.seconds = 0.0
        self._has_played = [False] * len(bots)  # in a game that it did not forfeit
        self._rounds = 0
        self._counts = [Counts()] * len(bots)
        self._deal_wins = 0

    def add(self, outcome: Outcome) -> None:
        self.games += 1
        self.unfinished += outcome.on_points
        for winner in outcome.winners:
            self.wins[winner] += 1
            self.unfinished_leads[winner] += outcome.on_points
        self.faults += (Fault(self.games, *forfeit) for forfeit in outcome.forfeits)
        forfeited = dict(outcome.forfeits)
        for bot, counts in enumerate(outcome.counts):
            if bot in forfeited:
                self.forfeits[bot] += 1
            elif counts.moves:
                self._has_played[bot] = True
        self._rounds += outcome.rounds
        self._counts = [
            Counts._make(map(operator.add, total, counts))
            for total, counts in zip(self._counts, outcome.counts, strict=True)
        ]
        if self.sprt:
            self._score(self.sprt, outcome)

    def _score(self, sprt: Sprt, outcome: Outcome) -> None:
        self._deal_wins += 0 in outcome.winners
        sprt.is_void = bool(self.failed)
        if self.games % len(self.bots) == 0:
            sprt.add(self._deal_wins / len(self.bots))
            self._deal_wins = 0

    @property
    def win_rates(self) -> list[float]:
        return [wins / max(1, self.games) for wins in self.wins]

    @property
    def intervals(self) -> list[Interval]:
        return [wilson_interval(wins, self.games) for wins in self.wins]

    @property
    def failed(self) -> list[int]:
        """The bots that forfeited every game in which they had to move."""
        return [bot for bot, lost in enumerate(self.forfeits) if lost and not self._has_played[bot]]

    @property
    def ratings(self) -> list[float | None]:
        return [rated and rated[0] for rated in self._rate()]

    @property
    def rating_intervals(self) -> list[Interval | None]:
        return [rated and rated[1] for rated in self._rate()]

    def _rate(self) -> list[tuple[float, Interval] | None]:
        """A bot that failed has no rating, and is no yardstick for the others. A team has one."""
        sides = self.teams or [[bot] for bot in range(len(self.bots))]
        sides = [kept for side in sides if (kept := [b for b in side if b not in self.failed])]
        wins = [max(self.wins[bot] for bot in side) for side in sides]
        found = zip(sides, ratings(wins), strict=True) if len(sides) > 1 else ()
        rated = {bot: rating for side, rating in found for bot in side}
        return [rated.get(bot) for bot in range(len(self.bots))]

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
        if self.teams:
            report["teams"] = self.teams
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
    "failed",
    "habits",
    "moves",
    "mean_rounds",
    "seed",
    "interrupted",
    "error",
)
_SPRT_REPORTED = ("verdict", "llr", "bound", "elo0", "elo1", "deals")
