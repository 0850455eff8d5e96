from collections.abc import Sequence

TRADES: int
TERRITORY_COLUMNS: int
PLAYER_COLUMNS: int
GAME_COLUMNS: int

class AgentView:
    actions: int
    observation_size: int
    def __init__(
        self,
        borders: Sequence[Sequence[int]],
        continents: int,
        players: int,
        amounts: int,
        portals: int = ...,
        has_settings: bool = ...,
    ) -> None: ...
    def number_portals(self, portals: Sequence[int]) -> None: ...
