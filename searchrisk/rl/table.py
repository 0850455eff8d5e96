"""Deals one episode after another, and seats the bots at each."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from searchrisk._core.game.game import Game
from searchrisk._core.players.playout import Playout, Seats
from searchrisk._core.tools.episode import Episode
from searchrisk._plumbing.names import quote
from searchrisk._plumbing.ranges import whole_number
from searchrisk.bots import Bot, CoreBot
from searchrisk.bots.base import seed_for_seat
from searchrisk.errors import InputError
from searchrisk.positions import Position, checked_position
from searchrisk.positions.moves import CoreMove
from searchrisk.rl.task import Task


class Table:
    """A bot's error or illegal move is raised, and forfeits nothing.

    Unless `plays_out`, there is one agent, and a game is dropped once it is out.
    """

    def __init__(self, task: Task, *, plays_out: bool = False) -> None:
        self._plays_out = plays_out
        self._task, self._view, self._bots = task, task.make_view(), task.make_bots()
        self._chance: random.Random = random.SystemRandom()  # so that forked copies differ
        self._episode: Episode | None = None

    @property
    def episode(self) -> Episode:
        if self._episode is None:
            raise InputError("call reset() first")
        return self._episode

    @property
    def position(self) -> Position:
        game = self.episode.game
        return Position(self._lineup, game)

    def state(self) -> NDArray[np.float32]:
        seats = range(len(self._task.movers))
        return np.concatenate([self.episode.observe(seat)[0] for seat in seats])

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> Episode:
        task, given = self._task, (options or {}).get("position")
        if given is not None:
            self._check_start(checked_position(given))
        if seed is not None:
            self._chance = random.Random(whole_number(seed, "seed", 0, 2**64))
        self._episode = None
        board, rules = task.sample.map, task.sample.rules
        deal, dice = self._chance.getrandbits(64), self._chance.getrandbits(64)
        start = given or Position.new(task.movers, board, rules, deal, task.start)
        seats = self._seats_in_play(given) if given else range(len(task.movers))
        self._episode = self._begin(start, task.agents or [self._chance.choice(seats)], dice)
        return self._episode

    def render(self) -> str | None:
        if self._task.render_mode is None:
            return None
        position = self.position
        lines = [f"Round {position.round}, {position.to_move}: {position.phase}"] + [
            f"{name}: {held['owner']} {held['armies']}"
            for name, held in position.territories.items()
        ]
        if self._task.render_mode == "ansi":
            return "\n".join(lines)
        print(*lines, sep="\n")
        return None

    def _check_start(self, position: Position) -> None:
        if position.lineup.identity[:4] != self._task.sample.lineup.identity[:4]:
            raise InputError("position: its map, rules and players must be the environment's")
        rules = position.rules
        if bool(position.teams) != bool(rules.teams) or len(position.portals) != rules.portals:
            raise InputError(
                "position: the rules `teams` and `portals` must count those that it has"
            )
        if position.hidden:
            raise InputError("position: a game starts from the whole board, not from a view")
        if position.phase == "over":
            raise InputError("position: the game is over")
        for seat in self._task.agents or ():
            if seat not in self._seats_in_play(position):
                raise InputError(f"the agent {quote(position.players[seat])} is out", "position")

    def _seats_in_play(self, position: Position) -> list[int]:
        living, team_of = set(position.game.living), position.lineup.team_of
        return [seat for seat in range(len(self._task.movers)) if living & set(team_of(seat))]

    def _begin(self, start: Position, agents: Sequence[int], seed: int) -> Episode:
        self._lineup = start.lineup
        self._view.number_portals(start.lineup.portals)
        others = (seat for seat in range(len(self._task.movers)) if seat not in agents)
        self._seated: dict[int, Bot] = dict(zip(others, self._bots, strict=True))
        policies = {}
        for seat, bot in self._seated.items():
            if isinstance(bot, CoreBot):
                policies[seat] = bot.policy
            else:
                bot.new_game(seed_for_seat(seed, seat))
        playout = Playout(start.game, Seats(map(policies.get, range(len(start.players)))), seed)
        return Episode(
            self._view, playout, agents, self._ask, self._task.evaluator, self._plays_out
        )

    def _ask(self, game: Game) -> CoreMove:
        position = Position(self._lineup, game)
        move = self._seated[game.mover].move(position.seen_by(position.to_move))
        return position.legal_move(move)
