"""The files that users open."""

import re
from pathlib import PurePath

from searchrisk._plumbing.decoding import decode_edited_json, decode_text
from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError
from searchrisk.importers import FORMAT, site_of
from searchrisk.maps import parse_map
from searchrisk.pictures import PICTURE_MARKS
from searchrisk.positions import Position
from searchrisk.positions.loading import looks_like_json, parse_fields, position_text
from searchrisk.web.scenes import Json, scene
from searchrisk.web.serving.faults import UNKNOWN_FILE


def identify(content: bytes) -> str:
    """The kind of file: position, sheet, map, record, puzzle or picture. Its reader checks it."""
    if PICTURE_MARKS.match(content):
        return "picture"
    text = position_text(content).lstrip("\ufeff")
    if not text.strip():
        raise InputError("the file is empty")
    if re.search(rf'"format"\s*:\s*"{FORMAT}"', text) or site_of(text):
        return "record"
    if re.search(r"(?im)\A\s*<|^\s*\[\s*(continents|countries|territories)\s*\]", text):
        return "map"
    if not looks_like_json(text):
        return "sheet"
    fields = decode_edited_json(text)
    keys = {key.strip().lower() for key in fields} if isinstance(fields, dict) else set()
    for key, kind in (("puzzle", "puzzle"), ("continents", "map"), ("territories", "position")):
        if key in keys:
            return kind
    raise InputError(UNKNOWN_FILE)


def open_map(content: bytes) -> Json:
    return parse_map(content).to_dict()


def open_position(content: bytes, map_file: bytes | None = None) -> Json:
    """If the position names a map's file, the page must send that too."""
    text = decode_text(content)
    if map_file is not None:
        return scene(Position.from_text(text, map=parse_map(map_file)))
    named = parse_fields(text, {}).get("map")
    if isinstance(named, str) and PurePath(named).suffix:
        return {"needs_map": quote(named)}
    return scene(Position.from_text(text))


def open_sheet(
    content: bytes, map: str | Json, players: list[str], rules: str | Json = "classic"
) -> Json:
    """The fields that a sheet gives. The players stay `players` if its owners are among them."""
    text = position_text(content)
    try:
        fields = parse_fields(text, {"map": map, "players": players, "rules": rules})
    except InputError:
        fields = parse_fields(text, {"map": map, "rules": rules})
    return fields | {"map": map, "rules": rules}
