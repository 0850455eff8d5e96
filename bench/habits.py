"""Plays the personalities against each other, and prints their strength and habits as Markdown."""

import random
import time

import click
import numpy as np
from numpy.typing import NDArray

from searchrisk import Position
from searchrisk._core.players.playout import Playout, Seats
from searchrisk.arena.referee import Counts
from searchrisk.fuzzy import PERSONALITIES, load_personality
from searchrisk.rules import RulesSpec

TABLES: dict[str, tuple[int, RulesSpec]] = {
    "progressive": (6, "classic"),
    "fixed": (6, {"cards": "fixed"}),
    "flat": (6, {"cards": [5]}),
    "duel": (2, "classic"),
}
HABITS = ("attacks a turn", "kills a game", "continents held")


def play_league(table: str, games: int, seed: int) -> NDArray[np.int64]:
    """For each personality: games, wins, then its Counts."""
    seats, rules = TABLES[table]
    chance = random.Random(seed)
    policies = [load_personality(name).policy() for name in PERSONALITIES]
    totals = np.zeros((len(policies), 2 + len(Counts._fields)), np.int64)
    began = time.process_time()
    for _ in range(games):
        drawn = chance.sample(range(len(policies)), seats)
        start = Position.new(seats, rules=rules, seed=chance.getrandbits(32), start="setup")
        playout = Playout(start.game, Seats(policies[n] for n in drawn), chance.getrandbits(64))
        if playout.run() is not None:
            raise click.ClickException("a personality chose an illegal move")
        winner = playout.game.winner
        totals[drawn] += [(1, seat == winner, *own) for seat, own in enumerate(playout.habits)]
    speed, unfinished = games / (time.process_time() - began), games - totals[:, 1].sum()
    click.echo(f"{table}: {speed:,.0f} games a second, {unfinished} unfinished", err=True)
    return totals


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--games", default=6000, type=click.IntRange(100), help="At each kind of table.")
@click.option("--seed", default=1)
def main(games: int, seed: int) -> None:
    leagues = {table: play_league(table, games, seed) for table in TABLES}
    crowded = np.sum([leagues[table] for table in TABLES if table != "duel"], axis=0)
    columns = ("personality", "six players", *TABLES, *HABITS)
    click.echo(f"| {' | '.join(columns)} |\n{'| --- ' * len(columns)}|")
    for index in np.argsort(-crowded[:, 1] / crowded[:, 0]):
        played, counts = crowded[index, 0], Counts(*crowded[index, 2:])
        rates = [league[index, 1] / league[index, 0] for league in (crowded, *leagues.values())]
        habits = (
            counts.attacks / counts.turns,
            counts.kills / played,
            counts.continents / counts.turns,
        )
        cells = [f"{rate:.1%}" for rate in rates] + [f"{habit:.2f}" for habit in habits]
        click.echo(f"| `{PERSONALITIES[index]}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
