"""What a picture needs of a position. Positions draw themselves, so this lies below them."""

from collections.abc import Mapping
from typing import Any, Protocol, runtime_checkable

from searchrisk._core.game.game import Game
from searchrisk.maps import Map


class Seating(Protocol):
    neutral: tuple[str, ...]
    blizzards: tuple[int, ...]


@runtime_checkable
class Drawable(Protocol):
    game: Game

    @property
    def lineup(self) -> Seating: ...
    @property
    def map(self) -> Map: ...
    @property
    def players(self) -> tuple[str, ...]: ...
    @property
    def to_move(self) -> str: ...
    @property
    def phase(self) -> str: ...
    @property
    def winner(self) -> str | None: ...
    @property
    def territories(self) -> dict[str, dict[str, Any]]: ...
    def legal_move(self, move: Mapping[str, Any]) -> tuple[int, int, int, int]: ...
