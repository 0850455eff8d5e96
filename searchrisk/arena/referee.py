"""Plays one game."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from searchrisk._core.game.game import Objection
from searchrisk._core.players.playout import Playout, Seats
from searchrisk._core.players.policy import Policy
from searchrisk.bots import Bot, CoreBot
from searchrisk.bots.base import seed_for_seat
from searchrisk.bots.python import describe_error
from searchrisk.errors import InputError
from searchrisk.positions import Position
from searchrisk.positions.cards import UNKNOWN_CARD
from searchrisk.positions.position import read_move
from searchrisk.records import Ending, Forfeit, Step, steps_from_log

_STAND_IN = Policy()


class Counts(NamedTuple):
    """What one player did. `continents` adds up those held at the start of each turn."""

    turns: int = 0
    moves: int = 0
    attacks: int = 0
    conquests: int = 0
    kills: int = 0
    trades: int = 0
    continents: int = 0


@dataclass(frozen=True)
class GameResult:
    end: Position
    ending: Ending
    counts: dict[str, Counts]
    steps: list[Step]  # empty unless they were asked for

    @property
    def winner(self) -> str:
        """At the round limit, the leader among those who have not forfeited wins on points."""
        forfeited = {forfeit.player for forfeit in self.ending.forfeits}
        return self.ending.winner or min(self.end.ranking, key=forfeited.__contains__)

    @property
    def winners(self) -> list[str]:
        """The winner, with the teammates who have not forfeited."""
        forfeited = {forfeit.player for forfeit in self.ending.forfeits} - {self.winner}
        return [player for player in self.end.team_of(self.winner) if player not in forfeited]


def play_game(
    start: Position, bots: Mapping[str, Bot], seed: int, *, keep_steps: bool = False
) -> GameResult:
    """Plays to the end with a bot for each player who moves, all in this process.

    A bot that raises an error or moves illegally forfeits. A passive stand-in takes its seat, and
    the game goes on while two sides have players left.
    """
    movers = set(start.players) - set(start.lineup.neutral)
    if set(bots) != movers or not all(isinstance(bot, Bot) for bot in bots.values()):
        raise InputError("bots: give a Bot, from make_bot, for each player who is not neutral")
    if start.hidden:
        raise InputError("hidden: a game starts from the whole board, not from one player's view")
    if keep_steps and any(
        UNKNOWN_CARD in start.game.hand(seat).values() for seat in range(len(start.players))
    ):
        raise InputError("cards: a game that starts with unknown cards could not be replayed")
    return _Referee(start, bots, seed, keep_steps).play()


class _Referee:
    def __init__(
        self, start: Position, bots: Mapping[str, Bot], seed: int, keep_steps: bool
    ) -> None:
        self.start, self.bots, self.seed = start, bots, seed % 2**64
        policies = [
            bot.policy if isinstance(bot, CoreBot) else None for bot in map(bots.get, start.players)
        ]
        self.playout = Playout(start.game, Seats(policies), self.seed, keep_steps)
        # Threads that share bots take their locks in one order, so none waits for ever.
        self.locks = sorted({bot.lock for bot in bots.values() if isinstance(bot, CoreBot)}, key=id)
        self.greeted: set[str] = set()
        self.forfeits: dict[str, Forfeit] = {}

    def play(self) -> GameResult:
        position = self._run()
        while position.phase != "over" and not self._is_walkover(position):
            if position.to_move in self.forfeits:
                self.playout.play(_STAND_IN.move(position.game, 0))
            else:
                self._ask(position)
            position = self._run()
        winner = self._left(position)[0] if self._is_walkover(position) else position.winner
        if winner in self.forfeits:
            winner = next((p for p in position.team_of(winner) if p not in self.forfeits), None)
        counts = dict(zip(self.start.players, map(Counts._make, self.playout.habits), strict=True))
        return GameResult(
            position,
            Ending(winner, tuple(self.forfeits.values())),
            counts,
            steps_from_log(self.start, self.playout.log),
        )

    def _run(self) -> Position:
        with contextlib.ExitStack() as held:
            for lock in self.locks:
                held.enter_context(lock)
            refused = self.playout.run()
        position = Position(self.start.lineup, self.playout.game)
        if refused:
            raise RuntimeError(f"a built-in bot chose the illegal move {refused} in {position!r}")
        return position

    def _ask(self, position: Position) -> None:
        player, bot = position.to_move, self.bots[position.to_move]
        try:
            if player not in self.greeted:
                self.greeted.add(player)
                bot.new_game(seed_for_seat(self.seed, position.game.mover))
            move = bot.move(position.seen_by(player))
            try:
                self.playout.play(read_move(position, move))
            except Objection:
                position.apply(move)  # raises the objection in words
        except Exception as error:
            reason = str(error) if isinstance(error, InputError) else describe_error(error)
            step = sum(Counts._make(counts).moves for counts in self.playout.habits)
            self.forfeits[player] = Forfeit(player, step, reason)

    def _left(self, position: Position) -> list[str]:
        """The players who are in the game and have not forfeited."""
        return [p for p in position.living if p in self.bots and p not in self.forfeits]

    def _is_walkover(self, position: Position) -> bool:
        left = self._left(position) if self.forfeits else []
        return bool(left) and set(left) <= set(position.team_of(left[0]))
