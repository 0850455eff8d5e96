"""The PettingZoo environment, for any number of agents."""

import operator
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import NDArray
from pettingzoo import AECEnv

from searchrisk._plumbing.names import quote
from searchrisk.bots import BotSpec
from searchrisk.errors import IllegalMoveError, InputError
from searchrisk.maps import MapSpec
from searchrisk.positions import Position
from searchrisk.rl.table import Table
from searchrisk.rl.task import RENDER_MODES, Task
from searchrisk.rules import RulesSpec


class RiskEnv(AECEnv, EzPickle):  # type: ignore[misc]
    """The agents are the players that `bots` leaves free. docs/rl.md describes the options."""

    metadata = {  # noqa: RUF012
        "name": "searchrisk_v0",
        "render_modes": list(RENDER_MODES),
        "is_parallelizable": False,
    }

    def __init__(
        self,
        players: int | Sequence[str] | None = None,
        map: MapSpec | None = None,
        rules: RulesSpec = "classic",
        *,
        bots: Mapping[str, BotSpec] | None = None,
        **options: Any,
    ) -> None:
        EzPickle.__init__(self, players, map, rules, bots=bots, **options)
        if not isinstance(bots or {}, Mapping):
            raise InputError(f"bots: expected a bot for each player's name, got {quote(bots)}")
        self._task = task = Task(players, map, rules, bots or {}, **options)
        self._table = Table(task, plays_out=True)
        self._seats = {task.movers[seat]: seat for seat in task.agents or ()}
        self.render_mode = task.render_mode
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self.action_names = task.action_names()
        self.action_spaces = {agent: _Actions(task.actions, self) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=task.observation_space(),
                action_mask=spaces.Box(0, 1, (task.actions,), np.int8),
            )
            for agent in self._seats
        }
        self.state_space = task.state_space()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[Any]":
        return self.action_spaces[agent]

    @property
    def position(self) -> Position:
        """The whole position, every hand included. A move that is half chosen is not in it."""
        return self._table.position

    def state(self) -> NDArray[np.float32]:
        """Every player's observation, in turn order."""
        return self._table.state()

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Deals a new game, or starts from `options["position"]`."""
        episode = self._table.reset(seed, options)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self._task.movers[episode.mover]
        self._skip_agent_selection = None

    def observe(self, agent: str) -> dict[str, Any]:
        observation, mask = self._table.episode.observe(self._seats[agent])
        return {"observation": observation, "action_mask": mask}

    def step(self, action: Any) -> None:
        """An action that is masked raises IllegalMoveError, and changes nothing."""
        if not self.agents:
            raise InputError("no episode is under way: call reset()")
        agent, episode = self.agent_selection, self._table.episode
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        try:
            is_allowed = episode.allows(operator.index(action))
        except (TypeError, OverflowError):
            is_allowed = False
        if not is_allowed:
            raise IllegalMoveError(f"action: {quote(action)} is not in {agent}'s mask")
        episode.act(action)
        self._cumulative_rewards[agent] = 0.0
        self._settle()
        if self.render_mode == "human":
            self.render()

    def _settle(self) -> None:
        """An agent is paid when it is next to see its reward: as it moves, or leaves."""
        episode = self._table.episode
        self.agent_selection = mover = self._task.movers[episode.mover]
        leaving = False
        for agent in self.agents:
            seat = self._seats[agent]
            self.terminations[agent] = has_left = episode.has_left(seat)
            self.rewards[agent] = episode.take_reward(seat) if has_left or agent == mover else 0.0
            self._cumulative_rewards[agent] += self.rewards[agent]
            leaving |= has_left
        if leaving:
            self._deads_step_first()

    def render(self) -> str | None:
        return self._table.render()

    def close(self) -> None:
        self._task.close()


class _Actions(spaces.Discrete):
    """With no mask, it samples what the mover may do, since RLlib's check steps such a sample."""

    def __init__(self, count: int, env: RiskEnv) -> None:
        super().__init__(count)
        self._env: RiskEnv | None = env

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is None and probability is None and self._env and self._env.agents:
            mask = self._env.observe(self._env.agent_selection)["action_mask"]
        return super().sample(mask, probability)

    def __getstate__(self) -> dict[str, Any]:
        """A copy belongs to no environment."""
        return vars(self) | {"_env": None}
