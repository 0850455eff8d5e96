"""The engine at each strength."""

from collections.abc import Mapping
from typing import NamedTuple

from searchrisk._core.players.engine import Engine
from searchrisk.evaluation import EvaluatorSpec, load_evaluator
from searchrisk.search.limits import Limits


class Handicap(NamedTuple):
    nodes: int | None  # the most it searches for a decision
    oversight: float  # the chance that it does not see a move


LEVELS = {
    "easy": Handicap(40, 0.45),
    "medium": Handicap(80, 0.44),
    "hard": Handicap(150, 0.25),
    "expert": Handicap(None, 0),
}


def engine_policy(
    level: str,
    limits: Limits,
    evaluator: EvaluatorSpec = None,
    params: Mapping[str, float] | None = None,
) -> Engine:
    handicap = LEVELS[level]
    return Engine().configure(
        load_evaluator(evaluator),
        time=limits.seconds,
        depth=limits.depth,
        nodes=min(filter(None, (limits.nodes, handicap.nodes)), default=None),
        turn_time=limits.turn_time,
        turn_nodes=limits.turn_nodes,
        threads=limits.threads,
        oversight=handicap.oversight,
        params=params,
    )
