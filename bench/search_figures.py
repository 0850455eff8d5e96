"""The search's figures in docs/benchmarks.md: python bench/search_figures.py [FIGURE...]

The positions come from tests/search/positions.
"""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

import click

import searchrisk as sr
from searchrisk._core.advice.exact_advice import ExactAdviser
from searchrisk._core.players.engine import Engine
from searchrisk._core.players.playout import Playout, Seats
from searchrisk.benchmark import game_positions, measure, read_positions
from searchrisk.evaluation import load_evaluator
from searchrisk.maps.synthetic import random_map
from searchrisk.search import Limits

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
TACTICS = Path(__file__).resolve().parents[1] / "tests" / "search" / "positions"
PLAIN_NODES = 30_000_000  # what plain search may take for a depth to count as finished


def positions(name: str) -> list[sr.Position]:
    return list(read_positions(TACTICS / f"{name}.jsonl"))


def best_rate(sample: list[sr.Position], nodes: int, evaluator: str | None = None) -> float:
    runs = (measure(sample, Limits(nodes=nodes), evaluator=evaluator) for _ in range(3))
    return max(run.nodes_per_second for run in runs) / 1e6


def speed() -> None:
    played = positions("played")
    for evaluator in ("handset", None):
        for nodes in (4000, 30_000):
            rate = best_rate(played, nodes, evaluator)
            click.echo(f"{evaluator or 'network'}, {nodes} nodes a position: {rate:.2f} M/s")


def maps() -> None:
    large = DATA / "maps" / "conquest-asia-1200.map"
    boards = [random_map(10, 901), "classic", large if large.exists() else random_map(255, 901)]
    for board in map(sr.load_map, [*boards, random_map(1000, 901)]):
        rate = best_rate(list(game_positions(board)), 10_000)
        click.echo(f"{len(board.territories)} territories: {rate:.2f} M/s")


def threads() -> None:
    """The usual second's worth of nodes, on each fourth position."""
    sample = positions("played")[::4]
    one, two = (measure(sample, Limits(nodes=600_000, threads=count)) for count in (1, 2))
    click.echo(f"two threads: {two.nodes_per_second / one.nodes_per_second:.2f} times as fast")


def self_play() -> None:
    for nodes in (110, 250):
        seats = Seats([Engine().configure(load_evaluator(), turn_nodes=nodes)] * 4)
        began = time.process_time()
        for seed in range(200):
            Playout(sr.Position.new(4, seed=seed).game, seats, seed).run()
        click.echo(f"turn_nodes={nodes}: {200 / (time.process_time() - began):.1f} games a second")


def pruning() -> None:
    def search(race: sr.Position, depth: int, **switches: bool) -> tuple[float, int, int]:
        adviser = ExactAdviser().configure(load_evaluator("handset"), **switches)
        found = adviser.analyse(race.game, depth=depth, nodes=PLAIN_NODES)
        return found["turns"][0]["figures"][0], found["depth"], found["nodes"]

    totals = dict.fromkeys(("plain", "pruning", "table", "both"), 0)
    for race in positions("races"):
        depth = search(race, 20, prunes=False, transposes=False)[1]
        value, _, nodes = search(race, depth, prunes=False, transposes=False)
        # Plain search has no use for the shallower iterations.
        totals["plain"] += nodes - search(race, depth - 1, prunes=False, transposes=False)[2]
        for name in ("pruning", "table", "both"):
            found, _, nodes = search(
                race, depth, prunes=name != "table", transposes=name != "pruning"
            )
            if abs(found - value) > 1e-9:
                raise click.ClickException(f"{name} changed a value from {value} to {found}")
            totals[name] += nodes
        click.echo(f"depth {depth}: {totals}")
    click.echo(", ".join(f"{name} {totals['plain'] / n:.1f}x" for name, n in totals.items()))


def punctuality() -> None:
    sample = positions("played") + list(game_positions(random_map(255, 902)))
    for limit in (0.002, 0.01, 0.05):
        times = []
        for position in sample * max(1, int(0.01 / limit)):
            began = time.perf_counter()
            sr.best_move(position, time=limit)
            times.append(time.perf_counter() - began)
        in_time = statistics.fmean(each <= 1.1 * limit + 0.001 for each in times)
        click.echo(
            f"{limit} s: {in_time:.1%} of {len(times)} in time, the worst {max(times):.4f} s"
        )


FIGURES: dict[str, Callable[[], None]] = {
    figure.__name__: figure for figure in (speed, maps, threads, self_play, pruning, punctuality)
}


@click.command(help=__doc__)
@click.argument("figures", nargs=-1, type=click.Choice(list(FIGURES)))
def main(figures: tuple[str, ...]) -> None:
    for name in figures or FIGURES:
        FIGURES[name]()


if __name__ == "__main__":
    main()
