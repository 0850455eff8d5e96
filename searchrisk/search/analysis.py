"""Runs the search that answers for a position."""

import functools
import time as clock
from collections.abc import Mapping, Sequence
from typing import Any

from searchrisk._core.advice.ways import MOST_COMPARED
from searchrisk._core.players.engine import Engine, TooWide
from searchrisk.errors import InputError
from searchrisk.evaluation import EvaluatorSpec, load_evaluator
from searchrisk.positions import Position, checked_position
from searchrisk.positions.moves import CoreMove
from searchrisk.positions.position import refuse_foreign_view
from searchrisk.search.answers import Analysis
from searchrisk.search.limits import Limits
from searchrisk.search.naming import name_answer
from searchrisk.search.stop_signal import StopSignal
from searchrisk.search.truces import partners_of, weigh_breach, without_truce

TRUCE_SHARE = 0.4  # of the limits, to see what breaking a truce would bring
# Impatience ends the engine's own standoffs. It is no fault in a player to lack it.
PATIENT = {"impatience_a_round": 0}

# Engines between searches. Each keeps its table's memory, and serves one caller at a time.
_idle_engines: list[Engine] = []


def analyse(
    position: Position,
    limits: Limits,
    *,
    exact: bool = False,
    evaluator: EvaluatorSpec = None,
    compare: Sequence[Mapping[str, Any]] = (),
    only_costs: bool = False,
    stop_signal: StopSignal | None = None,
) -> Analysis:
    """The moves in `compare` are judged as carefully as the best, and listed among the others.

    With `only_costs`, all the effort goes to the best turn and to those moves.
    """
    began = clock.perf_counter()
    if checked_position(position).phase == "over":
        raise InputError("phase: the game is over, so there is no move to find")
    if not isinstance(compare, list | tuple) or len(compare) > MOST_COMPARED:
        raise InputError(f"compare: expected a list of at most {MOST_COMPARED} moves")
    compared = [position.legal_move(move) for move in compare]
    if position.rules.fog:
        refuse_foreign_view(position)
        position = position.seen_by(position.to_move)
    search = functools.partial(_search, exact=exact, evaluator=evaluator, stop_signal=stop_signal)
    partners = partners_of(position) if position.lineup.truces and not only_costs else []
    if partners:
        analysis = search(position, limits.share(1 - TRUCE_SHARE), compared, only_costs)
        for partner in partners:
            free = without_truce(position, partner)
            broken = search(free, limits.share(TRUCE_SHARE / len(partners)), [], only_costs)
            analysis.truces.append(weigh_breach(position, partner, analysis, broken))
            analysis.nodes += broken.nodes
    else:
        analysis = search(position, limits, compared, only_costs)
    analysis.time = clock.perf_counter() - began
    return analysis


def _search(
    position: Position,
    limits: Limits,
    compared: list[CoreMove],
    only_costs: bool,
    *,
    exact: bool,
    evaluator: EvaluatorSpec,
    stop_signal: StopSignal | None,
) -> Analysis:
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
            params=PATIENT if only_costs else None,
        )
        if stop_signal:
            stop_signal.attach(engine)
        found = engine.analyse(position.game, compared, only_costs)
    except TooWide:
        raise InputError("exact: the position has too many moves to search them all") from None
    finally:
        if stop_signal:
            stop_signal.attach(None)
        _idle_engines.append(engine)
    return name_answer(position, found)
