"""Bots that users write in Python."""

import importlib
import importlib.util
import inspect
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from searchrisk._plumbing.names import quote
from searchrisk.bots.base import Bot
from searchrisk.errors import InputError
from searchrisk.positions import Move, Position
from searchrisk.search import Limits


class Adapter(Bot):
    """Makes a Bot of a function, or of an object that has `move`."""

    def __init__(self, player: Any) -> None:
        self._player = player
        self._move = getattr(player, "move", player)

    def move(self, position: Position) -> Move:
        move: Move = self._move(position)
        return move

    def new_game(self, seed: int) -> None:
        if hasattr(self._player, "new_game"):
            self._player.new_game(seed)

    def close(self) -> None:
        if hasattr(self._player, "close"):
            self._player.close()


def as_bot(player: Any) -> Bot:
    """A bot from a class, an object or a function."""
    if not callable(getattr(player, "move", None if inspect.isclass(player) else player)):
        raise InputError(f"{quote(player)} is not a bot: it has no method move(position)")
    if inspect.isclass(player):
        try:
            player = player()
        except Exception as error:
            raise InputError(f"{player.__name__}() failed: {describe_error(error)}") from error
    return player if isinstance(player, Bot) else Adapter(player)


def describe_error(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def python_bot(argument: str, limits: Limits) -> Bot:
    """From `module:Class` or `file.py:Class`. A source with one such class need not name it."""
    source, _, name = argument.rpartition(":")
    if not source or not name.isidentifier():
        source, name = argument, ""
    if not source:
        raise InputError("give python:MODULE:CLASS or python:FILE.py:CLASS")
    try:
        module = _run_file(Path(source)) if source.endswith(".py") else _import(source)
        player = getattr(module, name) if name else None
    except Exception as error:
        raise InputError(f"cannot load it: {describe_error(error)}") from error
    return as_bot(player if name else _only_bot_class(module))


def _import(name: str) -> ModuleType:
    _look_in(Path())
    return importlib.import_module(name)


def _run_file(path: Path) -> ModuleType:
    _look_in(path.parent)
    spec = importlib.util.spec_from_file_location(f"_searchrisk_bot_{path.stem}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _look_in(folder: Path) -> None:
    if str(folder.absolute()) not in sys.path:
        sys.path.append(str(folder.absolute()))


def _only_bot_class(module: ModuleType) -> type:
    found = [
        each
        for _, each in inspect.getmembers(module, inspect.isclass)
        if each.__module__ == module.__name__ and hasattr(each, "move")
    ]
    if len(found) != 1:
        raise InputError(f"{len(found)} classes have a method move(position); name one as :CLASS")
    return found[0]
