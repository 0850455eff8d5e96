"""searchrisk train"""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from searchrisk.arena.statistics import wilson_interval
from searchrisk.cli.output import INTERRUPTED, json_option, make_console, print_json, progress_bar
from searchrisk.learning import CurvePoint, Progress, train
from searchrisk.learning.model import USUAL_WIDTHS
from searchrisk.learning.training import USUAL_MINUTES, USUAL_NODES, WEIGHTS_FILE

BAR_WIDTH = 14


@click.command("train")
@click.option(
    "--out",
    "folder",
    default="training",
    show_default=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The run's folder. A run that is already there is resumed.",
)
@click.option("--games", type=int, help="Games to learn from, in the whole run.")
@click.option("--minutes", type=float, help=f"Time for the whole run.  [default: {USUAL_MINUTES}]")
@click.option(
    "--weights",
    metavar="FILE",
    help="Start from these.  [default: from nothing; to adapt, the shipped network]",
)
@click.option("--rival", "rivals", multiple=True, metavar="FILE", help="Weights to meet as well.")
@click.option("--opponent", "opponents", multiple=True, metavar="BOT", help="Adapt to this bot.")
@click.option("--self-play", is_flag=True, help="Specialise in one table of engines.")
@click.option("--players", type=int, help="How many sit at the table, with either of those.")
@click.option("--map", metavar="MAP", help="The map of that table.")
@click.option("--rules", help="Its rules.")
@click.option("--games-from", metavar="RECORDS", help="Adapt to the games in a file or folder.")
@click.option("--seed", default=0, show_default=True)
@click.option("--nodes", default=USUAL_NODES, show_default=True, help="To plan a training turn.")
@click.option(
    "--widths",
    type=(int, int),
    help=f"Of the two layers.  [default: those of the first weights, or {USUAL_WIDTHS}]",
)
@click.option("--workers", type=int, help="Games at a time.  [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
@json_option
def command(folder: Path, as_json: bool, **options: Any) -> None:
    """Train a network, or adapt one to the opponents that you face."""
    with _watch(quiet=as_json) as watch:
        result = train(folder, progress=watch, **options)
    weights = str(folder / WEIGHTS_FILE)
    if as_json:
        fields = ("games", "seconds", "curve", "interrupted")
        print_json({"weights": weights} | {field: getattr(result, field) for field in fields})
    else:
        ending = "Give the same command to go on." if result.interrupted else "The run is complete."
        click.echo(f"{result.games:,} games. {ending}\nPlay with it: --evaluator {weights}")
    if result.interrupted:
        raise SystemExit(INTERRUPTED)


@contextlib.contextmanager
def _watch(quiet: bool) -> Iterator[Callable[[Progress], None]]:
    """Draws the learning curve a line at a time, above a progress bar."""
    console = make_console(stderr=True)
    drawn = 0

    def update(progress: Progress) -> None:
        nonlocal drawn
        if progress.curve and not drawn and not quiet:
            console.print(
                f"{'games':>9}  loss  {'duels won, untrained rival':31}won, five strangers"
            )
        for point in [] if quiet else progress.curve[drawn:]:
            console.print(_curve_line(point))
        drawn = len(progress.curve)
        advance(
            int(100 * progress.done), 100, f"{progress.games:,} games, loss {progress.loss:.3f}"
        )

    with progress_bar(console=console) as advance:
        yield update


def _curve_line(point: CurvePoint) -> str:
    bars = "".join(
        f"  {share:>4.0%} {_interval(share, point.trial_games):8} "
        + ("█" * round(share * BAR_WIDTH)).ljust(BAR_WIDTH + 1, "·")
        for share in (point.against_untrained, point.against_strangers)
    )
    return f"{point.games:>9,}  {point.loss:.2f}{bars}"


def _interval(share: float, games: int) -> str:
    if not games:
        return ""
    low, high = wilson_interval(round(share * games), games)
    return f"({100 * low:.0f}-{100 * high:.0f})"
