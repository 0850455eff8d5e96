"""searchrisk move"""

from typing import Any

import click

from searchrisk._plumbing.names import printable
from searchrisk.advice import FULL_STRENGTH, best_move
from searchrisk.cli import searching
from searchrisk.cli.output import json_option, make_console, print_json
from searchrisk.cli.position_file import position_argument
from searchrisk.positions import Position
from searchrisk.positions.moves import describe_move
from searchrisk.search import Analysis

SHOWN_ALTERNATIVES = 5


@click.command("move")
@position_argument
@searching.time_option
@searching.depth_option
@searching.nodes_option
@searching.threads_option
@searching.exact_option
@click.option("--bot", default=FULL_STRENGTH, show_default=True, help="Whose move to give.")
@searching.evaluator_option
@json_option
def command(position: Position, as_json: bool, **options: Any) -> None:
    """Give the best move for the position in FILE, JSON or CSV. With no limit, it takes 1 s."""
    analysis = best_move(position, **options)
    if as_json:
        print_json({"id": None, **analysis.to_dict()})
    else:
        _show(position, analysis)


def _show(position: Position, analysis: Analysis) -> None:
    from rich.table import Table

    console = make_console()
    mover = printable(position.to_move)
    console.print(f"Best move for {mover}: {describe_move(analysis.move)}", style="bold")
    if len(analysis.plan) > 1:
        console.print("\nThe plan for this turn, if each battle ends in its likeliest way:")
        for number, move in enumerate(analysis.plan, 1):
            console.print(f"{number:>4}. {describe_move(move)}")

    chances = Table("Player", box=None)
    chances.add_column("Chance to win", justify="right")
    for player, chance in analysis.win_probability.items():
        if player not in position.lineup.neutral:
            chances.add_row(printable(player), f"{chance:.1%}")
    console.print("", chances)

    best = analysis.alternatives[0]["value"]
    others = [other for other in analysis.alternatives if other["move"] != analysis.move]
    if others:
        table = Table("Next best", box=None)
        table.add_column("Chance to win", justify="right")
        table.add_column("Cost in points", justify="right")
        for other in others[:SHOWN_ALTERNATIVES]:
            value = other["value"]
            table.add_row(
                describe_move(other["move"]), f"{value:.1%}", f"{(best - value) * 100:.1f}"
            )
        console.print("", table)
    console.print(
        f"\nDepth {analysis.depth}, {analysis.nodes:,} positions, {analysis.time:.2f} s",
        style="dim",
    )
