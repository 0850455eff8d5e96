"""What the commands share when they report: --json, and a console for people."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rich.console import Console

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
overwrite_option = click.option("--overwrite", is_flag=True, help="Replace files that exist.")


def print_json(report: object) -> None:
    """Print one line of JSON: plain data, dataclasses or msgspec structs."""
    import msgspec.json  # each library loads only for the output that needs it

    click.echo(msgspec.json.encode(report))


def make_console(*, stderr: bool = False) -> "Console":
    """A console on which a name such as `[red]` or `:smile:` stays text, also in a table."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)
