from collections.abc import Mapping, Sequence
from typing import Self

from searchrisk._core.eval.evaluator import Evaluator
from searchrisk._core.game.game import Game
from searchrisk._core.players.policy import Policy

MOST_COMPARED: int
MOST_DEPTH: int
MOST_THREADS: int

_Move = tuple[int, int, int, int]

class TooWide(Exception): ...

class Engine(Policy):
    def configure(
        self,
        evaluator: Evaluator,
        *,
        time: float | None = ...,
        depth: int | None = ...,
        nodes: int | None = ...,
        threads: int = ...,
        exact: bool = ...,
        noise: float = ...,
        keeps_plans: bool = ...,
        replies: bool = ...,
        prunes: bool = ...,
        transposes: bool = ...,
        params: Mapping[str, float] | None = ...,
    ) -> Self: ...
    def cut_short(self) -> None: ...
    def analyse(
        self, game: Game, extra_moves: Sequence[_Move] = ...
    ) -> tuple[list[float], list[tuple[Game, _Move]], list[tuple[_Move, float]], int, int]: ...
