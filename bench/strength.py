"""The engine's figures in docs/strength.md: python bench/strength.py [FIGURE...]"""

import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

import searchrisk as sr
from searchrisk.arena.statistics import wilson_interval
from searchrisk.fuzzy import PERSONALITIES
from searchrisk.learning.league import FINAL_TEST
from searchrisk.maps.synthetic import random_map
from searchrisk.rules import PRESETS

MAPS = Path(__file__).resolve().parents[2] / "shared" / "data" / "maps"
STRONG = [f"fuzzy:{name}" for name in ("hunter", "planner", "turtle", "emperor", "leveller")]
CARDS = ("progressive", "fixed")


@dataclass
class Bench:
    games: int
    seed: int
    time: float | None
    workers: int
    engine: str
    nodes: int | None = None

    def match(self, label: str, bots: list[str], games: int = 0, **options: Any) -> None:
        games = -(-(games or self.games) // len(bots)) * len(bots)
        _report(label, [self._play(bots, games, self.seed, options)])

    def at_mixed_tables(self, label: str, opponents: int, **options: Any) -> None:
        """Each deal draws different personalities from all twelve."""
        chance, seats = random.Random(self.seed), opponents + 1
        results = []
        for deal in range(-(-self.games // seats)):
            others = [f"fuzzy:{name}" for name in chance.sample(PERSONALITIES, opponents)]
            results.append(self._play([self.engine, *others], seats, self.seed + deal, options))
        _report(label, results)

    def _play(self, bots: list[str], games: int, seed: int, options: Any) -> sr.MatchResult:
        return sr.match(
            bots,
            games,
            seed=seed,
            time=self.time,
            nodes=self.nodes,
            workers=self.workers,
            **options,
        )

    def levels(self) -> None:
        ladder = ("random", "easy", "medium", "hard", self.engine)
        for weaker, stronger in itertools.pairwise(ladder):
            self.match(f"{stronger} against {weaker}", [stronger, weaker], 2 * self.games)

    def mixed(self) -> None:
        self.at_mixed_tables("five different personalities", 5)

    def strong(self) -> None:
        self.match("five strong personalities", [self.engine, *STRONG])

    def strangers(self) -> None:
        for name, cards in itertools.product(FINAL_TEST, CARDS):
            bots = [self.engine, *[f"fuzzy:{name}"] * 5]
            self.match(f"five of {name}, {cards}", bots, rules={"cards": cards})

    def maps(self) -> None:
        for name, size in (("domination-uk.map", 75), ("domination-europass.map", 110)):
            board = MAPS / name if MAPS.is_dir() else random_map(size, 900)
            self.at_mixed_tables(f"{size} territories", 5, map=board)

    def presets(self) -> None:
        for preset in PRESETS:
            self.at_mixed_tables(preset, 1 if preset == "neutral" else 3, rules=preset)

    def learning(self) -> None:
        self.match("among five hand-set", [self.engine, *["expert:evaluator=handset"] * 5])


def _report(label: str, results: list[sr.MatchResult]) -> None:
    wins, games = sum(each.wins[0] for each in results), sum(each.games for each in results)
    report_rate(label, wins, games, f", {sum(each.unfinished for each in results)} unfinished")


def report_rate(label: str, wins: int, games: int, remark: str = "") -> None:
    low, high = wilson_interval(wins, games)
    click.echo(f"{label}: {wins / games:.1%} of {games} games ({low:.1%} to {high:.1%}){remark}")


FIGURES: dict[str, Callable[[Bench], None]] = {
    name: figure
    for name, figure in vars(Bench).items()
    if callable(figure) and name not in ("match", "at_mixed_tables") and not name.startswith("_")
}


@click.command(help=__doc__)
@click.argument("figures", nargs=-1, type=click.Choice(list(FIGURES)))
@click.option("--games", default=200, show_default=True)
@click.option("--seed", default=2027, show_default=True)
@click.option("--time", default=0.003, show_default=True, help="Seconds a decision.")
@click.option("--workers", default=1, show_default=True)
@click.option("--engine", default="expert", show_default=True, help="The bot to measure.")
def main(figures: tuple[str, ...], **options: Any) -> None:
    bench = Bench(**options)
    for name in figures or FIGURES:
        FIGURES[name](bench)


if __name__ == "__main__":
    main()
