"""searchrisk facts"""

import click

from searchrisk.positions import Position
from searchrisk.prolog import to_prolog


@click.command("facts")
@click.argument("file")
def command(file: str) -> None:
    """Print a position as Prolog facts."""
    click.echo(to_prolog(Position.load(file)).encode(), nl=False)
