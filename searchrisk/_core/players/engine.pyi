from collections.abc import Mapping
from typing import Self

from searchrisk._core.eval.evaluator import Evaluator
from searchrisk._core.players.policy import Policy

class Engine(Policy):
    def configure(
        self,
        evaluator: Evaluator,
        *,
        time: float | None = ...,
        depth: int | None = ...,
        nodes: int | None = ...,
        turn_time: float | None = ...,
        turn_nodes: int | None = ...,
        threads: int = ...,
        noise: float = ...,
        oversight: float = ...,
        params: Mapping[str, float] | None = ...,
    ) -> Self: ...
