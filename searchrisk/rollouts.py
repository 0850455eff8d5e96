"""Compares moves by playing on from each, many times: slower than a search, and surer."""

import math
import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from searchrisk._core.advice.report import roll_out
from searchrisk._plumbing.decoding import convert
from searchrisk._plumbing.workers import Workers
from searchrisk.errors import InputError
from searchrisk.evaluation import EvaluatorSpec
from searchrisk.positions import Move, Position, checked_position, refuse_unknown_set
from searchrisk.rules import PositiveCount
from searchrisk.search import Limits, analyse
from searchrisk.search.analysis import borrowed_adviser
from searchrisk.search.openings import read_openings

USUAL_GAMES, USUAL_ROUNDS, USUAL_CANDIDATES = 400, 3, 4
GAMES_A_BATCH = 100
SHORTLIST_NODES = 100_000
SMALL_MAP = 64  # territories; on a larger one, each node takes longer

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
        """For each game, each opening's result. They share the game's cards and dice."""
        openings = [each.steps for each in read_openings(self.position, self.moves)]
        with borrowed_adviser(self.evaluator) as adviser:
            seed = self.seed % 2**64
            return roll_out(adviser, self.position.game, openings, self.rounds, seed, games)


def rollout(
    position: Position,
    moves: Sequence[Mapping[str, Any]] | None = None,
    *,
    with_advised: bool = False,
    games: int = USUAL_GAMES,
    rounds: int = USUAL_ROUNDS,
    seed: int = 0,
    evaluator: EvaluatorSpec = None,
    workers: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[Rollout]:
    """The `moves`, or a search's best few, the best first. `with_advised` adds the search's best.

    After each, the engine plays every seat for `rounds` rounds, and the evaluator judges the end.
    """
    games = convert(games, Games, "games")
    refuse_unknown_set(checked_position(position))
    if moves is not None and not (isinstance(moves, list | tuple) and moves):
        raise InputError("moves: expected a list of at least one move")
    tried = [position.write_move(position.legal_move(move)) for move in moves or ()]
    if moves is None or with_advised:
        advised = _shortlist(position, evaluator)[: 1 if moves else USUAL_CANDIDATES]
        tried += [move for move in advised if move not in tried]
    trials = _Trials(
        position,
        tuple(tried),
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


def _shortlist(position: Position, evaluator: EvaluatorSpec) -> list[Move]:
    """The first moves of different turns go before other good moves."""
    nodes = SHORTLIST_NODES * SMALL_MAP // max(len(position.map.territories), SMALL_MAP)
    found = analyse(position, Limits(nodes=nodes), evaluator=evaluator)
    moves = [turn["plan"][0] for turn in found.turns]
    moves += [each["move"] for each in found.alternatives]
    return [move for index, move in enumerate(moves) if move not in moves[:index]]


def _mean(values: Sequence[float]) -> tuple[float, float]:
    return statistics.fmean(values), statistics.stdev(values) / math.sqrt(len(values))
