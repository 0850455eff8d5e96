from collections.abc import Iterable, Sequence
from typing import NotRequired, TypeAlias, TypedDict

from searchrisk._core.advice.adviser import Adviser
from searchrisk._core.advice.description import Advice
from searchrisk._core.game.game import Game

_Move: TypeAlias = tuple[int, int, int, int]
_Openings: TypeAlias = Sequence[Sequence[tuple[Game, _Move]]]

Figures: TypeAlias = tuple[float, float, float]  # a value, its margin, and that of its cost

class FoundTurn(TypedDict):
    steps: list[tuple[Game, _Move, float | None]]
    end: Game
    aims: list[tuple[str, int, float]]
    battles: dict[tuple[int, int, int], list[int]]
    falls: dict[int, float]
    holds: dict[int, float]
    figures: Figures
    threats: NotRequired[list[tuple[int, str, int, float]]]

class Found(TypedDict):
    chances: list[float]
    turns: list[FoundTurn]
    first_moves: list[tuple[_Move, Figures]]
    asked: list[Figures]
    advice: Advice
    depth: int
    nodes: int
    is_settled: bool

def analyse(
    adviser: Adviser,
    game: Game,
    asked: _Openings = ...,
    *,
    time: float | None = ...,
    depth: int | None = ...,
    nodes: int | None = ...,
    only_costs: bool = ...,
    victim: int = ...,
) -> Found: ...
def roll_out(
    adviser: Adviser, game: Game, asked: _Openings, rounds: int, seed: int, numbers: Iterable[int]
) -> list[list[float]]: ...
