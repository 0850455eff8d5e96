"""The search's figures in docs/benchmarks.md: python bench/search_figures.py [FIGURE...]

The positions come from tests/search/positions.
"""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

import click

import searchrisk as sr
from searchrisk._core.players.engine import Engine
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
    """Each position is searched to the depth that takes one thread 75,000 nodes."""
    seconds = {1: 0.0, 2: 0.0}
    for position in positions("played"):
        probe = Engine().configure(load_evaluator(), nodes=75_000, replies=False)
        *_, depth, _ = probe.analyse(position.game)
        if 1 <= depth <= 12:
            for count in seconds:
                engine = Engine().configure(
                    load_evaluator(), depth=depth, threads=count, replies=False
                )
                seconds[count] += min(timed(engine, position) for _ in range(2))
    click.echo(
        f"two threads: {seconds[1] / seconds[2]:.2f} times as fast, {seconds[1]:.1f} s for one"
    )


def timed(engine: Engine, position: sr.Position) -> float:
    began = time.perf_counter()
    engine.analyse(position.game)
    return time.perf_counter() - began


def pruning() -> None:
    def search(race: sr.Position, depth: int, **switches: bool) -> tuple[float, int, int]:
        judge = load_evaluator("handset")
        engine = Engine().configure(judge, depth=depth, nodes=PLAIN_NODES, exact=True, **switches)
        *_, alternatives, reached, nodes = engine.analyse(race.game)
        return alternatives[0][1], reached, nodes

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
    figure.__name__: figure for figure in (speed, maps, threads, pruning, punctuality)
}


@click.command(help=__doc__)
@click.argument("figures", nargs=-1, type=click.Choice(list(FIGURES)))
def main(figures: tuple[str, ...]) -> None:
    for name in figures or FIGURES:
        FIGURES[name]()


if __name__ == "__main__":
    main()
