"""searchrisk match"""

import contextlib
import signal
import warnings
from collections.abc import Callable, Iterator
from types import FrameType
from typing import TYPE_CHECKING, Any

import click

from searchrisk._plumbing.interrupts import TERMINATIONS
from searchrisk._plumbing.names import printable
from searchrisk.arena import MatchResult, match
from searchrisk.arena.matches import USUAL_GAMES, USUAL_TIME
from searchrisk.bots.program import USUAL_TIMEOUT
from searchrisk.cli.output import INTERRUPTED, json_option, make_console, print_json, progress_bar
from searchrisk.positions.dealing import STARTS

if TYPE_CHECKING:
    from rich.table import Table


@click.command("match")
@click.argument("bots", nargs=-1, required=True, metavar="BOT BOT...")
@click.option("--games", type=int, help=f"[default: about {USUAL_GAMES}, in whole deals]")
@click.option("--map", metavar="MAP", help="A built-in map's name, or a map file.")
@click.option("--rules", default="classic", show_default=True, help="A preset, or a JSON object.")
@click.option("--teams", type=int, help="Split the bots into this many teams, as they are listed.")
@click.option(
    "--start",
    type=click.Choice(STARTS.names),
    default="place",
    show_default=True,
    help="The first phase that the bots play.",
)
@click.option("--seed", type=int, help="The same seed gives the same deals and dice.")
@click.option("--time", type=float, help=f"Seconds a decision.  [default: {USUAL_TIME}]")
@click.option("--depth", type=int, help="Decisions to look ahead.")
@click.option("--nodes", type=int, help="Nodes a decision; unlike time, it repeats exactly.")
@click.option("--turn-time", type=float, help="Seconds for a whole turn, on average.")
@click.option("--turn-nodes", type=int, help="Nodes for a whole turn, on average.")
@click.option(
    "--timeout",
    default=USUAL_TIMEOUT,
    show_default=True,
    help="Seconds after which a silent outside bot forfeits.",
)
@click.option(
    "--sprt",
    type=(float, float),
    metavar="ELO0 ELO1",
    help="Stop once the first bot is shown to be ELO1 stronger, or only ELO0.",
)
@click.option("--record", metavar="PATH", help="Write the games to a folder, or one .jsonl file.")
@click.option("--habits", is_flag=True, help="Also show how each bot played.")
@click.option("--workers", type=int, help="Games at a time.  [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
@json_option
def command(bots: tuple[str, ...], habits: bool, as_json: bool, **options: Any) -> None:
    """Play 2 to 8 bots against each other, with the seats rotated on each deal.

    \b
    A BOT is one of:
      easy, medium, hard, expert   the engine; also as in expert:nodes=2000
      fuzzy:NAME, fuzzy:FILE       a personality; fuzzy:NAME~7 is a variation
      random, threshold:0.6        simple players
      python:FILE.py:CLASS         your class; also python:MODULE:CLASS
      cmd:COMMAND                  a program that speaks the engine protocol
    """
    with (
        _signals_as_ctrl_c() as caught,
        _progress() as progress,
        warnings.catch_warnings(action="ignore", category=RuntimeWarning),  # `error` is shown below
    ):
        result = match(bots, progress=progress, **options)
        progress(result)
    if as_json:
        print_json(result.to_dict() | {"seconds": result.seconds})
    else:
        _print_report(result, habits)
    if result.error:
        raise click.ClickException(printable(result.error))
    if result.interrupted:
        raise SystemExit(128 + caught[0] if caught else INTERRUPTED)
    if result.failed:
        names = " and ".join(result.bots[bot] for bot in result.failed)
        raise click.ClickException(printable(f"{names} forfeited every game"))


@contextlib.contextmanager
def _signals_as_ctrl_c() -> Iterator[list[int]]:
    """So that a match that is told to end still reports its games. Gives the signals caught."""
    caught: list[int] = []

    def interrupt(number: int, frame: FrameType | None) -> None:
        caught.append(number)
        if len(caught) == 1:  # a closing terminal sends two, and the second would lose the report
            raise KeyboardInterrupt

    with contextlib.ExitStack() as restore:
        for ending in TERMINATIONS:
            # Under nohup, SIGHUP is ignored, and stays so.
            if signal.getsignal(ending) == signal.SIG_DFL:
                restore.callback(signal.signal, ending, signal.signal(ending, interrupt))
        yield caught


@contextlib.contextmanager
def _progress() -> Iterator[Callable[[MatchResult], None]]:
    """Reports forfeits as they happen, above a bar if there is a terminal."""
    console = make_console(stderr=True)
    reported = 0

    def update(result: MatchResult) -> None:
        nonlocal reported
        for game, bot, reason in result.faults[reported:]:
            message = f"game {game}: {result.bots[bot]} forfeits: {reason}"
            console.print(printable(message), soft_wrap=True)
        reported = len(result.faults)
        score = "wins " + " : ".join(map(str, result.wins))
        llr = f", LLR {result.sprt.llr:+.2f}" if result.sprt else ""
        advance(result.games, result.planned, score + llr)

    with progress_bar(console=console) as advance:
        yield update


def _print_report(result: MatchResult, habits: bool) -> None:
    console = make_console()
    columns = {
        "wins": [f"{wins:,}" for wins in result.wins],
        "win rate": [f"{rate:.1%}" for rate in result.win_rates],
        "95% interval": [f"{low:.1%} to {high:.1%}" for low, high in result.intervals],
        "Elo": [
            "-" if elo is None or interval is None else f"{round(elo):+} ± {interval[1] - elo:.0f}"
            for elo, interval in zip(result.ratings, result.rating_intervals, strict=True)
        ],
    }
    if result.teams:
        numbers = [str(number) for number, team in enumerate(result.teams, 1) for _ in team]
        columns = {"team": numbers} | columns
    if result.unfinished:
        columns["on points"] = [f"{count:,}" for count in result.unfinished_leads]
    if result.faults:
        columns["forfeits"] = [f"{count:,}" for count in result.forfeits]
    console.print(_table(result, columns))
    if habits:
        columns = {
            name.replace("_per_", " a ").replace("_", " ").replace(" ", "\n", 1): [
                f"{each[name]:.2f}" for each in result.habits
            ]
            for name in result.habits[0]
        }
        console.print("", _table(result, columns))
    console.print(
        f"\n{'Interrupted after ' if result.interrupted else ''}{result.games:,} "
        f"game{'s' * (result.games != 1)}, {result.unfinished:,} unfinished, "
        f"{result.mean_rounds:.1f} rounds on average, in {result.seconds:.1f} s; "
        f"seed {result.seed}",
        soft_wrap=True,
    )
    if sprt := result.sprt:
        console.print(
            f"SPRT of {sprt.elo1:+g} against {sprt.elo0:+g} Elo: {sprt.verdict} "
            f"(LLR {sprt.llr:+.2f}, bounds ±{sprt.bound:.2f})"
        )


def _table(result: MatchResult, columns: dict[str, list[str]]) -> "Table":
    from rich.table import Column, Table

    figures = (Column(title, justify="right", no_wrap=True) for title in columns)
    table = Table(Column("bot", overflow="fold"), *figures, box=None, pad_edge=False)
    for row in zip(map(printable, result.bots), *columns.values(), strict=True):
        table.add_row(*row)
    return table
