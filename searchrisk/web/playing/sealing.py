"""Under fog the page keeps its game packed, so that nothing in the browser shows the whole board.

That is a cover and no lock: the server keeps no secret, and lifts the fog for whoever asks.
"""

import base64
import zlib
from typing import Any

from searchrisk._plumbing.decoding import LARGEST_FILE, convert, decode_json, encode_json
from searchrisk.errors import InputError
from searchrisk.positions import Position
from searchrisk.records import Step
from searchrisk.web.scenes import Json, sent_position

SEALED = "sealed"
# What the page needs in order to draw a covered board, and everybody knows.
_PUBLIC = ("map", "rules", "players", "neutral", "teams", "to_move", "phase", "round")


def seal(position: Position) -> Json:
    data = position.to_dict()
    public = {field: data.pop(field) for field in _PUBLIC if field in data}
    return public | {SEALED: _pack(data)}


def unseal(kept: Json) -> Position:
    """The position that the page kept, sealed or not."""
    public = dict(kept)
    secret = _unpack(public.pop(SEALED), LARGEST_FILE)[0] if SEALED in kept else {}
    return sent_position(public | convert(secret, dict[str, Any], SEALED))


def seal_steps(steps: list[Step]) -> list[Step | str]:
    return [_pack(steps)]


def unseal_steps(kept: list[Step | str]) -> list[Step]:
    steps, room = [], LARGEST_FILE
    for each in kept:
        if isinstance(each, Step):
            steps.append(each)
        else:
            packed, size = _unpack(each, room)
            steps += convert(packed, list[Step], "steps")
            room = max(room - size, 1)  # to zlib, 0 means no limit
    return steps


def _pack(data: object) -> str:
    return base64.b64encode(zlib.compress(encode_json(data, SEALED))).decode()


def _unpack(text: str, most_bytes: int) -> tuple[object, int]:
    try:
        unpacked = zlib.decompressobj().decompress(base64.b64decode(text), most_bytes)
        return decode_json(unpacked), len(unpacked)
    except (ValueError, TypeError, zlib.error):
        raise InputError("the game that the browser kept is damaged") from None
