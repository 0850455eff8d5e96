"""Measures a map's balance by playing games on it."""

import random
from collections import Counter
from typing import NamedTuple

import msgspec

from searchrisk._core.game.board import MAX_PLAYERS
from searchrisk._core.players.playout import Seats
from searchrisk._plumbing.ranges import whole_number
from searchrisk.arena.statistics import Interval, wilson_interval
from searchrisk.bots import CoreBot, make_bot
from searchrisk.generate.solving import seeded
from searchrisk.maps import MapSpec, load_map
from searchrisk.positions import Position
from searchrisk.positions.position import with_game
from searchrisk.rules import RulesSpec

USUAL_GAMES, MOST_GAMES = 200, 10**6
USUAL_PLAYERS = 4
# It plays for continents and finishes its games on large maps too. It takes every seat.
PLAYER = "fuzzy:builder"


class Share(msgspec.Struct):
    """Wins out of some games, with the 95% interval of the rate."""

    wins: int
    games: int
    interval: Interval


class Balance(msgspec.Struct):
    games: int
    unfinished: int
    mean_rounds: float
    seats: list[Share]  # in turn order
    continents: dict[str, Share]  # of the player who first drew its bonus, with nobody yet out


class _Played(NamedTuple):
    end: Position
    first_holders: dict[str, int]


def measure_balance(
    map: MapSpec,
    games: int | None = None,
    *,
    players: int = USUAL_PLAYERS,
    rules: RulesSpec = "classic",
    seed: int | None = None,
) -> Balance:
    """How much the turn order and each continent decide, among equal players on random deals."""
    board, rng = load_map(map), seeded(seed)
    if games is None:  # a game's time grows about as the square of the map
        games = max(10, min(USUAL_GAMES, USUAL_GAMES * 100**2 // len(board.territories) ** 2))
    games = whole_number(games, "games", 1, MOST_GAMES)
    players = whole_number(players, "players", 2, MAX_PLAYERS)
    bot = make_bot(PLAYER)
    assert isinstance(bot, CoreBot)
    rounds = 0
    winners: Counter[int | None] = Counter()
    held: Counter[str] = Counter()
    won: Counter[str] = Counter()
    for _ in range(games):
        start = Position.new(players, board, rules, rng.getrandbits(63))
        end, first_holders = _play(start, Seats([bot.policy] * len(start.players)), rng)
        rounds += end.round
        winning = [start.players.index(player) for player in end.winners]
        winners.update(winning)
        winners[None] += not winning
        held.update(first_holders.keys())
        won.update(name for name, seat in first_holders.items() if seat in winning)
    return Balance(
        games,
        winners[None],
        rounds / games,
        [_share(winners[seat], games) for seat in range(players)],
        {each.name: _share(won[each.name], held[each.name]) for each in board.continents},
    )


def _share(wins: int, games: int) -> Share:
    return Share(wins, games, wilson_interval(wins, games))


def _play(start: Position, seats: Seats, rng: random.Random) -> _Played:
    game = start.game
    first_holders: dict[str, int] = {}
    while (position := with_game(start, game)).phase != "over":
        owners, mover = game.owners, game.mover
        # Late in a game, holding a continent is more a result of winning than a cause.
        if len(set(owners)) == len(set(start.game.owners)):
            for continent in start.map.continents:
                if all(owners[t] == mover for t in continent.territories):
                    first_holders.setdefault(continent.name, mover)
        game = seats.after_turn(game, rng.getrandbits(64))
    return _Played(position, first_holders)
