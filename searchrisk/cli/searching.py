"""The options of the commands that search."""

import functools
from collections.abc import Iterable

import click

from searchrisk.positions import Move, Position
from searchrisk.search.typed_moves import parse_move

evaluator_option = click.option(
    "--evaluator",
    metavar="FILE",
    help="A weights file from `searchrisk train`, or 'handset'.  [default: the shipped network]",
)
time_option = click.option("--time", type=float, help="Seconds to search.")
depth_option = click.option("--depth", type=int, help="Decisions to look ahead.")
nodes_option = click.option("--nodes", type=int, help="Positions to search.")
threads_option = click.option("--threads", default=1, show_default=True, help="Threads to use.")
exact_option = click.option(
    "--exact", is_flag=True, help="Search every move and every ending of a battle."
)
move_list_option = functools.partial(click.option, multiple=True, metavar="MOVE")


def read_moves(position: Position, texts: Iterable[str]) -> list[Move]:
    return [parse_move(position, text) for text in texts]
