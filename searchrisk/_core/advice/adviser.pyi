from collections.abc import Mapping
from typing import Self

from searchrisk._core.eval.evaluator import Evaluator

NODES_A_SECOND: int
MOST_DEPTH: int
MOST_THREADS: int

class Adviser:
    def configure(
        self, evaluator: Evaluator, threads: int = ..., params: Mapping[str, float] | None = ...
    ) -> Self: ...
    def cut_short(self) -> None: ...
