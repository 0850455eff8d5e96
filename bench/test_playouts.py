"""Times whole games on one core. Each row's rates are printed, and kept in its extra_info."""

import pytest

import searchrisk as sr
from searchrisk._core.players.playout import Playout, Seats
from searchrisk.arena.referee import Counts
from searchrisk.maps.synthetic import random_map

GAMES = 120
PERSONALITIES = ("berserker", "builder", "hunter", "planner", "spoiler", "turtle")
TABLES = {
    "2 random": ["random"] * 2,
    "6 random": ["random"] * 6,
    "6 threshold": ["threshold"] * 6,
    "6 personalities": [f"fuzzy:{name}" for name in PERSONALITIES],
}


def report(benchmark, games, moves):
    if benchmark.stats:
        seconds = benchmark.stats["min"]
        benchmark.extra_info.update(games_a_second=games / seconds, moves_a_second=moves / seconds)
        print(f"\n{benchmark.name}: {games / seconds:,.0f} games, {moves / seconds:,.0f} moves/s")


@pytest.mark.parametrize(
    ("table", "size"), [*((table, 42) for table in TABLES), ("2 random", 255)], ids=str
)
def test_core(benchmark, table, size):
    bots = TABLES[table]
    board = "classic" if size == 42 else random_map(size, 0)
    seats = Seats([sr.make_bot(bot).policy for bot in bots])
    starts = [sr.Position.new(len(bots), board, seed=seed).game for seed in range(GAMES)]

    def play():
        playouts = [Playout(start, seats, seed) for seed, start in enumerate(starts)]
        for playout in playouts:
            playout.run()
        return playouts

    playouts = benchmark.pedantic(play, rounds=5)
    report(benchmark, GAMES, sum(Counts(*own).moves for each in playouts for own in each.habits))


@pytest.mark.parametrize("table", TABLES)
def test_match(benchmark, table):
    options = {"games": GAMES, "seed": 1, "workers": 1}
    result = benchmark.pedantic(sr.match, (TABLES[table],), options, rounds=5)
    report(benchmark, GAMES, result.moves)
