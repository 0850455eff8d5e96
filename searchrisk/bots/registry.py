"""Bots by name: `kind`, or `kind:argument`."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import searchrisk.bots.builtin as builtin
from searchrisk._plumbing.names import Names, quote
from searchrisk.bots.base import Bot
from searchrisk.bots.program import command_bot
from searchrisk.bots.python import as_bot, python_bot
from searchrisk.errors import InputError
from searchrisk.positions import Move, Position
from searchrisk.search import LEVELS, Limits


class Mover(Protocol):
    def move(self, position: Position) -> Move: ...


BotSpec = str | os.PathLike[str] | Mover | type[Mover] | Callable[[Position], Move]


@dataclass(frozen=True)
class Kind:
    make: Callable[[str, Limits], Bot]
    # Whether an argument touches no file, runs no code and raises no limit.
    is_harmless: Callable[[str], bool] = lambda argument: False
    # Whether it runs a user's code, which a match then keeps in a process of its own.
    runs_user_code: bool = False


def _prolog_bot(argument: str, limits: Limits) -> Bot:
    from searchrisk.bots.prolog import prolog_bot

    return prolog_bot(argument, limits)


def _is_prolog_level(argument: str) -> bool:
    from searchrisk.prolog import LEVELS

    return argument.lower() in LEVELS


KINDS = {
    "random": Kind(builtin.random_bot, lambda argument: True),
    "threshold": Kind(builtin.threshold_bot, lambda argument: True),
    **{
        level: Kind(partial(builtin.engine_bot, level), builtin.only_picks_evaluator)
        for level in LEVELS
    },
    "fuzzy": Kind(builtin.fuzzy_bot, builtin.is_shipped_personality),
    "prolog": Kind(_prolog_bot, _is_prolog_level),  # it keeps to a process of its own anyway
    "python": Kind(python_bot, runs_user_code=True),
    "cmd": Kind(command_bot),
}
_PYTHON_FILE = re.compile(r"([A-Za-z]:)?[^:]*\.py(:|$)")  # perhaps after a drive's letter
_KIND_NAMES = Names("bot", list(KINDS))


def make_bot(spec: BotSpec, limits: Limits | None = None, *, trusted: bool = True) -> Bot:
    """The bot for a name, or for a user's class, object or function. docs/bots.md lists the names.

    With `trusted=False`, for names that come in a request, it accepts only built-in bots that
    touch no file and stay within `limits`.
    """
    if not isinstance(spec, str | os.PathLike):
        if not trusted:
            raise InputError(f"bot: expected a name, got {quote(spec)}")
        return as_bot(spec)
    prefix, argument = split_name(os.fspath(spec))
    try:
        if not (trusted or KINDS[prefix].is_harmless(argument)):
            raise InputError("only a built-in bot, with no file or limit of its own, is allowed")
        return KINDS[prefix].make(argument, limits or Limits())
    except InputError as error:
        raise InputError(f"bot {quote(os.fspath(spec))}: {error}") from error.__cause__


def split_name(name: str) -> tuple[str, str]:
    """The key of KINDS, and the argument."""
    prefix, _, argument = name.strip().partition(":")
    if _PYTHON_FILE.match(name.strip()):
        return "python", name.strip()
    return _KIND_NAMES.match(prefix), argument.strip()


def runs_user_code(spec: BotSpec) -> bool:
    if isinstance(spec, str | os.PathLike):
        return KINDS[split_name(os.fspath(spec))[0]].runs_user_code
    return True


def is_built_in(spec: BotSpec) -> bool:
    """Whether only this package's code moves for it, which carries nothing from game to game."""
    if runs_user_code(spec):
        return False
    prefix, argument = split_name(bot_name(spec))
    return prefix != "cmd" and (prefix != "prolog" or _is_prolog_level(argument))


def bot_name(spec: BotSpec) -> str:
    if isinstance(spec, str | os.PathLike):
        return os.fspath(spec)
    name = getattr(spec, "name", None)
    return name if isinstance(name, str) else getattr(spec, "__name__", type(spec).__name__)
