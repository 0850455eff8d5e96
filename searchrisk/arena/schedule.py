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

from searchrisk.arena.referee import Counts, play_game
from searchrisk.bots import Bot, BotSpec, make_bot
from searchrisk.bots.hosted import HostedBot, pack
from searchrisk.bots.program import ProgramBot
from searchrisk.bots.registry import bot_name, runs_user_code
from searchrisk.maps import Map
from searchrisk.positions import Position
from searchrisk.records import Record
from searchrisk.rules import Rules
from searchrisk.search import Limits


class Entrant(NamedTuple):
    name: str
    packed: bytes | None  # a user's code, which runs in a process of its own

    @classmethod
    def of(cls, spec: BotSpec) -> "Entrant":
        return cls(bot_name(spec), pack(spec) if runs_user_code(spec) else None)


class Outcome(NamedTuple):
    """One game, with the bots numbered as the match lists them."""

    winner: int | None
    leader: int  # the winner, or else the first in the ranking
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
    limits: Limits
    timeout: float
    keeps_records: bool
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    def deal(self, number: int) -> tuple[Position, list[int], int]:
        """The start, the bots in turn order and the seed of the dice, shared by a deal's games."""
        seats = len(self.entrants)
        chance = random.Random(f"{self.seed} {number}")
        start = Position.new(seats, self.map, self.rules, chance.getrandbits(64), self.start)
        # Rotation alone would always put a bot after the same neighbour.
        return start, chance.sample(range(seats), seats), chance.getrandbits(64)

    def play(self, games: range) -> Batch:
        with self.bots() as bots:
            began = time.perf_counter()
            outcomes = []
            for game in games:
                deal, turn = divmod(game, len(bots))
                if turn == 0 or game == games.start:
                    start, order, seed = self.deal(deal)
                outcomes.append(self._play_one(bots, start, order[turn:] + order[:turn], seed))
            return Batch(outcomes, time.perf_counter() - began)

    def _play_one(self, bots: list[Bot], start: Position, order: list[int], seed: int) -> Outcome:
        seated = dict(zip(start.players, order, strict=False))  # neutral players come last
        result = play_game(
            start,
            {player: bots[entrant] for player, entrant in seated.items()},
            seed,
            keep_steps=self.keeps_records,
        )
        winner, record = result.ending.winner, None
        forfeits = {each.player: each.reason for each in result.ending.forfeits}
        if self.keeps_records:
            names = {player: self.entrants[entrant].name for player, entrant in seated.items()}
            record = Record(start, names, result.steps, result.ending).to_bytes()
        return Outcome(
            None if winner is None else seated[winner],
            seated[winner or min(result.end.ranking, key=forfeits.__contains__)],
            result.end.round,
            [result.counts[player] for player in sorted(seated, key=seated.__getitem__)],
            [(seated[player], reason) for player, reason in forfeits.items()],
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
        if entrant.packed:
            bot: Bot = HostedBot(entrant.packed, self.limits)
        else:
            bot = make_bot(entrant.name, self.limits)
        if isinstance(bot, ProgramBot):
            bot.timeout = self.timeout
        return bot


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
