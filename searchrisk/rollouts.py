"""Compares moves by playing on from each, many times: slower than a search, and surer."""

import math
import random
import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from searchrisk._core.eval.evaluator import Evaluator
from searchrisk._core.players.engine import Engine
from searchrisk._core.players.playout import Seats
from searchrisk._plumbing.decoding import convert
from searchrisk._plumbing.workers import Workers
from searchrisk.errors import InputError
from searchrisk.evaluation import EvaluatorSpec, load_evaluator
from searchrisk.positions import Move, Position, checked_position, refuse_unknown_set
from searchrisk.positions.position import read_move, with_game
from searchrisk.rules import PositiveCount
from searchrisk.search import Limits, analyse

USUAL_GAMES, USUAL_ROUNDS, USUAL_CANDIDATES = 400, 3, 4
GAMES_A_BATCH = 10
NODES_A_TURN = 1000
SHORTLIST = Limits(nodes=200_000)

Games = Annotated[int, Meta(ge=2, le=10**7)]


class Rollout(msgspec.Struct, frozen=True):
    """The mover's chance after one move. The errors are standard errors."""

    move: Move
    value: float
    error: float
    cost: float  # against the best move, in the same games
    cost_error: float


@dataclass(frozen=True)
class _Trials:
    position: Position
    moves: tuple[Move, ...]
    rounds: int
    seed: int
    evaluator: EvaluatorSpec

    def play(self, games: range) -> list[list[float]]:
        """For each game, each move's result. The moves share the game's cards and dice."""
        judge, engine = load_evaluator(self.evaluator), Engine()
        return [[self._result(move, game, judge, engine) for move in self.moves] for game in games]

    def _result(self, move: Move, number: int, judge: Evaluator, engine: Engine) -> float:
        position, chance = self.position, random.Random(f"{self.seed} {number}")
        mover, last_round = position.game.mover, position.round + self.rounds
        engine.configure(judge, nodes=NODES_A_TURN, keeps_plans=True)
        seats = Seats([engine] * len(position.players))
        secrets, dice = chance.getrandbits(64), chance.getrandbits(64)
        game = position.game.seen_by(mover).play(read_move(position, move), dice)[0]
        game = game.with_guessed_secrets(mover, secrets)
        rest_of_turn = chance.getrandbits(64)
        if game.mover == mover:
            game = seats.after_turn(game, rest_of_turn)
        while with_game(position, game).phase != "over" and (
            (game.round, game.mover) < (last_round, mover)
        ):
            game = seats.after_turn(game, chance.getrandbits(64))
        return judge.evaluate(game)[mover]


def rollout(
    position: Position,
    moves: Sequence[Mapping[str, Any]] | None = None,
    *,
    games: int = USUAL_GAMES,
    rounds: int = USUAL_ROUNDS,
    seed: int = 0,
    evaluator: EvaluatorSpec = None,
    workers: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[Rollout]:
    """The `moves`, or a search's best few, the best first.

    After each, the engine plays every seat for `rounds` rounds, and the evaluator judges the end.
    """
    games = convert(games, Games, "games")
    refuse_unknown_set(checked_position(position))
    if moves is None:
        found = analyse(position, SHORTLIST, evaluator=evaluator).alternatives
        moves = [each["move"] for each in found[:USUAL_CANDIDATES]]
    if not isinstance(moves, list | tuple) or not moves:
        raise InputError("moves: expected a list of at least one move")
    trials = _Trials(
        checked_position(position),
        tuple(position.write_move(position.legal_move(move)) for move in moves),
        convert(rounds, PositiveCount, "rounds"),
        convert(seed, int, "seed"),
        evaluator,
    )
    batches = (range(games)[n : n + GAMES_A_BATCH] for n in range(0, games, GAMES_A_BATCH))
    results: list[list[float]] = []
    with Workers(workers) as pool:
        for batch in pool.map(trials.play, batches):
            results += batch
            if progress:
                progress(len(results), games)
    columns = list(zip(*results, strict=True))
    best = max(columns, key=sum)
    found_values = [
        Rollout(move, *_mean(values), *_mean([b - v for b, v in zip(best, values, strict=True)]))
        for move, values in zip(trials.moves, columns, strict=True)
    ]
    return sorted(found_values, key=lambda each: each.cost)


def _mean(values: Sequence[float]) -> tuple[float, float]:
    return statistics.fmean(values), statistics.stdev(values) / math.sqrt(len(values))
