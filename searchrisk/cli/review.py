"""searchrisk review"""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from searchrisk._plumbing.files import refuse_existing, write_file
from searchrisk._plumbing.names import printable
from searchrisk.cli import searching
from searchrisk.cli.output import (
    json_option,
    make_console,
    overwrite_option,
    print_json,
    progress_bar,
)
from searchrisk.cli.position_file import BOARD_OPTIONS, with_options
from searchrisk.errors import InputError
from searchrisk.importers.boards import load as load_boards
from searchrisk.positions import Position
from searchrisk.records import Record
from searchrisk.reviews import Review, review, wording

if TYPE_CHECKING:
    from rich.console import Console

WIDEST_CHART = 60


@click.command("review")
@click.argument("files", metavar="GAME", nargs=-1, required=True)
@click.option("--boards", is_flag=True, help="The files are boards, before and after each turn.")
@with_options(BOARD_OPTIONS)
@click.option("--game", type=int, help="Which game, from 1, where the record holds several.")
@click.option(
    "--html", "page", metavar="FILE", help="Also write a page, with the chart and boards."
)
@click.option("--nodes", type=int, help="Positions to search a decision.  [default: by length]")
@searching.evaluator_option
@overwrite_option
@json_option
def command(
    files: tuple[str, ...],
    boards: bool,
    game: int | None,
    page: str | None,
    nodes: int | None,
    evaluator: str | None,
    overwrite: bool,
    as_json: bool,
    **fields: Any,
) -> None:
    """Grade each decision in the record GAME, and tell each player's luck from skill.

    GAME may also be a replay of RISK: Global Domination, or a Warfish history.
    """
    record = _from_boards(files, fields) if boards else _from_file(files, game, **fields)
    if page:
        for file in files:
            _check_target(Path(page), Path(file), overwrite)
    with progress_bar("Reviewing") as progress:
        result = review(record, nodes=nodes, evaluator=evaluator, progress=progress)
    if page:
        write_file(page, result.to_html(), overwrite=overwrite)
    if as_json:
        print_json(result.to_dict())
    else:
        _show(result)


def _from_file(files: Sequence[str], game: int | None, map: str | None, **fields: Any) -> Record:
    if len(files) > 1 or any(fields.values()):
        raise click.UsageError("several files, --rules, --players and --to-move go with --boards")
    return Record.load(files[0], game, map=map)


def _from_boards(files: Sequence[str], fields: dict[str, Any]) -> Record:
    loaders = [(file, functools.partial(Position.load, file)) for file in files]
    return Record.from_boards(load_boards(loaders, **fields))


def _check_target(page: Path, record: Path, overwrite: bool) -> None:
    if not page.parent.is_dir():
        raise InputError(f"html: there is no folder {page.parent}")
    if page.exists() and page.samefile(record):
        raise InputError(f"html: {page} is the record itself")
    if not overwrite:
        refuse_existing(page)


def _show(result: Review) -> None:
    from rich.table import Column, Table

    console = make_console()
    console.print(printable(wording.headline(result)), style="bold")
    _show_chances(console, result)

    figures = (Column(title.replace(" ", "\n"), justify="right") for title in wording.TITLES)
    table = Table(Column("Player", overflow="fold"), *figures, box=None, padding=(0, 1, 0, 0))
    for player, bot, row in wording.rows(result):
        table.add_row(printable(f"{player} ({bot})" if bot else player), *row)
    console.print("", table)
    console.print(wording.KEY, style="dim")

    console.print("\nThe costliest decisions" if result.worst else f"\n{wording.FAULTLESS}")
    for number, decision in enumerate(result.worst, 1):
        fault = wording.describe_fault(decision)
        console.print(f"{number:>2}. {printable(fault.player)}, {fault.summary}", style="bold")
        for title, move, turn in (
            ("Played", fault.played, fault.turn),
            ("Better", fault.better, fault.sequel),
        ):
            console.print(f"    {title}: {move}", soft_wrap=True)
            console.print(f"            {printable(turn)}", style="dim", soft_wrap=True)


def _show_chances(console: "Console", result: Review) -> None:
    from rich.table import Column, Table

    levels = " .:-=+*#@" if console.options.ascii_only else " ▁▂▃▄▅▆▇█"
    width = max(min(WIDEST_CHART, console.width - 20), 2)
    steps = [len(result.decisions) * column // (width - 1) for column in range(width)]
    line = Column("Chance of winning, from the first move to the last", no_wrap=True)
    table = Table(Column(overflow="fold"), line, box=None, padding=(0, 1, 0, 0))
    for player, chances in result.chances.items():
        heights = (round(chances[step] * (len(levels) - 1) + 0.45) for step in steps)
        table.add_row(printable(player), "".join(levels[height] for height in heights))
    console.print("", table)
