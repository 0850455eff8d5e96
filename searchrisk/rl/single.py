"""The Gymnasium environment, for one agent against bots."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from searchrisk._plumbing.ranges import whole_number
from searchrisk.errors import InputError
from searchrisk.maps import MapSpec
from searchrisk.positions import Position
from searchrisk.rl.table import Table
from searchrisk.rl.task import RENDER_MODES, USUAL_OPPONENT, Opponents, Task
from searchrisk.rules import RulesSpec

Observation = NDArray[np.float32]


class RiskGymEnv(gymnasium.Env[Observation, Any], EzPickle):
    """With one bot for all the other seats, the agent's seat is drawn for each episode."""

    metadata = {"render_modes": list(RENDER_MODES)}  # noqa: RUF012

    def __init__(
        self,
        players: int | Sequence[str] | None = None,
        map: MapSpec | None = None,
        rules: RulesSpec = "classic",
        *,
        bots: Opponents = USUAL_OPPONENT,
        **options: Any,
    ) -> None:
        EzPickle.__init__(self, players, map, rules, bots=bots, **options)
        self._task = task = Task(players, map, rules, bots, **options)
        task.check_one_agent()
        self._table = Table(task)
        self.render_mode = task.render_mode
        self.action_names = task.action_names()
        self.action_space = spaces.Discrete(task.actions)
        self.observation_space = task.observation_space()
        self.state_space = task.state_space()

    @property
    def agent(self) -> str:
        """The player that the agent is in this episode."""
        return self._task.movers[self._table.episode.first_agent]

    @property
    def position(self) -> Position:
        """The whole position, every hand included. A move that is half chosen is not in it."""
        return self._table.position

    def state(self) -> Observation:
        """Every player's observation, in turn order."""
        return self._table.state()

    def action_masks(self) -> NDArray[np.bool_]:
        episode = self._table.episode
        return episode.observe(episode.first_agent)[1].view(np.bool_)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deals a new game, or starts from `options["position"]`."""
        episode = self._table.reset(seed, options)
        super().reset(seed=None if seed is None else int(seed))
        return episode.observe(episode.first_agent)[0], {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """In place of a masked action it takes the last one allowed, and sets `info["masked"]`."""
        episode = self._table.episode
        seat = episode.first_agent
        if episode.has_left(seat):
            raise InputError("no episode is under way: call reset()")
        info = {"masked": episode.act(whole_number(action, "action", 0, self._task.actions - 1))}
        if self.render_mode == "human":
            self.render()
        reward, has_left = episode.take_reward(seat), episode.has_left(seat)
        return episode.observe(seat)[0], reward, has_left, False, info

    def render(self) -> Any:
        return self._table.render()

    def close(self) -> None:
        self._task.close()
