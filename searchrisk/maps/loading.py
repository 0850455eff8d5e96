"""Turns whatever names or holds a map into a Map."""

import dataclasses
import itertools
import os
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path, PureWindowsPath
from typing import Any

from searchrisk._core.game.board import MAX_TERRITORIES
from searchrisk._plumbing.decoding import (
    LARGEST_FILE,
    decode_edited_json,
    decode_json,
    decode_text,
    encode_json,
    read_file,
)
from searchrisk._plumbing.names import Names, quote
from searchrisk.errors import InputError
from searchrisk.maps.boards import BUILT_IN, inline_board
from searchrisk.maps.conquest import read_conquest
from searchrisk.maps.domination import cards_file, read_domination
from searchrisk.maps.inline import read_inline
from searchrisk.maps.mapfile import MapFile, Sections
from searchrisk.maps.model import Map

MapSpec = Map | str | os.PathLike[str] | Mapping[str, Any]

MOST_SLIPS = 2  # unknown names on a board; more suggest another map

_BOARD_NAMES = Names("map", BUILT_IN, {"RisiKo!": "risiko"})


def load_map(spec: MapSpec, folder: Path | None = Path()) -> Map:
    """The map that a built-in name, a path from `folder`, or an inline map stands for.

    With `folder=None` no file is read.
    """
    return open_map(spec, folder).map


def open_map(spec: MapSpec, folder: Path | None = Path()) -> MapFile:
    """As `load_map`, with the map's format and what was odd in its file."""
    if isinstance(spec, str) and (folder is None or _BOARD_NAMES.matches(spec)):
        return _built_in(_BOARD_NAMES.index(spec, "map"))
    if isinstance(spec, Map):
        return MapFile(spec, "JSON")
    if isinstance(spec, Mapping):
        return MapFile(_from_json(encode_json(spec, "map")), "JSON")
    if folder is None or not isinstance(spec, str | os.PathLike):
        raise InputError(f"expected a name, a path or an inline map, got {quote(spec)}", "map")
    try:
        data = read_file(folder / spec)
    except InputError as error:
        raise InputError(f"{error} (the built-in maps are {', '.join(BUILT_IN)})", "map") from None
    try:
        return _parse(data, _cards_beside(folder / spec, data))
    except InputError as error:
        raise error.at(spec) from None


def parse_map(data: bytes) -> Map:
    """The map in the content of a Domination, Conquest, Lux or JSON file."""
    if len(data) > LARGEST_FILE:
        raise InputError(f"it is larger than {LARGEST_FILE:,} bytes", "map")
    return _parse(bytes(data)).map


def refuse_other_map(board: Map, names: Iterable[tuple[str, str]]) -> None:
    """Raises if many of a position's territories, each with its place, are not on the board."""
    given = list(itertools.islice(names, MAX_TERRITORIES))
    unknown = [(name, place) for name, place in given if not board.territory_names.matches(name)]
    if len(unknown) <= MOST_SLIPS:
        return
    cause = f"If the board is for another map than {quote(board.name) if board.name else 'this'},"
    for other in BUILT_IN:
        if all(load_map(other).territory_names.matches(name) for name, _ in given):
            cause = f"The board seems to be for the map {quote(other)}, so"
            break
    raise InputError(
        f"unknown territory {quote(unknown[0][0])}, and {len(unknown) - 1} more. {cause}",
        unknown[0][1],
        code="wrong_map",
        remedy="give its map (--map)",
    )


def _cards_beside(path: Path, data: bytes) -> bytes | None:
    """The deck that a Domination map names, in any case, since Windows minds none."""
    if not (name := _deck_name(data)):
        return None
    alike = (each for each in path.parent.glob("*") if each.name.casefold() == name.casefold())
    cards = min(filter(Path.is_file, alike), key=lambda f: (f.name != name, f.name), default=None)
    return read_file(cards) if cards else None


@lru_cache(maxsize=4)
def _deck_name(data: bytes) -> str:
    text = decode_text(data).lower()
    if "crd" not in text or "[countries]" not in text:
        return ""
    return PureWindowsPath(cards_file(Sections(decode_text(data))) or "").name


@lru_cache(maxsize=4)
def _parse(data: bytes, cards: bytes | None = None) -> MapFile:
    text = decode_text(data)
    if not text.strip():
        raise InputError("not a map: the file is empty")
    if text.lstrip().startswith("{") or '"continents":' in text:
        return MapFile(read_inline(decode_edited_json(text)), "JSON")
    if text.lstrip().startswith("<"):
        from searchrisk.maps.lux import read_lux

        return read_lux(text)
    sections = Sections(text)
    if "countries" in sections.headers:
        return read_domination(sections, None if cards is None else decode_text(cards))
    if "territories" in sections.headers:
        return read_conquest(sections)
    if "continents" in sections.headers:
        raise sections.missing("[countries] or [territories]")
    raise InputError(
        "not a map: expected a JSON object, a Lux map, or a .map file with [continents]"
    )


@cache
def _built_in(index: int) -> MapFile:
    name = BUILT_IN[index]
    return MapFile(dataclasses.replace(read_inline(inline_board(name)), name=name), "built-in")


@lru_cache(maxsize=16)
def _from_json(data: bytes) -> Map:
    return read_inline(decode_json(data))
