"""Plays one batch of training games, in any process, and returns its samples."""

import contextlib
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from searchrisk._core.eval.evaluator import Evaluator
from searchrisk._core.eval.network import Network
from searchrisk._core.game.game import Game
from searchrisk._core.players.engine import Engine
from searchrisk._core.players.playout import Playout, Seats
from searchrisk._core.tools.targets import draw_samples
from searchrisk.arena.referee import play_game
from searchrisk.bots import Bot, CoreBot, make_bot
from searchrisk.evaluation import Weights
from searchrisk.learning.league import draw_personalities, draw_start, pick
from searchrisk.learning.samples import Samples
from searchrisk.positions import Position
from searchrisk.records import Record, core_step
from searchrisk.search import LEVELS, Limits

Log = list[tuple[tuple[int, int, int, int], tuple[int, int, tuple[int, int] | None]] | Game]

DECAY = 0.6  # TD's lambda, for a whole round
UNTHINNED = 70  # samples of a game; of a long standoff only some are kept
NOISE = (0, 0, 0.01, 0.03)  # in log odds: the engines also try moves that look a little worse
EFFORT = {1: 15, 4: 1}  # times the usual nodes: a deeper search steers into other positions
PAST_SEATS = 0.08  # the share of seats that an earlier network takes
RIVAL_GAMES, RIVAL_SEATS = 0.22, 0.8  # with rivals: the share of games, and of the seats in those
ODD_OPENINGS = 0.15  # the share of games among engines that personalities begin
LONGEST_OPENING = 8  # rounds
PERSONALITY_GAMES = 0.14  # the share in which one engine meets personalities alone
OPPONENT_SHARE = 0.75  # of the games, when the user names opponents


class _Played(NamedTuple):
    start: Game
    log: Log
    engine: int | None  # the seat of the one engine among other players


@dataclass(frozen=True)
class GameBatch:
    seed: str
    games: int
    nodes: int
    weights: Weights
    past: tuple[Weights, ...]
    rivals: tuple[Weights, ...] = ()
    opponents: tuple[str, ...] = ()
    like: Position | None = None  # the table, map and rules at which those opponents are met
    records: tuple[Record, ...] = ()
    adapts: bool = False  # the network will count on outplaying its opponents
    self_play: bool = False  # at that table, in every game

    def play(self) -> tuple[int, Samples]:
        """Also returns the number of games, with those replayed."""
        chance = random.Random(self.seed)
        games = [
            _Played(record.start.game, _log_of(record), _own_seat(record, chance))
            for record in self.records
        ]
        with contextlib.ExitStack() as stack:
            limits = Limits(nodes=self.nodes)
            named = [stack.enter_context(make_bot(name, limits)) for name in self.opponents]
            league = _League(self, named, chance)
            games += (league.play() for _ in range(self.games))
        return len(games), Samples.join(
            draw_samples(*game, league.favouring, DECAY, UNTHINNED, chance.getrandbits(64))
            for game in games
        )


class _League:
    def __init__(self, batch: GameBatch, named: list[Bot], chance: random.Random) -> None:
        self.batch, self.named, self.chance = batch, named, chance
        self.impartial, self.favouring = (
            Network(batch.weights.values, *batch.weights.widths, 1, favours)
            for favours in (False, True)
        )
        self.past = [weights.network() for weights in batch.past]
        self.rivals = [weights.network() for weights in batch.rivals]
        self.present_engine, self.past_engine = Engine(), Engine()

    def play(self) -> _Played:
        chance, like = self.chance, self.batch.like
        meets_named = bool(self.named) and chance.random() < OPPONENT_SHARE
        if like and (meets_named or self.batch.self_play):
            players = len(like.players) - len(like.lineup.neutral)
            start = Position.new(players, like.map, like.rules, chance.getrandbits(64))
        else:
            start = draw_start(chance)
        others = len(start.players) - len(start.lineup.neutral) - 1
        if meets_named:
            return self._among(start, chance.sample(self.named * others, others), favoured=True)
        if not self.batch.self_play and chance.random() < PERSONALITY_GAMES:
            return self._among(start, draw_personalities(chance, others), self.batch.adapts)
        if self.rivals and chance.random() < RIVAL_GAMES:
            rival = self._seat(self.past_engine, chance.choice(self.rivals))
            seats = chance.choices((rival, None), (RIVAL_SEATS, 1 - RIVAL_SEATS), k=others)
            return self._among(start, seats, favoured=False)
        return self._among_equals(start, others + 1)

    def _among(self, start: Position, others: Sequence[Bot | None], favoured: bool) -> _Played:
        """The engine also takes each seat that is None. If `favoured`, it knows its own seat."""
        seat = self.chance.randrange(len(others) + 1)
        engine = self._seat(self.present_engine, self.favouring if favoured else self.impartial)
        bots = [bot or engine for bot in (*others[:seat], None, *others[seat:])]
        log = _play(start, bots, self.chance.getrandbits(64))
        return _Played(start.game, log, seat if favoured else None)

    def _among_equals(self, start: Position, players: int) -> _Played:
        chance = self.chance
        if chance.random() < ODD_OPENINGS:
            start = self._after_odd_opening(start)
        present = past = self._seat(self.present_engine, self.impartial)
        if self.past:
            past = self._seat(self.past_engine, chance.choice(self.past))
        bots = chance.choices((present, past), (1 - PAST_SEATS, PAST_SEATS), k=players)
        return _Played(start.game, _play(start, bots, chance.getrandbits(64)), None)

    def _after_odd_opening(self, start: Position) -> Position:
        """People's positions are unlike the engine's own, and it must judge those too."""
        bots = draw_personalities(self.chance, len(start.players))
        seats, game = Seats([bot.policy for bot in bots if isinstance(bot, CoreBot)]), start.game
        for _ in range(self.chance.randrange(LONGEST_OPENING * len(bots))):
            after = seats.after_turn(game, self.chance.getrandbits(64))
            game = game if Position(start.lineup, after).phase == "over" else after
        return Position(start.lineup, game)

    def _seat(self, engine: Engine, evaluator: Evaluator) -> Bot:
        nodes, noise = self.batch.nodes * pick(self.chance, EFFORT), self.chance.choice(NOISE)
        return CoreBot(engine.configure(evaluator, turn_nodes=nodes, noise=noise))


def _play(start: Position, bots: list[Bot], seed: int) -> Log:
    policies = [bot.policy for bot in bots if isinstance(bot, CoreBot)]
    if len(policies) < len(bots):
        seated = dict(zip(start.players, bots, strict=False))
        return _log_of(Record(start, steps=play_game(start, seated, seed, keep_steps=True).steps))
    playout = Playout(start.game, Seats(policies + [None] * len(start.lineup.neutral)), seed, True)
    playout.run()
    return list(playout.log)


def _log_of(record: Record) -> Log:
    log: Log = []
    for number, (position, step) in enumerate(zip(record.positions(), record.steps, strict=False)):
        game, move, outcome = core_step(position, step)
        if step.move["type"] == "trade" or number in record.gaps:
            log.append(game)  # the record may have left those cards, or the way here, unknown
        log.append((move, outcome))
    return log


def _own_seat(record: Record, chance: random.Random) -> int:
    """A seat that the engine had; in a game without it, any seat."""
    players = [name for name in record.start.players if name not in record.start.lineup.neutral]
    engines = [
        name
        for name in players
        if record.seats.get(name, "").partition(":")[0] in (*LEVELS, "searchrisk")
    ]
    return record.start.players.index(chance.choice(engines or players))
