"""The AEC environment: agents, rewards and episodes."""

import itertools
import operator
import random
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from pettingzoo import AECEnv

from searchrisk._core.tools.agent_view import AgentView
from searchrisk._plumbing.names import quote
from searchrisk.battles.arguments import whole_number
from searchrisk.bots import BotSpec
from searchrisk.errors import IllegalMoveError, InputError
from searchrisk.maps import MapSpec
from searchrisk.positions import Position, checked_position
from searchrisk.positions.cards import KINDS
from searchrisk.rl.table import OVER, Table
from searchrisk.rules import RulesSpec
from searchrisk.search import Limits

MOST_AMOUNTS = 1000
MOST_DEALS = 1000
USUAL_NODES = 2000  # unlike a time limit, it lets episodes repeat
RENDER_MODES = ("ansi", "human")


class RiskEnv(AECEnv, EzPickle):  # type: ignore[misc]
    """The agents are the players that `bots` leaves free. docs/rl.md describes the spaces."""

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
        start: str = "place",
        amounts: int = 5,
        nodes: int = USUAL_NODES,
        render_mode: str | None = None,
    ) -> None:
        options = {"bots": bots, "start": start, "amounts": amounts, "nodes": nodes}
        EzPickle.__init__(self, players, map, rules, **options, render_mode=render_mode)
        if render_mode not in (None, *RENDER_MODES):
            raise InputError(f"render_mode: expected ansi or human, got {quote(render_mode)}")
        self.render_mode = render_mode
        self._sample = sample = Position.new(players, map, rules, 0, start)
        self._start = start
        self._movers = [name for name in sample.players if name not in sample.lineup.neutral]
        seated = self._seat_bots(bots or {})
        self._seats = {name: n for n, name in enumerate(self._movers) if n not in seated}
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self._make_spaces(whole_number(amounts, "amounts", 2, MOST_AMOUNTS))
        self._chance = random.Random()
        self._table = Table(seated, len(sample.players), Limits(nodes=nodes))

    def _seat_bots(self, bots: Mapping[str, BotSpec]) -> dict[int, BotSpec]:
        if not isinstance(bots, Mapping):
            raise InputError(f"bots: expected a bot for each player's name, got {quote(bots)}")
        find = self._sample.lineup.player_names.index
        seated = {find(player, "bots"): bot for player, bot in bots.items()}
        if any(seat >= len(self._movers) for seat in seated):
            raise InputError("bots: a neutral player never moves")
        if len(seated) == len(self._movers):
            raise InputError("bots: leave at least one player to an agent")
        return seated

    def _make_spaces(self, amounts: int) -> None:
        board, players = self._sample.map, len(self._sample.players)
        self._view = view = AgentView(board.borders, len(board.continents), players, amounts)
        names = board.territories
        sets = itertools.combinations_with_replacement(KINDS.names[:4], 3)
        self.action_names = (
            *(f"pick {name}" for name in names),
            *(
                f"attack {names[target]} from {name}"
                for name, targets in zip(names, board.borders, strict=True)
                for target in targets
            ),
            *(f"trade {', '.join(kinds)}" for kinds in sets),
            *(f"amount {level}/{amounts - 1}" for level in range(amounts)),
            "stop",
        )
        self.action_spaces = {agent: spaces.Discrete(view.actions) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (view.observation_size,), np.float32),
                action_mask=spaces.Box(0, 1, (view.actions,), np.int8),
            )
            for agent in self._seats
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[Any]":
        return self.action_spaces[agent]

    @property
    def position(self) -> Position:
        """The whole position, every hand included. A move that is half chosen is not in it."""
        self._check_begun()
        return Position(self._table.lineup, self._view.game)

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Deals a new game, or starts from `options["position"]`."""
        given = (options or {}).get("position")
        if given is not None:
            self._check_start(checked_position(given))
        if seed is not None:
            self._chance.seed(whole_number(seed, "seed", 0, 2**64))
        self._begin(given)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self._movers[self._view.game.mover]
        self._skip_agent_selection = None

    def _check_start(self, position: Position) -> None:
        own = self._sample.lineup
        if position.lineup.identity[:4] != own.identity[:4]:
            raise InputError("position: its map, rules and players must be the environment's")
        if position.phase == "over":
            raise InputError("position: the game is over")

    def _begin(self, given: Position | None) -> None:
        """An episode cannot begin with its end, so a game that the bots settle first is skipped."""
        board, rules = self._sample.map, self._sample.rules
        for _ in range(MOST_DEALS):
            deal, dice = self._chance.getrandbits(64), self._chance.getrandbits(64)
            start = given or Position.new(self._movers, board, rules, deal, self._start)
            self._view.show(game := self._table.begin(start, dice))
            if game.phase != OVER and all(map(self._view.is_playing, self._seats.values())):
                return
        self.agents = []
        raise InputError(f"bots: in {MOST_DEALS} games, an agent was out before its first move")

    def _check_begun(self) -> None:
        if self._view.game is None:
            raise InputError("call reset() first")

    def observe(self, agent: str) -> dict[str, Any]:
        self._check_begun()
        observation, mask = self._view.observe(self._seats[agent])
        return {"observation": observation, "action_mask": mask}

    def step(self, action: Any) -> None:
        """An action that is masked raises IllegalMoveError, and changes nothing."""
        if not self.agents:
            raise InputError("no episode is under way: call reset()")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        try:
            move = self._view.act(operator.index(action))
        except (IndexError, TypeError, OverflowError):
            raise IllegalMoveError(f"action: {quote(action)} is not in {agent}'s mask") from None
        if move is not None:
            self._view.show(self._table.play(move))
            self._settle()
        if self.render_mode == "human":
            self.render()

    def _settle(self) -> None:
        """Rewards come only as an agent leaves, and its last step clears them."""
        game = self._view.game
        self.agent_selection = self._movers[game.mover]
        is_over, winner = game.phase == OVER, game.winner
        leaving = [a for a in self.agents if is_over or not self._view.is_playing(self._seats[a])]
        for agent in leaving:
            seat = self._seats[agent]
            if winner is None and self._view.is_playing(seat):
                self.truncations[agent] = True
            else:
                self.terminations[agent] = True
                self.rewards[agent] = 1.0 if seat == winner else -1.0
        if leaving:
            self._accumulate_rewards()
            self._deads_step_first()

    def render(self) -> str | None:
        if self.render_mode is None:
            return None
        position = self.position
        lines = [f"Round {position.round}, {position.to_move}: {position.phase}"] + [
            f"{name}: {held['owner']} {held['armies']}"
            for name, held in position.territories.items()
        ]
        if self.render_mode == "ansi":
            return "\n".join(lines)
        print(*lines, sep="\n")
        return None

    def close(self) -> None:
        self._table.close()
