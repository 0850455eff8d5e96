"""searchrisk tables: write or check the published win tables."""

from pathlib import Path

import click

from searchrisk.battles.table_files import DEFAULT_SIZE, TOLERANCE, check_tables, write_tables
from searchrisk.cli.output import json_option, overwrite_option, print_json


@click.command()
@click.option("--size", type=int, help=f"The most armies a side.  [default: {DEFAULT_SIZE}]")
@click.option(
    "--out",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default="tables",
    show_default=True,
    help="The folder of the tables.",
)
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if the files are wrong.")
@overwrite_option
@json_option
def command(size: int | None, folder: Path, check: bool, overwrite: bool, as_json: bool) -> None:
    """Write the win tables as CSV, .npy and Prolog facts.

    Earlier tables in the folder are replaced. Any other file in the way needs --overwrite.
    """
    if check:
        report_check(folder, check_tables(folder, size), as_json)
        return
    paths = write_tables(folder, DEFAULT_SIZE if size is None else size, overwrite=overwrite)
    if as_json:
        print_json({"files": [click.format_filename(path) for path in paths]})
    else:
        click.echo("\n".join(f"Wrote {click.format_filename(path)}" for path in paths))


def report_check(folder: Path, faults: list[str], as_json: bool) -> None:
    if as_json:
        print_json({"ok": not faults, "faults": faults})
    elif faults:
        click.echo("\n".join(faults), err=True)
    else:
        click.echo(f"The tables in {click.format_filename(folder)} are right to {TOLERANCE}.")
    if faults:
        raise SystemExit(1)
