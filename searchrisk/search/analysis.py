"""Runs one search."""

import time as clock
from collections.abc import Mapping, Sequence
from typing import Any

from searchrisk._core.advice.ways import MOST_COMPARED
from searchrisk._core.players.engine import Engine, TooWide
from searchrisk.errors import InputError
from searchrisk.evaluation import EvaluatorSpec, load_evaluator
from searchrisk.positions import Position, checked_position
from searchrisk.search.answers import Analysis
from searchrisk.search.limits import Limits
from searchrisk.search.naming import name_answer
from searchrisk.search.stop_signal import StopSignal

# Engines between searches. Each keeps its table's memory, and serves one caller at a time.
_idle_engines: list[Engine] = []


def analyse(
    position: Position,
    limits: Limits,
    *,
    exact: bool = False,
    evaluator: EvaluatorSpec = None,
    compare: Sequence[Mapping[str, Any]] = (),
    stop_signal: StopSignal | None = None,
) -> Analysis:
    """The moves in `compare` are judged as carefully as the best, and listed among the others."""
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
        found = engine.analyse(position.game, compared)
    except TooWide:
        raise InputError("exact: the position has too many moves to search them all") from None
    finally:
        if stop_signal:
            stop_signal.attach(None)
        _idle_engines.append(engine)
    analysis = name_answer(position, found)
    analysis.time = clock.perf_counter() - began
    return analysis
