"""Runs the search that answers for a position."""

import contextlib
import functools
import time as clock
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from searchrisk._core.advice import report
from searchrisk._core.advice.adviser import Adviser
from searchrisk.errors import InputError
from searchrisk.evaluation import EvaluatorSpec, load_evaluator
from searchrisk.positions import Position, checked_position
from searchrisk.positions.position import refuse_foreign_view
from searchrisk.search.answers import Analysis
from searchrisk.search.limits import Limits
from searchrisk.search.naming import name_answer
from searchrisk.search.openings import Compared, Opening, read_openings
from searchrisk.search.stop_signal import Stoppable, StopSignal
from searchrisk.search.truces import add_breach, breaks_truce, partners_of, without_truce

if TYPE_CHECKING:
    from searchrisk._core.advice.report import Found

TRUCE_SHARE = 0.45  # of the limits, to see what breaking a truce would bring

# Advisers between searches. Each keeps its memory, and serves one caller at a time.
_idle_advisers: list[Adviser] = []


def analyse(
    position: Position,
    limits: Limits,
    *,
    exact: bool = False,
    evaluator: EvaluatorSpec = None,
    compare: Sequence[Compared] = (),
    only_costs: bool = False,
    stop_signal: StopSignal | None = None,
) -> Analysis:
    """Each move or turn in `compare` is judged as carefully as the best, and listed with the rest.

    With `only_costs`, all the effort goes to the best turn and to those.
    """
    began = clock.perf_counter()
    if checked_position(position).phase == "over":
        raise InputError("the game is over, so there is no move to find", "phase")
    if position.rules.fog:
        refuse_foreign_view(position)
        position = position.seen_by(position.to_move)
    openings = read_openings(position, compare)
    partners = partners_of(position) if position.lineup.truces else []
    breaches = {
        partner: [each for each in openings if breaks_truce(position, each.moves) == partner]
        for partner in partners
    }
    breaches = {partner: asked for partner, asked in breaches.items() if asked or not only_costs}
    loyal = [each for each in openings if not any(each in asked for asked in breaches.values())]
    search = functools.partial(
        _search_exactly if exact else _search, evaluator=evaluator, stop_signal=stop_signal
    )
    found = search(
        position, limits.share(1 - TRUCE_SHARE) if breaches else limits, loyal, only_costs
    )
    analysis = name_answer(position, found, loyal, exact)
    for partner, asked in breaches.items():
        free = without_truce(position, partner)
        asked = read_openings(
            free, [each.moves if each.is_list else each.moves[0] for each in asked]
        )
        share, seat = limits.share(TRUCE_SHARE / len(breaches)), position.players.index(partner)
        add_breach(analysis, free, partner, search(free, share, asked, True, victim=seat), asked)
    analysis.time = clock.perf_counter() - began
    return analysis


@contextlib.contextmanager
def borrowed_adviser(evaluator: EvaluatorSpec, threads: int = 1) -> Iterator[Adviser]:
    try:
        adviser = _idle_advisers.pop()
    except IndexError:
        adviser = Adviser()
    try:
        yield adviser.configure(load_evaluator(evaluator), threads)
    finally:
        _idle_advisers.append(adviser)


def _search(
    position: Position,
    limits: Limits,
    openings: list[Opening],
    only_costs: bool,
    *,
    evaluator: EvaluatorSpec,
    stop_signal: StopSignal | None,
    victim: int = -1,
) -> "Found":
    with borrowed_adviser(evaluator, limits.threads) as adviser, _attached(stop_signal, adviser):
        return report.analyse(
            adviser,
            position.game,
            [each.steps for each in openings],
            time=limits.seconds,
            depth=limits.depth,
            nodes=limits.nodes,
            only_costs=only_costs,
            victim=victim,
        )


def _search_exactly(
    position: Position,
    limits: Limits,
    openings: list[Opening],
    only_costs: bool,
    *,
    evaluator: EvaluatorSpec,
    stop_signal: StopSignal | None,
    victim: int = -1,
) -> "Found":
    from searchrisk._core.advice.exact_advice import ExactAdviser

    if any(len(each.steps) > 1 for each in openings):
        raise InputError("an exact search compares single moves only", "compare")
    adviser = ExactAdviser().configure(load_evaluator(evaluator), limits.threads)
    moves = [each.steps[0][1] for each in openings]
    try:
        with _attached(stop_signal, adviser):
            return adviser.analyse(
                position.game, moves, time=limits.seconds, depth=limits.depth, nodes=limits.nodes
            )
    except MemoryError:
        raise InputError("the position has too many moves to search them all", "exact") from None


@contextlib.contextmanager
def _attached(signal: StopSignal | None, search: Stoppable) -> Iterator[None]:
    signal = signal or StopSignal()
    signal.attach(search)
    try:
        yield
    finally:
        signal.attach(None)
