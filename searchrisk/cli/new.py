"""searchrisk new"""

from typing import Any

import click

from searchrisk.cli.output import json_option, print_json
from searchrisk.cli.position_file import LINEUP_OPTIONS, with_options
from searchrisk.positions import Position
from searchrisk.positions.dealing import STARTS
from searchrisk.positions.sheet import write_sheet


@click.command("new")
@click.option("--players", type=int, help="From 2 to 8.  [default: 4, or 2 with a neutral]")
@click.option("--map", "game_map", metavar="MAP", help="A built-in map's name, or a map file.")
@click.option("--rules", default="classic", show_default=True, help="A preset, or a JSON object.")
@click.option("--seed", type=int, help="The same seed gives the same deal.")
@click.option(
    "--start",
    type=click.Choice(STARTS.names),
    default="place",
    show_default=True,
    help="The first phase that is left to the players.",
)
@with_options(LINEUP_OPTIONS)
@click.option("--seen-by", metavar="PLAYER", help="Print only what that player sees.")
@click.option("--sheet", "--csv", is_flag=True, help="Print the deal as a CSV sheet.")
@click.option("--blank", is_flag=True, help="Print a CSV sheet to fill in from a real board.")
@json_option
def command(
    players: int | None,
    game_map: str | None,
    rules: str,
    seed: int | None,
    start: str,
    seen_by: str | None,
    sheet: bool,
    blank: bool,
    as_json: bool,
    **lineup: Any,
) -> None:
    """Deal a new game, and print its position as JSON, or a sheet to fill in."""
    if as_json and (sheet or blank):
        raise click.UsageError("a sheet is CSV, so it does not go with --json")
    position = Position.new(players, game_map, rules, seed, start, **lineup)
    if seen_by is not None:
        position = position.seen_by(seen_by)
    if blank:
        has_capitals = position.rules.goal_kind == "capitals"
        text = write_sheet(position.map, {"capitals": {}} if has_capitals else {})
        click.echo(text.encode(), nl=False)
    elif sheet:
        click.echo(position.to_sheet().encode(), nl=False)
    else:
        print_json(position.to_dict())
