"""searchrisk generate map, searchrisk generate puzzle"""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from searchrisk._plumbing.files import refuse_existing, write_file
from searchrisk.cli.map import readable_json
from searchrisk.cli.output import json_option, make_console, overwrite_option, print_json
from searchrisk.generate import Balance, Puzzle, generate_map, generate_puzzle, measure_balance
from searchrisk.generate.balance import MOST_GAMES, USUAL_GAMES, USUAL_PLAYERS, Share
from searchrisk.generate.composing import ANY_THEME, LEVELS, MOST_CONQUESTS, USUAL
from searchrisk.generate.order import Limit
from searchrisk.generate.proof import Aim
from searchrisk.generate.sketching import THEMES
from searchrisk.maps import Map
from searchrisk.positions.moves import describe_move

seed_option = click.option("--seed", type=int, help="The same seed gives the same result.")
out_option = click.option("--out", type=Path, metavar="FILE", help="Write it to this file too.")


def _limit(text: str) -> Limit:
    found = re.fullmatch(r"\s*(?:(\d{1,9})|(\d{1,9})?\s*(?:-|\u2013|\.\.)\s*(\d{1,9})?)\s*", text)
    if not found:
        raise ValueError("expected a number or a range, such as 3, 2-5, 2- or -5")
    exact, least, most = (None if part is None else int(part) for part in found.groups())
    return (least, most) if exact is None else exact


def _limit_option(name: str, help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(name, type=_limit, metavar="MIN-MAX", help=help)


@click.group("generate")
def command() -> None:
    """Make a map or a puzzle to order. Needs the extra `generate`."""


@command.command("map")
@click.option("--territories", default=42, show_default=True, help="From 6 to 1,024.")
@click.option("--continents", type=int, help="[default: 6 for 42 territories]")
@_limit_option("--size", "Territories in each continent.")
@_limit_option("--borders", "Borders of each territory.  [default: 2-6]")
@_limit_option("--gateways", "Territories through which each continent can be entered.")
@_limit_option("--chokepoints", "Territories without which the map would fall apart.")
@seed_option
@click.option(
    "--games",
    type=click.IntRange(0, MOST_GAMES),
    help=f"Playouts for the balance report; 0 for none.  [default: up to {USUAL_GAMES}]",
)
@click.option(
    "--players",
    type=click.IntRange(2, 8),
    default=USUAL_PLAYERS,
    show_default=True,
    help="Players in the playouts.",
)
@out_option
@overwrite_option
@json_option
def map_command(
    seed: int | None,
    games: int | None,
    players: int,
    out: Path | None,
    overwrite: bool,
    as_json: bool,
    **order: Any,
) -> None:
    """Print a new map as JSON, and report its balance on standard error.

    With --json the report is the map's field `balance`. Each limit is a number or a range.
    """
    if out and not overwrite:
        refuse_existing(out)
    board = generate_map(seed=seed, **order)
    if out:
        write_file(out, readable_json(board), overwrite=overwrite)
    balance = None if games == 0 else measure_balance(board, games, players=players, seed=seed)
    if as_json:
        print_json(board.to_dict() | ({"balance": balance} if balance else {}))
        return
    click.echo(readable_json(board), nl=False)
    if balance:
        _show_balance(board, balance)


@command.command("puzzle")
@click.option("--map", "game_map", default="classic", help="A built-in map's name, or a map file.")
@click.option(
    "--theme", default="chain", show_default=True, help=f"{', '.join(THEMES)} or {ANY_THEME}."
)
@click.option("--level", help=f"{', '.join(LEVELS)}.  [default: as few armies as will do]")
@click.option(
    "--conquests", type=int, help=f"Territories to take, from 2 to 5.  [default: {USUAL.conquests}]"
)
@click.option(
    "--margin",
    type=float,
    help="The answer's least lead over any other move, as a chance from 0.01 to 0.3.  "
    f"[default: {USUAL.margin}]",
)
@seed_option
@click.option("--answer", is_flag=True, help="Show the answer and explain it.")
@out_option
@overwrite_option
@json_option
def puzzle_command(
    game_map: str, answer: bool, out: Path | None, overwrite: bool, as_json: bool, **order: Any
) -> None:
    """Make a position in which one move is provably best, and not the one that looks it."""
    if out and not overwrite:
        refuse_existing(out)
    puzzle = generate_puzzle(game_map, **order)
    if out:
        puzzle.save(out, overwrite=overwrite)
    if as_json:
        print_json(puzzle.to_dict())
        return
    _show_puzzle(puzzle)
    if answer:
        _show_answer(puzzle)


def _show_balance(board: Map, balance: Balance) -> None:
    from rich.table import Column, Table

    console = make_console(stderr=True)
    console.print(
        f"{balance.games:,} games among {len(balance.seats)} equal players: "
        f"{balance.unfinished:,} unfinished, {balance.mean_rounds:.1f} rounds on average, "
        f"and a fair share of wins is {1 / len(balance.seats):.0%}"
    )
    seats = Table("Seat", Column("Wins (95% interval)", justify="right"), box=None)
    for number, share in enumerate(balance.seats, 1):
        seats.add_row(str(number), _rate(share))
    titles = ("Territories", "Bonus", "Games held", "First holder wins")
    continents = Table("Continent", *(Column(title, justify="right") for title in titles), box=None)
    for each in board.continents:
        share = balance.continents[each.name]
        counts = (len(each.territories), each.bonus, share.games)
        continents.add_row(each.name, *map(str, counts), _rate(share))
    console.print("", seats, "", continents)


def _rate(share: Share) -> str:
    low, high = share.interval
    return f"{share.wins / share.games:.0%} ({low:.0%} to {high:.0%})" if share.games else "-"


def _show_puzzle(puzzle: Puzzle) -> None:
    """Lists the part of the board that the turn can reach."""
    from rich.table import Column, Table

    position = puzzle.position
    board, owners, armies = position.map, position.game.owners, position.game.armies
    enemies = [[t for t in near if owners[t] != position.game.mover] for near in board.borders]
    starts = [first.move.get("from", first.move.get("territory")) for first in puzzle.first_moves]
    listed = [t for t, name in enumerate(board.territories) if name in starts and enemies[t]]
    for _ in range(MOST_CONQUESTS if puzzle.targets else Aim.of_game(position).needed(position)):
        listed = list(dict.fromkeys(listed + [t for source in listed for t in enemies[source]]))
    table = Table("Territory", "Owner", Column("Armies", justify="right"), "Leads to", box=None)
    for t in listed:
        onward = ", ".join(board.territories[other] for other in enemies[t] if other in listed)
        table.add_row(board.territories[t], position.players[owners[t]], str(armies[t]), onward)
    make_console().print(puzzle.goal, "", table, sep="\n")


def _show_answer(puzzle: Puzzle) -> None:
    from rich.table import Column, Table

    titles = ("Wins the battle", "Reaches the goal")
    table = Table("First move", *(Column(title, justify="right") for title in titles), box=None)
    for first in puzzle.first_moves:
        odds = "" if first.odds is None else f"{first.odds:.1%}"
        table.add_row(describe_move(first.move), odds, f"{first.value:.1%}")
    make_console().print("", puzzle.explanation, "", table, sep="\n")
