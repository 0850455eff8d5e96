"""searchrisk move"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from searchrisk._plumbing.names import printable
from searchrisk.advice import FULL_STRENGTH, best_move
from searchrisk.cli import searching
from searchrisk.cli.output import json_option, make_console, print_json
from searchrisk.cli.position_file import position_argument
from searchrisk.positions import Move, Position
from searchrisk.positions.moves import describe_move
from searchrisk.search import Analysis
from searchrisk.search.answers import Alternative, Turn
from searchrisk.search.wording import EXPECTED, rough_percent

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

SHOWN_ALTERNATIVES = 5


@click.command("move")
@position_argument
@searching.time_option
@searching.depth_option
@searching.nodes_option
@searching.threads_option
@searching.exact_option
@click.option("--bot", default=FULL_STRENGTH, show_default=True, help="Whose move to give.")
@searching.move_list_option(
    "--compare", help="Judge this move too, as in 'attack Peru from Brazil'. May be repeated."
)
@searching.evaluator_option
@json_option
def command(position: Position, compare: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Give the best move for the position in FILE: JSON, a sheet or a screenshot.

    With no limit, it takes 1 s.
    """
    compared = searching.read_moves(position, compare)
    analysis = best_move(position, compare=compared, **options)
    if as_json:
        print_json({"id": None, **analysis.to_dict()})
    else:
        _show(position, analysis, compared)


def _show(position: Position, analysis: Analysis, compared: list[Move]) -> None:
    console = make_console()
    mover = printable(position.to_move)
    console.print(f"Best move for {mover}: {describe_move(analysis.move)}", style="bold")
    if analysis.turns:
        console.print(printable(analysis.turns[0]["summary"]))
        _show_plan(console, analysis.turns[0])
    if analysis.threats:
        console.print("\nBefore the next turn:")
        for threat in analysis.threats:
            console.print(f"  {printable(threat['summary'])}")
    for truce in analysis.truces:
        console.print(f"\n{printable(truce['summary'])}")
    _show_chances(console, position, analysis)

    best = analysis.alternatives[0]["value"]
    turns = [(turn["summary"], turn) for turn in analysis.turns[1:]]
    moves = [each for each in analysis.alternatives if each["move"] != analysis.move]
    asked = [each for each in analysis.alternatives if each["move"] in compared]
    _show_choices(console, "Other turns", turns, best)
    for title, listed in (("Next best", moves[:SHOWN_ALTERNATIVES]), ("Compared", asked)):
        _show_choices(
            console, title, [(describe_move(each["move"]), each) for each in listed], best
        )
    console.print(
        f"\nEach ± is a 95% margin. Depth {analysis.depth}, {analysis.nodes:,} positions, "
        f"{analysis.time:.2f} s" + ", too little to look past the turn" * analysis.cut_short,
        style="dim",
    )


def _show_chances(console: "Console", position: Position, analysis: Analysis) -> None:
    chances = _table("Player")
    for player, chance in analysis.win_probability.items():
        if player not in position.lineup.neutral:
            own = player == position.to_move
            chances.add_row(printable(player), _figure(chance, analysis.margin if own else 0))
    for team in position.teams:
        chance = sum(analysis.win_probability[player] for player in team)
        chances.add_row(printable(" + ".join(team)), _figure(chance, 0))
    console.print("", chances)


def _show_plan(console: "Console", turn: Turn) -> None:
    if len(turn["plan"]) > 1:
        console.print("\nThe plan for this turn, if each battle goes as is likeliest:")
        for number, (move, chance) in enumerate(zip(turn["plan"], turn["odds"], strict=True), 1):
            odds = ""
            if chance is not None:
                odds = f" ({rough_percent(chance)}{', expected to fail' * (chance < EXPECTED)})"
            console.print(f"{number:>4}. {describe_move(move)}{odds}")


def _show_choices(
    console: "Console", title: str, choices: Sequence[tuple[str, Turn | Alternative]], best: float
) -> None:
    if choices:
        table = _table(title, "Cost in points")
        for text, choice in choices:
            cost = f"{(best - choice['value']) * 100:.1f}"
            table.add_row(printable(text), _figure(choice["value"], choice["margin"]), cost)
        console.print("", table)


def _table(title: str, *more: str) -> "Table":
    from rich.table import Column, Table

    figures = (Column(name, justify="right", no_wrap=True) for name in ("Chance to win", *more))
    return Table(title, *figures, box=None)


def _figure(chance: float, margin: float) -> str:
    return f"{chance:.1%}" + f" ± {100 * margin:.1f}" * (margin > 0)
