"""searchrisk rollout"""

from typing import Any

import click

from searchrisk.cli.output import json_option, make_console, print_json, progress_bar
from searchrisk.cli.position_file import position_argument
from searchrisk.cli.searching import evaluator_option, move_list_option, read_moves
from searchrisk.positions import Position
from searchrisk.positions.moves import describe_move
from searchrisk.rollouts import USUAL_GAMES, USUAL_ROUNDS, rollout

TO_95_PERCENT = 1.96


@click.command("rollout")
@position_argument
@move_list_option("--move", "moves", help="Play this move out, beside the advised one.")
@click.option("--games", default=USUAL_GAMES, show_default=True, help="For each move.")
@click.option("--rounds", default=USUAL_ROUNDS, show_default=True, help="To play in each game.")
@click.option("--seed", default=0, show_default=True, help="The same seed gives the same result.")
@click.option("--workers", type=int, help="Games at a time.  [default: one a core]")
@evaluator_option
@json_option
def command(position: Position, moves: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Compare the best few moves for the position in FILE by playing on from each."""
    from rich.table import Table

    with progress_bar() as progress:
        results = rollout(
            position,
            read_moves(position, moves) or None,
            with_advised=True,
            progress=progress,
            **options,
        )
    if as_json:
        print_json({"rollouts": results})
        return
    table = Table("Move", box=None, caption="Each ± is a 95% interval.")
    table.add_column("Chance to win", justify="right")
    table.add_column("Cost in points", justify="right")
    for each in results:
        table.add_row(
            describe_move(each.move),
            f"{each.value:.1%} ± {100 * TO_95_PERCENT * each.error:.1f}",
            f"{100 * each.cost:.1f} ± {100 * TO_95_PERCENT * each.cost_error:.1f}",
        )
    make_console().print(table)
