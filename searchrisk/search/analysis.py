"""Runs one search and names what it found."""

import time as clock
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from searchrisk._core.players.engine import MOST_COMPARED, Engine, TooWide
from searchrisk.errors import InputError
from searchrisk.evaluation import EvaluatorSpec, load_evaluator
from searchrisk.positions import Move, Position, checked_position
from searchrisk.positions.position import with_game
from searchrisk.search.limits import Limits
from searchrisk.search.stop_signal import StopSignal

# Engines between searches. Each keeps its table's memory, and serves one caller at a time.
_idle_engines: list[Engine] = []


class Analysis(msgspec.Struct):
    """A search's answer. Values are the mover's chance of winning."""

    move: Move
    win_probability: dict[str, float]
    plan: list[Move]  # to the end of the turn, if each move has its likeliest outcome
    alternatives: list[dict[str, Any]]  # a `move` and a `value` each, the best first
    depth: int
    nodes: int
    time: float

    def to_dict(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self)


def analyse(
    position: Position,
    limits: Limits,
    *,
    exact: bool = False,
    evaluator: EvaluatorSpec = None,
    compare: Sequence[Mapping[str, Any]] = (),
    stop_signal: StopSignal | None = None,
) -> Analysis:
    """The moves in `compare` are searched as deeply as the best, and listed among the others."""
    began = clock.perf_counter()
    if checked_position(position).phase == "over":
        raise InputError("phase: the game is over, so there is no move to find")
    if not isinstance(compare, list | tuple) or len(compare) > MOST_COMPARED:
        raise InputError(f"compare: expected a list of at most {MOST_COMPARED} moves")
    compared = [position.legal_move(move) for move in compare]
    try:
        engine = _idle_engines.pop()
    except IndexError:
        engine = Engine()
    try:
        engine.configure(
            load_evaluator(evaluator),
            time=limits.seconds,
            depth=limits.depth,
            nodes=limits.nodes,
            threads=limits.threads,
            exact=exact,
        )
        if stop_signal:
            stop_signal.attach(engine)
        chances, plan, alternatives, depth, nodes = engine.analyse(position.game, compared)
    except TooWide:
        raise InputError("exact: the position has too many moves to search them all") from None
    finally:
        if stop_signal:
            stop_signal.attach(None)
        _idle_engines.append(engine)
    moves = [with_game(position, game).write_move(move) for game, move in plan]
    return Analysis(
        moves[0],
        dict(zip(position.players, chances, strict=True)),
        moves,
        [{"move": position.write_move(move), "value": value} for move, value in alternatives],
        depth,
        nodes,
        clock.perf_counter() - began,
    )
