"""Measures a network during training, in games that it does not learn from."""

from dataclasses import dataclass

from searchrisk._core.players.engine import Engine
from searchrisk._plumbing.workers import Workers
from searchrisk.arena.referee import play_game
from searchrisk.bots import Bot, CoreBot, make_bot
from searchrisk.evaluation import Weights
from searchrisk.learning.league import SELECTION
from searchrisk.positions import Position

GAMES_A_BATCH = 12
CARD_RULES = ("progressive", "fixed")


@dataclass(frozen=True)
class Trial:
    """Duels against another network, or else games against five of a held-out personality."""

    weights: Weights
    nodes: int
    rival: Weights | None = None

    def win_rate(self, games: int, pool: Workers) -> float:
        """`games` is a multiple of GAMES_A_BATCH."""
        return sum(pool.map(self.count_wins, range(games // GAMES_A_BATCH))) / games

    def count_wins(self, batch: int) -> int:
        """Every network meets the same deals and dice."""
        wins = 0
        rules = {"cards": CARD_RULES[batch % 2], "round_limit": 100}
        others = (
            [self._engine(self.rival)]
            if self.rival
            else [make_bot(f"fuzzy:{SELECTION[batch // 2 % 2]}")] * 5
        )
        for game in range(batch * GAMES_A_BATCH, (batch + 1) * GAMES_A_BATCH):
            deal, seat = divmod(game, len(others) + 1)
            start = Position.new(len(others) + 1, rules=rules, seed=deal)
            bots = [*others[:seat], self._engine(self.weights), *others[seat:]]
            result = play_game(start, dict(zip(start.players, bots, strict=True)), deal)
            wins += result.ending.winner == start.players[seat]
        return wins

    def _engine(self, weights: Weights) -> Bot:
        return CoreBot(Engine().configure(weights.network(), turn_nodes=self.nodes))
