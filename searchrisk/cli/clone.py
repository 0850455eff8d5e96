"""searchrisk clone"""

import itertools

import click

from searchrisk._plumbing.files import refuse_existing, write_file
from searchrisk._plumbing.names import quote
from searchrisk.anfis import Clone, clone
from searchrisk.cli.output import json_option, overwrite_option, print_json
from searchrisk.records import load_records


@click.command("clone")
@click.argument("records", nargs=-1, required=True)
@click.option("--player", required=True, help="A player's name, or a bot's, in the records.")
@click.option("--out", required=True, metavar="FILE", help="The personality file to write.")
@overwrite_option
@json_option
def command(
    records: tuple[str, ...], player: str, out: str, overwrite: bool, as_json: bool
) -> None:
    """Fit a personality to one player's attacks in recorded games (files or folders)."""
    if not overwrite:
        refuse_existing(out)
    result = clone(itertools.chain.from_iterable(map(load_records, records)), player)
    summary = f"Fitted to {result.decisions:,} decisions of {quote(player)}"
    write_file(out, f"# {summary}.\n{result.personality.to_text()}", overwrite=overwrite)
    if as_json:
        counts = {"games": result.games, "decisions": result.decisions}
        print_json({"out": click.format_filename(out), **counts, "held_out": result.held_out})
    else:
        click.echo(f"{summary}. It plays as fuzzy:{click.format_filename(out)}")
        click.echo(_describe_test(result))


def _describe_test(result: Clone) -> str:
    if not (test := result.held_out):
        return "There were too few games to keep any for a test."
    return (
        f"In {test.decisions:,} decisions from games kept out of the fit, it agrees on attack or "
        f"stop in {test.clone:.1%}\n(unfitted rules {test.unfitted:.1%}, best constant guess "
        f"{test.constant:.1%}), and picks the same attack in {test.same_attack:.1%}."
    )
