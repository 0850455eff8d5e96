"""What the commands share when they report: --json, and a console for people."""

import contextlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

INTERRUPTED = 130  # the exit status after Ctrl-C

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
overwrite_option = click.option("--overwrite", is_flag=True, help="Replace files that exist.")


def print_json(report: object) -> None:
    """Print one line of JSON: plain data, dataclasses or msgspec structs."""
    import msgspec.json  # each library loads only for the output that needs it

    click.echo(msgspec.json.encode(report))


def make_console(*, stderr: bool = False) -> "Console":
    """A console on which a name such as `[red]` or `:smile:` stays text, also in a table.

    A character that would steer the terminal is shown as an escape.
    """
    from rich.console import Console

    from searchrisk._plumbing.names import printable_lines

    class PlainConsole(Console):
        def render_str(self, text: str, **options: Any) -> "Text":
            return super().render_str(printable_lines(text), **options)

    return PlainConsole(stderr=stderr, markup=False, emoji=False, highlight=False)


@contextlib.contextmanager
def progress_bar(task: str = "", console: "Console | None" = None) -> Iterator[Callable[..., None]]:
    """Gives a function of (done, total, note=""). The bar shows only on a terminal."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn
    from rich.progress import TimeRemainingColumn as Remaining

    console = console or make_console(stderr=True)
    text = TextColumn("{task.description}", markup=False)
    columns = BarColumn(), MofNCompleteColumn(), Remaining(), text
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        row = bar.add_task(task, total=None)
        yield lambda done, total, note="": bar.update(
            row, completed=done, total=total, description=note or task
        )
