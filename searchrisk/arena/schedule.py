"""A match's games, numbered from 0. Each depends on the schedule and its number alone."""

import atexit
import contextlib
import random
import threading
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from searchrisk._core.game.deal import Start
from searchrisk._core.game.game import Game
from searchrisk._plumbing.seeds import derived_seed
from searchrisk.arena.referee import Counts, play_game
from searchrisk.bots import Bot
from searchrisk.bots.entrant import Entrant
from searchrisk.bots.program import ProgramBot
from searchrisk.maps import Map
from searchrisk.positions import Position
from searchrisk.records import Record
from searchrisk.rules import Rules


class Outcome(NamedTuple):
    """One game, with the bots numbered as the match lists them."""

    winners: list[int]
    on_points: bool  # the game passed the round limit
    rounds: int
    counts: list[Counts]
    forfeits: list[tuple[int, str]]
    record: bytes | None


class Batch(NamedTuple):
    outcomes: list[Outcome]
    seconds: float


@dataclass(frozen=True)
class Schedule:
    entrants: tuple[Entrant, ...]
    map: Map
    rules: Rules
    start: str
    seed: int
    timeout: float
    keeps_records: bool
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def teams(self) -> list[list[int]]:
        """Bots that are listed side by side play together."""
        bots, count = list(range(len(self.entrants))), self.rules.teams
        return [bots[n * len(bots) // count : (n + 1) * len(bots) // count] for n in range(count)]

    def deal(self, number: int) -> tuple[Position, list[int], int]:
        """The start, the bots in turn order and the seed of the dice and cards."""
        seats = len(self.entrants)
        chance = random.Random(f"{self.seed} {number}")
        start = Position.new(seats, self.map, self.rules, chance.getrandbits(64), self.start)
        # Rotation alone would always put a bot after the same neighbour.
        if self.teams:
            teams = [chance.sample(team, len(team)) for team in self.teams]
            chance.shuffle(teams)
            order = [bot for one_of_each in zip(*teams, strict=True) for bot in one_of_each]
        else:
            order = chance.sample(range(seats), seats)
        return start, order, chance.getrandbits(64)

    def play(self, games: range) -> Batch:
        with self.bots() as bots:
            began = time.perf_counter()
            outcomes = []
            for game in games:
                deal, turn = divmod(game, len(bots))
                if turn == 0 or game == games.start:
                    start, order, seed = self.deal(deal)
                seated = order[turn:] + order[:turn]
                outcomes.append(self._play_one(bots, seated, *self._secrets(start, seed, turn)))
            return Batch(outcomes, time.perf_counter() - began)

    def _secrets(self, start: Position, seed: int, turn: int) -> tuple[Position, int]:
        """Sharing a deal's missions, dice and cards cancels luck, unless a bot can recall them."""
        if turn == 0 or all(entrant.is_built_in for entrant in self.entrants):
            return start, seed
        return _with_new_missions(start, derived_seed(seed, turn, 0)), derived_seed(seed, turn, 1)

    def _play_one(self, bots: list[Bot], order: list[int], start: Position, seed: int) -> Outcome:
        seated = dict(zip(start.players, order, strict=False))  # neutral players come last
        result = play_game(
            start,
            {player: bots[entrant] for player, entrant in seated.items()},
            seed,
            keep_steps=self.keeps_records,
        )
        record = None
        if self.keeps_records:
            names = {player: self.entrants[entrant].name for player, entrant in seated.items()}
            record = Record(start, names, result.steps, result.ending).to_bytes()
        return Outcome(
            [seated[player] for player in result.winners],
            result.ending.winner is None,
            result.end.round,
            [result.counts[player] for player in sorted(seated, key=seated.__getitem__)],
            [(seated[each.player], each.reason) for each in result.ending.forfeits],
            record,
        )

    @contextlib.contextmanager
    def bots(self) -> Iterator[list[Bot]]:
        """Lends a set of bots. Sets are kept between batches, as programs are slow to start."""
        with _LOCK:
            idle = _IDLE.get(self.token)
            bots = idle.pop() if idle else []
        try:
            for entrant in self.entrants[len(bots) :]:
                bots.append(self._make(entrant))
            yield bots
        finally:
            with _LOCK:
                _IDLE.setdefault(self.token, []).append(bots)
            if self.token in _ENDED:  # a cluster may start a batch after the match has ended
                self.dismiss_bots()

    def check_bots(self) -> None:
        """A bot that cannot even be loaded is a mistake to report, not a string of forfeits."""
        with self.bots():
            pass

    def dismiss_bots(self) -> None:
        _dismiss(self.token)

    def _make(self, entrant: Entrant) -> Bot:
        bot = entrant.make()
        if isinstance(bot, ProgramBot):
            bot.timeout = self.timeout
        return bot


def _with_new_missions(start: Position, seed: int) -> Position:
    if start.rules.goal != "missions":
        return start
    other = Position(start.lineup, Game.deal(start.lineup.packed, Start.FROM_CLAIM, seed))
    return Position.from_dict(start.to_dict() | {"missions": other.to_dict()["missions"]})


_IDLE: dict[str, list[list[Bot]]] = {}
_ENDED: set[str] = set()
_LOCK = threading.Lock()


def _dismiss(token: str) -> None:
    with _LOCK:
        _ENDED.add(token)
        idle = _IDLE.pop(token, [])
    for bots in idle:
        for bot in bots:
            bot.close()


@atexit.register
def _dismiss_all() -> None:
    """A local worker learns that the match is over only by being shut down."""
    for token in list(_IDLE):
        _dismiss(token)
