"""The network among strong players, as in docs/strength.md: python bench/equals.py [FIGURE...]"""

import functools
import itertools
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import click
import numpy as np

import searchrisk as sr
from searchrisk._core.eval.luck import LuckMeter
from searchrisk._core.players.engine import Engine
from searchrisk._plumbing.workers import Workers
from searchrisk.arena.statistics import wilson_interval
from searchrisk.benchmark import game_positions, reordered
from searchrisk.bots import CoreBot
from searchrisk.evaluation import load_evaluator
from searchrisk.maps.synthetic import random_map
from searchrisk.records import core_step
from searchrisk.rules import PRESETS
from searchrisk.search import Limits

TABLES: dict[str, dict[str, Any]] = {
    "classic": {"players": 4},
    "six": {"players": 6},
    "online": {"players": 4, "rules": "online"},
    "capitals": {"players": 4, "rules": "capitals"},
    "missions": {"players": 4, "rules": "missions"},
    "unseen": {"players": 4, "map": random_map(100, 2027)},
    "duel": {"players": 2},
}
GAMES_A_BATCH, GAMES_A_REPORT = 12, 120
PLANNED_NODES = 250
PICKED = 2  # half of this round's turns are forecast, and ever fewer of the later ones


@dataclass(frozen=True)
class Bench:
    games: int
    seed: int
    time: float
    workers: int
    engine: str
    rival: str
    round_limit: int | None
    tables: tuple[str, ...]

    def rivals(self) -> None:
        """One engine against the rival in every other seat. The seats rotate over each deal."""
        for table in self.tables or TABLES:
            results = []
            for result in self._map(functools.partial(self._results, table)):
                results.append(result)
                if len(results) % GAMES_A_REPORT == 0 or len(results) == self.games:
                    click.echo(f"{table}: {_summary(results, TABLES[table]['players'])}")

    def _results(self, table: str, numbers: range) -> list[tuple[float, ...]]:
        limits = Limits(time=self.time)
        with sr.make_bot(self.engine, limits) as engine, sr.make_bot(self.rival, limits) as rival:
            return [self._result(table, number, engine, rival) for number in numbers]

    def _result(self, table: str, number: int, engine: sr.Bot, rival: sr.Bot) -> tuple[float, ...]:
        """Whether the engine won, its luck, seconds and turns. The game ends when it is out."""
        deal, seat = divmod(number, TABLES[table]["players"])
        options = TABLES[table] | {"seed": self.seed * 10**6 + deal}
        if self.round_limit:
            preset = options.get("rules", "classic")
            options["rules"] = {"preset": preset, "round_limit": self.round_limit}
        position = sr.Position.new(**options)
        player, dice = position.players[seat], random.Random(f"{self.seed} {number}")
        meter, luck, seconds, rounds = LuckMeter(load_evaluator()), 0.0, 0.0, set()
        while position.phase != "over" and player in position.living:
            bot = engine if position.to_move == player else rival
            seen, began = position.seen_by(position.to_move), time.thread_time()
            move = position.legal_move(bot.move(seen))
            if bot is engine:
                seconds += time.thread_time() - began
                rounds.add(position.round)
            after, outcome = position.game.play(move, dice.getrandbits(64))
            luck += meter.luck_of(position.game, move, *outcome)[seat]
            position = sr.Position(position.lineup, after)
        return position.ranking[0] == player, luck, seconds, len(rounds)

    def endings(self) -> None:
        for preset in PRESETS:
            bots = [self.engine] * (2 if preset == "neutral" else 4)
            options = {"seed": self.seed, "time": self.time, "workers": self.workers}
            result = sr.match(bots, self.games, rules=preset, **options)
            click.echo(f"{preset}: {result.games - result.unfinished} of {result.games} finished")

    def calibration(self) -> None:
        """Each player's chance, as reported at some turn starts, against the results."""
        game, chances, won, luck = np.array(list(self._map(self._forecasts))).T
        for tenth in range(10):
            within = np.minimum(chances * 10, 9).astype(int) == tenth
            misses = np.bincount(game[within].astype(int), (won - luck - chances)[within])
            click.echo(
                f"{chances[within].mean():.1%} reported, {won[within].mean():.1%} won, "
                f"{(won - luck)[within].mean():.1%} less the luck "
                f"± {196 * np.linalg.norm(misses) / within.sum():.1f}, of {within.sum()}"
            )

    def _forecasts(self, numbers: range) -> list[tuple[int, float, bool, float]]:
        """Whether a turn is picked must not depend on how the game went on, as on its length."""
        engine, meter, rows = Engine(), LuckMeter(load_evaluator()), []
        for number in numbers:
            chance = random.Random(f"{self.seed} {number}")
            table = TABLES[chance.choice(("duel", "duel", "classic", "missions", "capitals"))]
            start = sr.Position.new(**table, seed=chance.getrandbits(32))
            bot = CoreBot(engine.configure(load_evaluator(), turn_nodes=PLANNED_NODES))
            game = sr.play_game(start, dict.fromkeys(start.players, bot), number, keep_steps=True)
            positions = list(sr.Record(start, steps=game.steps).positions())
            luck = np.zeros(len(start.players))  # from the present position on
            for index, step in reversed(list(enumerate(game.steps))):
                position = positions[index]
                before, move, outcome = core_step(position, step)
                luck += meter.luck_of(before, move, *outcome)
                begins_turn = index == 0 or positions[index - 1].to_move != position.to_move
                if begins_turn and chance.random() < PICKED / (PICKED + position.round):
                    found = sr.best_move(position, time=self.time).win_probability
                    rows += [
                        (number, found[name], name == game.end.ranking[0], luck[seat])
                        for seat, name in enumerate(start.players)
                        if found[name] > 0
                    ]
        return rows

    def smoothness(self) -> None:
        chance, moved, fell = random.Random(self.seed), [], []
        for seed in range(self.seed, self.seed + 15):
            for position in game_positions(seed=seed):
                if position.phase == "occupy":
                    continue
                before, data = sr.evaluate(position), position.to_dict()
                other = sr.evaluate(reordered(position, seed))
                moved.append(max(abs(before[name] - other[name]) for name in before))
                holding = chance.choice(list(data["territories"].values()))
                holding["armies"] += 1
                after = sr.evaluate(sr.Position.from_dict(data))
                fell.append(after[holding["owner"]] < before[holding["owner"]] - 0.01)
        click.echo(f"another order moves a chance by at most {100 * max(moved):.3f} points")
        click.echo(f"one more army costs over a point in {np.mean(fell):.1%} of {len(fell)}")

    def _map(self, play: Callable[[range], list[Any]]) -> Iterator[Any]:
        games = range(self.games)
        batches = (games[first : first + GAMES_A_BATCH] for first in games[::GAMES_A_BATCH])
        with Workers(self.workers) as pool:
            yield from itertools.chain.from_iterable(pool.map(play, batches))


def _summary(results: list[tuple[float, ...]], players: int) -> str:
    wins, luck, seconds, turns = np.array(results).T
    low, high = wilson_interval(int(wins.sum()), len(wins))
    deals = (wins - luck)[: len(wins) - len(wins) % players].reshape(-1, players).mean(axis=1)
    return (
        f"{wins.mean():.1%} of {len(wins)} ({low:.1%} to {high:.1%}); "
        f"less the luck {deals.mean():.1%} ± {196 * deals.std() / len(deals) ** 0.5:.1f}; "
        f"{1000 * seconds.sum() / turns.sum():.1f} ms of CPU a turn"
    )


FIGURES = ("rivals", "endings", "calibration", "smoothness")


@click.command(help=__doc__)
@click.argument("figures", nargs=-1, type=click.Choice(FIGURES))
@click.option("--games", default=408, show_default=True)
@click.option("--seed", default=2027, show_default=True)
@click.option("--time", default=0.003, show_default=True, help="Seconds a decision.")
@click.option("--workers", default=2, show_default=True)
@click.option("--engine", default="expert", show_default=True, help="The bot to measure.")
@click.option("--rival", default="expert", show_default=True, help="The bot in the other seats.")
@click.option("--round-limit", type=int, help="For `rivals`, to cut standoffs short.")
@click.option("--table", "tables", multiple=True, type=click.Choice(list(TABLES)))
def main(figures: tuple[str, ...], **options: Any) -> None:
    for name in figures or FIGURES:
        getattr(Bench(**options), name)()


if __name__ == "__main__":
    main()
