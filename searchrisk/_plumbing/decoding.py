"""Reads users' files and JSON. Whatever is wrong with them becomes an InputError."""

import codecs
import json
import os
import re
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import msgspec

from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError

T = TypeVar("T")

LARGEST_FILE = 16 * 2**20


def read_file(path: str | os.PathLike[str], limit: int = LARGEST_FILE) -> bytes:
    """The content of a regular file of at most `limit` bytes."""
    file = Path(path)
    try:
        # A pipe or a device could keep the reader waiting for ever.
        if not stat.S_ISREG(file.stat().st_mode):
            raise ValueError("it is a folder" if file.is_dir() else "it is not a regular file")
        with file.open("rb") as stream:
            data = stream.read(limit + 1)
        if len(data) > limit:
            raise ValueError(f"it is larger than {limit:,} bytes")
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {str(file)[:300]!r}: {cause}") from None
    return data


def decode_text(data: bytes) -> str:
    """Text from UTF-8, Windows-1252 (Latin-1), or any encoding with a byte order mark."""
    from charset_normalizer import from_bytes

    # With no sample to judge by, it takes the first encoding that fits, and never guesses.
    matches = from_bytes(
        data.removeprefix(codecs.BOM_UTF8),
        steps=1,
        chunk_size=0,
        cp_isolation=["utf_32", "utf_16", "utf_8", "cp1252", "latin_1"],
        preemptive_behaviour=False,
    )
    return str(matches.best())


def decode_json(data: bytes | str) -> Any:
    """The value of JSON that a program wrote, as text or UTF-8. For files, see `read_json`."""
    try:
        return msgspec.json.decode(data)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        decode_edited_json(data if isinstance(data, str) else decode_text(data))  # finds the line
        raise _invalid_json(str(error)) from None


def is_cut_short(text: str) -> bool:
    """Whether it is the start of some JSON, with nothing wrong so far."""
    try:
        msgspec.json.decode(text.encode(errors="replace"))
    except (msgspec.DecodeError, RecursionError) as error:
        return "truncated" in str(error)
    return False


def decode_edited_json(text: str) -> Any:
    """The value of JSON that a person may have typed, where a repeated key is a likely slip."""
    if not text.strip():
        raise _invalid_json("it is empty")
    try:
        return _EDITED_JSON.decode(text)
    except json.JSONDecodeError as error:
        place = f" at line {error.lineno}, column {error.colno}"
        raise _invalid_json(_syntax_fault(error), place) from None
    except RecursionError:
        raise _invalid_json("it is nested too deeply") from None
    except ValueError as error:
        raise _invalid_json(str(error)) from None


def read_json(path: str | os.PathLike[str]) -> Any:
    """The value in a user's JSON file."""
    return decode_edited_json(decode_text(read_file(path)))


def convert(obj: object, type: type[T], field: str = "", *, strict: bool = True) -> T:
    """`obj` checked against `type`. An error names the place, starting from `field`.

    Unless `strict`, a number may be written as text.
    """
    try:
        return msgspec.convert(obj, type, strict=strict)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at ")
        place = (field + path.rpartition("$")[2].rstrip("`")).lstrip(".")
        cause = cause[:1].lower() + cause[1:300]
    except (RecursionError, UnicodeError, OverflowError) as error:
        place, cause = field, str(error)
    raise InputError(cause, place, code="bad_value")


def encode_json(obj: object, field: str) -> bytes:
    """A caller's nested mappings, sequences and numpy values as JSON."""
    try:
        return msgspec.json.encode(obj, enc_hook=_plain)
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise InputError(str(error), field) from None


def _invalid_json(fault: str, place: str = "") -> InputError:
    return InputError(f"invalid JSON{place}: {fault}", code="invalid_json")


def _plain(obj: Any) -> object:
    if isinstance(obj, Mapping):
        return dict(obj)
    if hasattr(obj, "tolist"):
        return obj.tolist()
    raise TypeError(f"{quote(obj)} is not a JSON value")


def _number(text: str) -> float:
    """Spreadsheets and data frames write a count of 3 as 3.0."""
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if members.setdefault(key, value) != value:
            raise ValueError(f"{quote(key)} is given twice, with different values")
    return members


def _not_a_number(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a number")


_EDITED_JSON = json.JSONDecoder(
    object_pairs_hook=_without_repeats, parse_constant=_not_a_number, parse_float=_number
)


def _syntax_fault(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not rest:
        return "it ends too early"
    if before.endswith(",") and rest[0] in "]}":
        return f"remove the comma before {rest[0]!r}"
    if re.match("//|/[*]|#", rest):
        return "JSON has no comments"
    if rest[0] in "'\u2018\u2019\u201c\u201d":
        return f'text goes in plain double quotes ("), not {rest[0]}'
    return f"{error.msg.removesuffix(' at').lower()} at {quote(rest[:20])}"
