"""Plays one batch of training games, in any process, and returns its samples."""

import contextlib
import random
from dataclasses import dataclass

from searchrisk._core.eval.evaluator import Evaluator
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
from searchrisk.positions.cards import read_card
from searchrisk.positions.position import read_move
from searchrisk.records import Record
from searchrisk.search import LEVELS, Limits

Log = list[tuple[tuple[int, int, int, int], tuple[int, int, tuple[int, int] | None]] | Game]

DECAY = 0.5  # TD's lambda, for a whole round
SAMPLES_A_GAME = 50
ROUND_LIMITS = (80, 50)  # the second where the engine has many seats, and a round costs more
NOISE = (0, 0.02, 0.05, 0.1)  # in log odds: the learner also tries moves that look a little worse
ENGINE_RIVALS = {0: 86, 1: 9, 2: 2, 7: 3}  # how many other seats the engine takes, at most
SELF_DUELS = 0.5  # their share: in a duel the personalities have little to teach
OPPONENT_SHARE = 0.75  # of the games, when the user names opponents


@dataclass(frozen=True)
class GameBatch:
    seed: str
    games: int
    nodes: int
    weights: Weights
    past: tuple[Weights, ...]
    opponents: tuple[str, ...] = ()
    like: Position | None = None  # the table, map and rules at which those opponents are met
    records: tuple[Record, ...] = ()

    def play(self) -> tuple[int, Samples]:
        """Also returns the number of games, with those replayed."""
        chance = random.Random(self.seed)
        network = self.weights.network()
        games = [
            (record.start, _log_of(record), _own_seat(record, chance)) for record in self.records
        ]
        with contextlib.ExitStack() as stack:
            limits = Limits(nodes=self.nodes)
            named = [stack.enter_context(make_bot(name, limits)) for name in self.opponents]
            learner, rivals = Engine(), self._rivals(network)
            for _ in range(self.games):
                noise = chance.choice(NOISE)
                learner.configure(network, nodes=self.nodes, noise=noise, keeps_plans=True)
                start, others = self._draw_table(chance, named, rivals)
                seat = chance.randrange(len(others) + 1)
                others.insert(seat, CoreBot(learner))
                games.append((start, _play(start, others, chance.getrandbits(64)), seat))
        return len(games), Samples.join(
            draw_samples(
                start.game, log, seat, network, DECAY, SAMPLES_A_GAME, chance.getrandbits(64)
            )
            for start, log, seat in games
        )

    def _rivals(self, network: Evaluator) -> list[Bot]:
        """The present network, as often as all the past ones together."""
        past = [weights.network() for weights in self.past]
        present, *others = (
            CoreBot(Engine().configure(each, nodes=self.nodes // 2, noise=0.02, keeps_plans=True))
            for each in (network, *past)
        )
        return [*others, *[present] * max(len(others), 1)]

    def _draw_table(
        self, chance: random.Random, named: list[Bot], rivals: list[Bot]
    ) -> tuple[Position, list[Bot]]:
        engines = pick(chance, ENGINE_RIVALS)
        meets_named = bool(named) and chance.random() < OPPONENT_SHARE
        if meets_named and self.like:
            players = len(self.like.players) - len(self.like.lineup.neutral)
            start = Position.new(players, self.like.map, self.like.rules, chance.getrandbits(64))
        else:
            start = draw_start(chance, ROUND_LIMITS[engines > 1])
        seats = len(start.players) - len(start.lineup.neutral) - 1
        if meets_named:
            return start, chance.sample(named * -(-seats // len(named)), seats)
        engines = int(chance.random() < SELF_DUELS) if seats == 1 else min(engines, seats)
        others = chance.choices(rivals, k=engines) + draw_personalities(chance, seats - engines)
        chance.shuffle(others)
        return start, others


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
    for position, step in zip(record.positions(), record.steps, strict=False):
        left = step.result or {"from": 0, "to": 0}
        card = read_card(position.map, step.card, "card") if step.card else None
        if step.move["type"] == "trade":
            log.append(position.game)  # the record may have left those cards unknown until now
        log.append((read_move(position, step.move), (left["from"], left["to"], card)))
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
