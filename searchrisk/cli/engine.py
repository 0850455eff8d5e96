"""searchrisk engine"""

import sys

import click

from searchrisk.cli.searching import evaluator_option
from searchrisk.evaluation import HANDSET, Weights
from searchrisk.protocol import serve


@click.command("engine")
@evaluator_option
def command(evaluator: str | None) -> None:
    """Answer JSON requests, one a line, on standard input and output."""
    loaded = evaluator if evaluator in (None, HANDSET) else Weights.load(str(evaluator))
    serve(sys.stdin.buffer, sys.stdout.buffer, loaded)
