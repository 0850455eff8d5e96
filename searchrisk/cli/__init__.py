"""The command line. Each command is the attribute `command` of the module with its name."""

import importlib
import io
import sys
import warnings
from typing import Any

import click

from searchrisk.errors import InputError

COMMANDS = (
    "bench",
    "clone",
    "engine",
    "generate",
    "facts",
    "import",
    "map",
    "match",
    "move",
    "new",
    "odds",
    "review",
    "scan",
    "schema",
    "serve",
    "rollout",
    "tables",
    "train",
)


class BadInput(click.ClickException):
    exit_code = 2


class LazyCommands(click.Group):
    """Imports only the command that runs, which keeps start-up short."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = _show_warning
                return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on this one
        except (InputError, OSError) as error:
            raise BadInput(_printable(error)) from error
        except MemoryError:
            raise click.ClickException("there is not enough memory for this") from None


def _show_warning(message: Warning | str, *source: Any, **more: Any) -> None:
    click.echo(f"Warning: {_printable(message)}", err=True)


def _printable(message: object) -> str:
    from searchrisk._plumbing.names import printable_lines

    return printable_lines(str(message))


@click.group(cls=LazyCommands)
@click.version_option(package_name="searchrisk")
def main() -> None:
    """Best moves, battle odds and opponents for the board game Risk."""
    # Windows would write to a file or a pipe in a code page, which lacks most of the world's names.
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
