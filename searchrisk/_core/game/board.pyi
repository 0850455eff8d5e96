from collections.abc import Collection, Sequence

from searchrisk.maps import Map
from searchrisk.maps.deck import MissionDeck
from searchrisk.rules import Rules

MAX_PLAYERS: int
NOBODY: int
MAX_TERRITORIES: int
MAX_CONTINENTS: int
MAX_ARMIES: int
MAX_CARDS: int
MAX_WILDS: int
MAX_MISSIONS: int
MAX_PORTALS: int
MAX_FORTIFIES: int
NO_CONTINENT: int
ANY_CONTINENT: int

def with_portals(
    borders: Sequence[tuple[int, ...]], portals: Collection[int]
) -> tuple[tuple[int, ...], ...]: ...

class PackedBoard:
    def __init__(
        self,
        game_map: Map,
        rules: Rules,
        players: int,
        neutral: Collection[int] = ...,
        blizzards: Collection[int] = ...,
        missions: MissionDeck | None = ...,
        teams: Collection[Collection[int]] = ...,
        truces: Collection[Collection[int]] = ...,
        portals: Collection[int] = ...,
    ) -> None: ...
