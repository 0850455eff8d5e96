"""The bots' side of an environment: they play on until an agent is to move."""

import contextlib
from collections.abc import Mapping

from searchrisk._core.game.game import Game
from searchrisk._core.players.playout import Playout, Seats
from searchrisk.bots import BotSpec, CoreBot, make_bot
from searchrisk.positions import Position
from searchrisk.positions.moves import CoreMove
from searchrisk.positions.reading import PHASES
from searchrisk.search import Limits

OVER = PHASES.names.index("over")


class Table:
    """`bots` maps seats to bots. A bot's error or illegal move is raised, and forfeits nothing."""

    def __init__(self, bots: Mapping[int, BotSpec], players: int, limits: Limits) -> None:
        with contextlib.ExitStack() as stack:
            made = {seat: stack.enter_context(make_bot(bot, limits)) for seat, bot in bots.items()}
            self._cleanup = stack.pop_all()
        policies = {seat: bot.policy for seat, bot in made.items() if isinstance(bot, CoreBot)}
        self._seats = Seats(map(policies.get, range(players)))
        self._outsiders = {seat: bot for seat, bot in made.items() if seat not in policies}

    def begin(self, start: Position, seed: int) -> Game:
        self.lineup = start.lineup
        self._playout = Playout(start.game, self._seats, seed)
        for seat, bot in self._outsiders.items():
            bot.new_game((seed + seat) % 2**32)
        return self._run()

    def play(self, move: CoreMove) -> Game:
        self._playout.play(move)
        return self._run()

    def close(self) -> None:
        self._cleanup.close()

    def _run(self) -> Game:
        while True:
            if refused := self._playout.run():
                raise RuntimeError(f"a built-in bot chose the illegal move {refused}")
            game = self._playout.game
            if game.mover not in self._outsiders or game.phase == OVER:
                return game
            position = Position(self.lineup, game)
            move = self._outsiders[game.mover].move(position.seen_by(position.to_move))
            self._playout.play(position.legal_move(move))
