"""searchrisk new"""

import click

from searchrisk.cli.output import json_option, print_json
from searchrisk.positions import Position
from searchrisk.positions.dealing import STARTS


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
@json_option
def command(
    players: int | None,
    game_map: str | None,
    rules: str,
    seed: int | None,
    start: str,
    as_json: bool,
) -> None:
    """Deal a new game, and print its position as JSON."""
    print_json(Position.new(players, game_map, rules, seed, start).to_dict())
