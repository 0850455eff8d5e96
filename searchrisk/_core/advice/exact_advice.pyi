from collections.abc import Sequence
from typing import Self

from searchrisk._core.advice.report import Found
from searchrisk._core.eval.evaluator import Evaluator
from searchrisk._core.game.game import Game

class ExactAdviser:
    def configure(
        self, evaluator: Evaluator, threads: int = ..., prunes: bool = ..., transposes: bool = ...
    ) -> Self: ...
    def cut_short(self) -> None: ...
    def analyse(
        self,
        game: Game,
        asked: Sequence[tuple[int, int, int, int]] = ...,
        *,
        time: float | None = ...,
        depth: int | None = ...,
        nodes: int | None = ...,
    ) -> Found: ...
