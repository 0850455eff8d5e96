from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from searchrisk._core.game.game import Game

TRADES: int
TERRITORY_COLUMNS: int
PLAYER_COLUMNS: int
GAME_COLUMNS: int

class AgentView:
    actions: int
    observation_size: int
    game: Game
    def __init__(
        self, borders: Sequence[Sequence[int]], continents: int, players: int, amounts: int
    ) -> None: ...
    def show(self, game: Game) -> None: ...
    def act(self, action: int) -> tuple[int, int, int, int] | None: ...
    def observe(self, viewer: int) -> tuple[NDArray[np.float32], NDArray[np.int8]]: ...
    def is_playing(self, player: int) -> bool: ...
