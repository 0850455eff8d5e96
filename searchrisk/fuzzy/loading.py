"""Finds a personality by name or path."""

import os
from functools import cache
from pathlib import Path

from searchrisk._plumbing.decoding import decode_text, read_file
from searchrisk._plumbing.names import Names, quote
from searchrisk.errors import InputError
from searchrisk.fuzzy.parsing import LONGEST_TEXT, Script, assemble, read_script
from searchrisk.fuzzy.personality import Personality

_SHIPPED = Path(__file__).with_name("personalities")
PERSONALITIES = tuple(sorted(path.stem for path in _SHIPPED.glob("*.fuzzy")))
_NAMES = Names("personality", PERSONALITIES)


def load_personality(name_or_path: str | os.PathLike[str]) -> Personality:
    """One of PERSONALITIES, or the one in a file."""
    if not isinstance(name_or_path, str | os.PathLike):
        raise InputError(f"personality: expected a name or a path, got {quote(name_or_path)}")
    if isinstance(name_or_path, str) and _is_name(name_or_path):
        return _shipped(_NAMES.match(name_or_path))
    text = decode_text(read_file(name_or_path, 4 * LONGEST_TEXT))
    try:
        return parse_personality(text, Path(name_or_path).stem)
    except InputError as error:
        raise InputError(f"{os.fspath(name_or_path)}: {error}") from None


def parse_personality(text: str, name: str = "custom") -> Personality:
    """The personality that the text of a `.fuzzy` file describes."""
    script = read_script(text)
    decisions, words = assemble(script, _standard())
    return Personality(name, decisions, tuple(words.items()), script.noise)


def describe_personality(name: str) -> str:
    """The comment with which a shipped personality's file opens."""
    text = (_SHIPPED / f"{_NAMES.match(name)}.fuzzy").read_text(encoding="utf-8")
    return text.partition("\n")[0].removeprefix("# ")


def _is_name(text: str) -> bool:
    return text in PERSONALITIES or (text.isalnum() and not os.path.lexists(text))


@cache
def _shipped(name: str) -> Personality:
    return load_personality(_SHIPPED / f"{name}.fuzzy")


@cache
def _standard() -> Script:
    return read_script(_SHIPPED.with_name("standard.fuzzy").read_text(encoding="utf-8"))
