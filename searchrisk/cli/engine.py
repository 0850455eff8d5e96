"""searchrisk engine"""

import sys
from collections.abc import Iterable

import click

from searchrisk._plumbing.names import Names, quote
from searchrisk.cli.searching import evaluator_option
from searchrisk.errors import InputError
from searchrisk.evaluation import HANDSET, Weights
from searchrisk.protocol import Players, serve


@click.command("engine")
@evaluator_option
@click.option(
    "--bot",
    "bots",
    multiple=True,
    metavar="NAME=SPEC",
    help="Let requests ask this bot by NAME, as in ogre=fuzzy:ogre.fuzzy. It may be repeated.",
)
def command(evaluator: str | None, bots: tuple[str, ...]) -> None:
    """Answer JSON requests, one a line, on standard input and output."""
    loaded = evaluator if evaluator in (None, HANDSET) else Weights.load(str(evaluator))
    with Players(loaded, _by_name(bots)) as players:
        serve(sys.stdin.buffer, sys.stdout.buffer, players)


def _by_name(options: Iterable[str]) -> dict[str, str]:
    bots: dict[str, str] = {}
    for option in options:
        name, _, spec = (part.strip() for part in option.partition("="))
        if not (name and spec) or ":" in name:  # expert:nodes=9 is a bot that lacks its name
            raise InputError(f"--bot: expected NAME=SPEC, got {quote(option)}")
        if Names("bot", list(bots)).matches(name):
            raise InputError(f"--bot: {quote(name)} is given twice")
        bots[name] = spec
    return bots
