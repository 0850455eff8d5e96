from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from searchrisk._core.eval.evaluator import Evaluator
from searchrisk._core.game.game import Game
from searchrisk._core.players.playout import Playout
from searchrisk._core.tools.agent_view import AgentView

class Episode:
    first_agent: int
    game: Game
    mover: int
    def __init__(
        self,
        view: AgentView,
        playout: Playout,
        agents: Sequence[int],
        ask: Callable[[Game], tuple[int, ...]],
        evaluator: Evaluator | None,
        plays_out: bool,
    ) -> None: ...
    def allows(self, action: int) -> bool: ...
    def act(self, action: int) -> bool: ...
    def has_left(self, seat: int) -> bool: ...
    def take_reward(self, seat: int) -> float: ...
    def observe(self, seat: int) -> tuple[NDArray[np.float32], NDArray[np.int8]]: ...

def step_each(
    episodes: list[Episode], actions: NDArray[np.int64]
) -> tuple[
    NDArray[np.float32],
    NDArray[np.bool_],
    NDArray[np.float64],
    NDArray[np.bool_],
    NDArray[np.bool_],
]: ...
