"""Turns lines into requests, and replies into lines."""

import re
from collections.abc import Iterator
from typing import Any, BinaryIO

import msgspec

from searchrisk._plumbing.decoding import LARGEST_FILE, convert, decode_edited_json, decode_json
from searchrisk._plumbing.names import Names, quote
from searchrisk.errors import InputError
from searchrisk.protocol.players import Players
from searchrisk.protocol.requests import REQUESTS, USUAL_ASK, Request

LONGEST_LINE = LARGEST_FILE

_ASKS = Names("request", list(REQUESTS))
_FIELDS = {ask: Names("field", ("ask", *kind.__struct_fields__)) for ask, kind in REQUESTS.items()}
_REQUIRED = {
    ask: [field.name for field in msgspec.structs.fields(kind) if field.required]
    for ask, kind in REQUESTS.items()
}
_MOST_FIELDS = 100  # so that a huge object is refused before its names are looked up
_COMMON_FIELDS = Names("field", ("ask", "id"))
_WHOLE_FLOAT = re.compile(rb"\.0+\b")
_ENCODER = msgspec.json.Encoder()


def serve(requests: BinaryIO, replies: BinaryIO, players: Players | None = None) -> None:
    """Answers each line until the input ends."""
    for line in _lines(requests):
        replies.write(_ENCODER.encode(answer(line, players)) + b"\n")
        replies.flush()


def answer(line: bytes, players: Players | None = None) -> dict[str, Any]:
    """The reply to one request, or its error."""
    request_id = None
    try:
        given = _decode(line)
        common = {
            _COMMON_FIELDS.match(key): value
            for key, value in given.items()
            if _COMMON_FIELDS.matches(key)
        }
        request_id = common.get("id")
        request = _read(_ASKS.match(common.get("ask", USUAL_ASK), "ask"), given)
        return {"id": request_id, **request.answer(players or Players())}
    except InputError as error:
        return {"id": request_id, "error": str(error)}
    except MemoryError:
        return {"id": request_id, "error": "request: there is not enough memory for it"}


def _decode(line: bytes) -> dict[str, Any]:
    """The fields that have a value."""
    if len(line) > LONGEST_LINE:
        raise InputError(f"request: a line holds at most {LONGEST_LINE:,} bytes")
    request = decode_json(line.removeprefix(b"\xef\xbb\xbf"))
    if _WHOLE_FLOAT.search(line):  # some languages write 3 as 3.0, which this slower reader takes
        request = decode_edited_json(line.decode("utf-8-sig"))
    if not isinstance(request, dict):
        raise InputError(f"request: expected an object, got {quote(request)}")
    given = {key: value for key, value in request.items() if value is not None}
    if len(given) > _MOST_FIELDS:
        raise InputError(f"request: it has {len(given):,} fields")
    return given


def _read(ask: str, given: dict[str, Any]) -> Request:
    fields = {_FIELDS[ask].match(key): value for key, value in given.items()}
    for name in _REQUIRED[ask]:
        if name not in fields:
            raise InputError(f"{name}: the request has none")
    return convert(fields | {"ask": ask}, REQUESTS[ask])


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Skips blank lines, and keeps only the start of one that is too long."""
    while line := stream.readline(LONGEST_LINE + 1):
        rest = line
        while len(rest) > LONGEST_LINE and not rest.endswith(b"\n"):
            rest = stream.readline(LONGEST_LINE + 1)
        if len(line) > LONGEST_LINE or not line.isspace():
            yield line
