"""`searchrisk map`: summarises a map, names its oddities and converts or draws it."""

import json
from pathlib import Path
from typing import Any

import click

from searchrisk._plumbing.files import refuse_existing, write_file
from searchrisk.cli.output import json_option, make_console, overwrite_option, print_json
from searchrisk.maps.loading import open_map
from searchrisk.maps.mapfile import MapFile
from searchrisk.maps.model import Map
from searchrisk.maps.oddities import find_oddities
from searchrisk.positions import Position

PLACES_SHOWN = 6


@click.command("map")
@click.argument("file")
@click.option("--convert", is_flag=True, help="Print the map itself as JSON, not a summary.")
@click.option("--out", type=Path, metavar="FILE", help="Write the map to this file as JSON.")
@click.option("--svg", type=Path, metavar="FILE", help="Draw the map, or position, in this file.")
@click.option("--position", "is_position", is_flag=True, help="FILE is a position: take its map.")
@overwrite_option
@json_option
def command(
    file: str,
    convert: bool,
    out: Path | None,
    svg: Path | None,
    is_position: bool,
    overwrite: bool,
    as_json: bool,
) -> None:
    """Summarise a map and name its oddities, convert it to JSON, or draw it.

    FILE is a Domination or Conquest .map file, a Lux or JSON map, or classic or risiko.
    """
    position = Position.load(file) if is_position else None
    opened = open_map(position.map if position else file)
    if out and svg and not overwrite:
        refuse_existing(svg)
    if out:
        write_file(out, readable_json(opened.map), overwrite=overwrite)
    if svg:
        from searchrisk.drawing import map_svg  # its libraries take longer than all the rest

        write_file(svg, position.to_svg() if position else map_svg(opened.map), overwrite=overwrite)
    if convert:
        click.echo(readable_json(opened.map).encode(), nl=False)
    elif as_json:
        print_json(_summary(opened))
    else:
        _show(_summary(opened))


def _summary(opened: MapFile) -> dict[str, Any]:
    board = opened.map
    return {
        "territories": len(board.territories),
        "continents": len(board.continents),
        "borders": sum(map(len, board.borders)),
        "format": opened.format,
        "coordinates": board.coordinates is not None,
        "continent_details": [
            {
                "name": continent.name,
                "bonus": continent.bonus,
                "territories": len(continent.territories),
                "to_guard": _to_guard(board, set(continent.territories)),
            }
            for continent in board.continents
        ],
        "oddities": [oddity._asdict() for oddity in (*find_oddities(board), *opened.oddities)],
    }


def _to_guard(board: Map, members: set[int]) -> int:
    """How many of `members` can be attacked from outside."""
    outside = (targets for source, targets in enumerate(board.borders) if source not in members)
    return len(members & set().union(*outside))


def _show(summary: dict[str, Any]) -> None:
    from rich.table import Column, Table

    console = make_console()
    plural = "" if summary["continents"] == 1 else "s"
    console.print(
        f"{summary['territories']} territories, {summary['continents']} continent{plural}, "
        f"{summary['borders']} borders counting each direction\n"
        f"Format: {summary['format']}, with{'' if summary['coordinates'] else 'out'} coordinates\n"
    )
    numbers = (Column(title, justify="right") for title in ("bonus", "territories", "to guard"))
    table = Table("continent", *numbers, box=None, pad_edge=False)
    for continent in summary["continent_details"]:
        table.add_row(*map(str, continent.values()))
    console.print(table)
    console.print("\nOddities:" if summary["oddities"] else "\nNo oddities.")
    for oddity in summary["oddities"]:
        places = oddity["places"]
        shown = ", ".join(places[:PLACES_SHOWN]) + (", ..." if len(places) > PLACES_SHOWN else "")
        console.print(f"  {oddity['kind']} ({len(places)}): {shown}", soft_wrap=True)


def readable_json(board: Map) -> str:
    """The inline form, with a line for each continent or territory."""
    parts = []
    for part, members in board.to_dict().items():
        lines = (json.dumps(dict([member]), ensure_ascii=False)[1:-1] for member in members.items())
        parts.append(f'  "{part}": {{\n    ' + ",\n    ".join(lines) + "\n  }")
    return "{\n" + ",\n".join(parts) + "\n}\n"
