from collections.abc import Collection, Sequence

from searchrisk.maps import Map
from searchrisk.rules import Rules

MAX_PLAYERS: int
NOBODY: int
MAX_TERRITORIES: int
MAX_CONTINENTS: int
MAX_ARMIES: int
MAX_CARDS: int

class PackedBoard:
    def __init__(
        self,
        game_map: Map,
        rules: Rules,
        players: int,
        neutral: Collection[int] = ...,
        blizzards: Collection[int] = ...,
        mission_pairs: Sequence[tuple[int, int]] = ...,
    ) -> None: ...
