from collections.abc import Mapping, Sequence
from typing import Self, TypedDict

from searchrisk._core.eval.evaluator import Evaluator
from searchrisk._core.game.game import Game
from searchrisk._core.players.policy import Policy

MOST_DEPTH: int
MOST_THREADS: int

_Move = tuple[int, int, int, int]

class FoundTurn(TypedDict):
    steps: list[tuple[Game, _Move, float | None]]
    end: Game
    aims: list[tuple[str, int, float]]
    figures: tuple[float, float, float]

class Found(TypedDict):
    chances: list[float]
    turns: list[FoundTurn]
    alternatives: list[tuple[_Move, float, float, float]]
    threats: list[tuple[int, str, int, float]]
    depth: int
    nodes: int
    is_settled: bool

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
        oversight: float = ...,
        keeps_plans: bool = ...,
        prunes: bool = ...,
        transposes: bool = ...,
        params: Mapping[str, float] | None = ...,
    ) -> Self: ...
    def cut_short(self) -> None: ...
    def analyse(
        self, game: Game, extra_moves: Sequence[_Move] = ..., only_costs: bool = ...
    ) -> Found: ...
