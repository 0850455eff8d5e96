from collections.abc import Iterable

from searchrisk._core.game.game import Game
from searchrisk._core.players.policy import Policy

_Move = tuple[int, int, int, int]
_Luck = tuple[int, int, tuple[int, int] | None]

class Seats:
    policies: tuple[Policy | None, ...]
    def __init__(self, policies: Iterable[Policy | None]) -> None: ...
    def after_turn(self, game: Game, seed: int) -> Game: ...

class Playout:
    game: Game
    habits: list[tuple[int, ...]]
    log: list[tuple[_Move, _Luck]]
    def __init__(self, start: Game, seats: Seats, seed: int, log: bool = False) -> None: ...
    def run(self) -> _Move | None: ...
    def play(self, move: _Move) -> None: ...
