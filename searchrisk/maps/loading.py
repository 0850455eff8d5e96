"""Turns whatever names or holds a map into a Map."""

import dataclasses
import os
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from searchrisk.decoding import decode_edited_json, decode_json, decode_text, encode_json, read_file
from searchrisk.errors import InputError
from searchrisk.maps.boards import BUILT_IN, inline_board
from searchrisk.maps.inline import read_inline
from searchrisk.maps.model import Map
from searchrisk.names import Names, quote

MapSpec = Map | str | os.PathLike[str] | Mapping[str, Any]

_BOARD_NAMES = Names("map", BUILT_IN, {"RisiKo!": "risiko"})


def load_map(spec: MapSpec, folder: Path | None = Path()) -> Map:
    """The map that a built-in name, a path from `folder`, or an inline map stands for.

    With `folder=None` no file is read.
    """
    if isinstance(spec, Map):
        return spec
    if isinstance(spec, str) and (spec in BUILT_IN or folder is None):
        return _built_in(_BOARD_NAMES.index(spec, "map"))
    if isinstance(spec, Mapping):
        return _from_json(encode_json(spec, "map"))
    if folder is None or not isinstance(spec, str | os.PathLike):
        raise InputError(f"map: expected a name, a path or an inline map, got {quote(spec)}")
    if isinstance(spec, str) and _BOARD_NAMES.matches(spec):
        return _built_in(_BOARD_NAMES.index(spec))
    return parse_map(read_file(folder / spec))


@lru_cache(maxsize=8)
def parse_map(data: bytes) -> Map:
    """The map in the content of a Domination, Conquest or JSON file."""
    return read_inline(decode_edited_json(decode_text(data)))


@cache
def _built_in(index: int) -> Map:
    return dataclasses.replace(read_inline(inline_board(BUILT_IN[index])), name=BUILT_IN[index])


@lru_cache(maxsize=16)
def _from_json(data: bytes) -> Map:
    return read_inline(decode_json(data))
