"""searchrisk scan"""

import click

from searchrisk._plumbing.names import printable
from searchrisk.cli.output import json_option, make_console, print_json
from searchrisk.pictures import Reading, scan


@click.command("scan")
@click.argument("picture")
@click.option(
    "--map", "game_map", metavar="MAP", help="A map with coordinates.  [default: classic]"
)
@click.option("--sheet", is_flag=True, help="Print a sheet to correct, and the doubts beside it.")
@json_option
def command(picture: str, game_map: str | None, sheet: bool, as_json: bool) -> None:
    """Read the board in PICTURE, a screenshot of a game."""
    if as_json and sheet:
        raise click.UsageError("a sheet is CSV, so it does not go with --json")
    reading = scan(picture, game_map)
    if as_json:
        print_json(reading.to_dict())
        return
    if sheet:
        click.echo(reading.to_sheet().encode(), nl=False)
    else:
        _show(reading)
    if reading.doubts:
        lines = ["Check these against the picture:", *map(printable, reading.doubts)]
        click.echo("\n  ".join(lines), err=sheet)


def _show(reading: Reading) -> None:
    from rich.table import Column, Table

    armies = Column("Armies", justify="right")
    markers = Table("Territory" if reading.map else "Place", "Owner", armies, "", box=None)
    for each in sorted(reading.markers, key=lambda each: each.territory or ""):
        place = printable(each.territory or f"({each.x}, {each.y})")
        count = "" if each.armies is None else str(each.armies)
        markers.add_row(place, each.owner, count, "" if each.sure else "unsure")
    counts = (Column(name, justify="right") for name in ("Territories", "Armies"))
    totals = Table("Player", *counts, box=None)
    for player in reading.colours:
        held = [each.armies or 0 for each in reading.markers if each.owner == player]
        totals.add_row(player, str(len(held)), str(sum(held)))
    console = make_console()
    console.print(markers, "", totals, "")
    if reading.map is None:
        console.print(
            "The markers do not fit the map. Give the board's own with --map, or make one from "
            "the picture in `searchrisk serve`."
        )
