"""searchrisk bench"""

from typing import Any

import click

from searchrisk.benchmark import game_positions, measure, read_positions
from searchrisk.cli import searching
from searchrisk.cli.output import json_option, print_json
from searchrisk.search import Limits

USUAL_NODES = 30_000


@click.command("bench")
@click.option("--positions", "file", metavar="FILE", help="JSON Lines, a position on each.")
@click.option("--map", metavar="MAP", help="For the built-in positions.  [default: classic]")
@searching.time_option
@searching.depth_option
@searching.nodes_option
@searching.threads_option
@searching.exact_option
@searching.evaluator_option
@json_option
def command(
    file: str | None,
    map: str | None,
    exact: bool,
    evaluator: str | None,
    as_json: bool,
    **limits: Any,
) -> None:
    """Measure the search's speed. With no limit, it searches 30,000 nodes a position.

    With one thread and no time limit, the count of nodes is the same on every run.
    """
    if all(limits[name] is None for name in ("time", "depth", "nodes")):
        limits["nodes"] = USUAL_NODES
    positions = game_positions(map) if file is None else read_positions(file)
    speed = measure(positions, Limits(**limits), exact=exact, evaluator=evaluator)
    if as_json:
        print_json(speed._asdict() | {"nodes_per_second": speed.nodes_per_second})
    else:
        click.echo(
            f"{speed.positions} positions, {speed.nodes:,} nodes, {speed.seconds:.2f} s: "
            f"{speed.nodes_per_second:,.0f} nodes a second"
        )
