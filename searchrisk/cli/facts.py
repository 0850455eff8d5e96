"""searchrisk facts"""

import click

from searchrisk.cli.position_file import position_argument
from searchrisk.positions import Position
from searchrisk.prolog import to_prolog


@click.command("facts")
@position_argument
def command(position: Position) -> None:
    """Print a position as Prolog facts."""
    click.echo(to_prolog(position).encode(), nl=False)
