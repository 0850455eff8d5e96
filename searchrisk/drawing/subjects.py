"""What a picture needs of a position. Positions draw themselves, so this lies below them."""

from collections.abc import Mapping
from typing import Any, Protocol, runtime_checkable

from searchrisk._core.game.game import Game
from searchrisk.maps import Map


class Seating(Protocol):
    neutral: tuple[str, ...]
    blizzards: tuple[int, ...]
    portals: tuple[int, ...]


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
    def winners(self) -> list[str]: ...
    @property
    def living(self) -> list[str]: ...
    @property
    def teams(self) -> list[list[str]]: ...
    @property
    def truces(self) -> list[list[str]]: ...
    @property
    def place_for(self) -> str: ...
    @property
    def viewer(self) -> str | None: ...
    @property
    def totals(self) -> dict[str, dict[str, int]]: ...
    @property
    def territories(self) -> dict[str, dict[str, Any]]: ...
    def team_of(self, player: str) -> list[str]: ...
    def legal_move(self, move: Mapping[str, Any]) -> tuple[int, int, int, int]: ...


def unseen_in(position: Drawable) -> list[int]:
    """What a view hides, or what the mover of a whole board cannot see."""
    return position.game.hidden or position.game.seen_by(position.game.mover).hidden
