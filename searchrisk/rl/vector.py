"""Many Gymnasium environments, stepped together in the core."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from searchrisk._core.tools.episode import Episode, step_each
from searchrisk._plumbing.ranges import whole_number
from searchrisk.errors import InputError
from searchrisk.maps import MapSpec
from searchrisk.rl.table import Table
from searchrisk.rl.task import USUAL_OPPONENT, Opponents, Task
from searchrisk.rules import RulesSpec

MOST_ENVS = 65_536
NO_ACTION = -1

Array = NDArray[Any]


class RiskVectorEnv(VectorEnv[Array, Array, Array]):
    """`num_envs` of `gym_env`. One whose episode has ended is reset by the next step."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int,
        players: int | Sequence[str] | None = None,
        map: MapSpec | None = None,
        rules: RulesSpec = "classic",
        *,
        bots: Opponents = USUAL_OPPONENT,
        **options: Any,
    ) -> None:
        self.num_envs = whole_number(num_envs, "num_envs", 1, MOST_ENVS)
        self._task = task = Task(players, map, rules, bots, **options)
        task.check_one_agent()
        if task.render_mode:
            raise InputError("render_mode: a batch is not rendered")
        self._tables = [Table(task) for _ in range(self.num_envs)]
        self._episodes: list[Episode] = []
        self.action_names = task.action_names()
        self.single_action_space = spaces.Discrete(task.actions)
        self.single_observation_space = task.observation_space()
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    def action_masks(self) -> NDArray[np.bool_]:
        """A row for each environment. It is empty where the episode has just ended."""
        self._check_begun()
        return self._masks

    def state(self) -> Array:
        return np.stack([table.state() for table in self._tables])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """The environments get `seed`, `seed + 1` and so on.

        With `options["reset_mask"]`, those that it leaves false go on with their episodes.
        """
        chosen = self._to_reset(options or {})
        if seed is not None:
            seed = whole_number(seed, "seed", 0, 2**64 - self.num_envs)
        self._episodes = []
        super().reset(seed=seed)
        for index in chosen:
            self._tables[index].reset(None if seed is None else seed + index, options)
        episodes = [table.episode for table in self._tables]
        return self._advance(episodes, np.full(self.num_envs, NO_ACTION, np.int64))[0], {}

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        self._check_begun()
        chosen, last = np.asarray(actions), self._task.actions - 1
        if not (
            chosen.shape == (self.num_envs,)
            and chosen.dtype.kind in "iu"
            and 0 <= chosen.min() <= chosen.max() <= last
        ):
            raise InputError(f"actions: expected {self.num_envs} whole numbers from 0 to {last}")
        chosen = chosen.astype(np.int64)
        # A bot's error leaves the batch half stepped, so only `reset` may follow it.
        episodes, self._episodes = self._episodes, []
        for index in self._ended:
            episodes[index], chosen[index] = self._tables[index].reset(), NO_ACTION
        return self._advance(episodes, chosen)

    def close_extras(self, **options: Any) -> None:
        self._task.close()

    def _to_reset(self, options: dict[str, Any]) -> Sequence[int]:
        if "reset_mask" not in options:
            return range(self.num_envs)
        mask = np.asarray(options["reset_mask"])  # it stays there, since wrappers read it next
        if mask.shape != (self.num_envs,) or mask.dtype != np.bool_:
            raise InputError(f"expected {self.num_envs} booleans", "reset_mask")
        if not mask.all():
            self._check_begun()
        return [int(index) for index in mask.nonzero()[0]]

    def _advance(
        self, episodes: list[Episode], actions: Array
    ) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        observations, self._masks, rewards, ends, masked = step_each(episodes, actions)
        self._episodes, self._ended = episodes, ends.nonzero()[0].tolist()
        info = {"masked": masked, "_masked": actions != NO_ACTION}  # `_` marks those that have it
        return observations, rewards, ends, np.zeros_like(ends), info

    def _check_begun(self) -> None:
        if not self._episodes:
            raise InputError("call reset() first")
