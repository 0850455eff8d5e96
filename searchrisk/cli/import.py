"""searchrisk import"""

import warnings

import click

from searchrisk.errors import InputError
from searchrisk.records import Record


@click.command("import")
@click.argument("file")
@click.option("--map", "game_map", metavar="MAP", help="The map's file, where it is not built in.")
def command(file: str, game_map: str | None) -> None:
    """Write a replay of RISK: Global Domination, or a Warfish history, as a record."""
    with warnings.catch_warnings(action="ignore"):
        record = Record.load(file, map=game_map)
    click.echo(record.to_bytes(), nl=False)
    if record.fault:
        raise InputError(f"{record.fault}. The record holds what came before").at(file)
