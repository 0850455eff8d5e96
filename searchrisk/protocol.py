"""The engine protocol: one JSON request a line in, one JSON reply a line out."""

from collections.abc import Iterator
from typing import Any, BinaryIO

import msgspec

from searchrisk._plumbing.decoding import LARGEST_FILE, decode_json
from searchrisk._plumbing.names import Names, quote
from searchrisk.advice import FULL_STRENGTH, best_move
from searchrisk.errors import InputError
from searchrisk.evaluation import EvaluatorSpec
from searchrisk.positions import Position

LONGEST_LINE = LARGEST_FILE
_FIELDS = Names(
    "field", ("id", "position", "time", "depth", "nodes", "threads", "bot", "exact", "compare")
)
_ENCODER = msgspec.json.Encoder()


def serve(requests: BinaryIO, replies: BinaryIO, evaluator: EvaluatorSpec = None) -> None:
    """Answers each line until the input ends."""
    for line in _lines(requests):
        replies.write(_ENCODER.encode(answer(line, evaluator)) + b"\n")
        replies.flush()


def answer(line: bytes, evaluator: EvaluatorSpec = None) -> dict[str, Any]:
    """The reply to one request, or its error."""
    request_id = None
    try:
        if len(line) > LONGEST_LINE:
            raise InputError(f"request: a line holds at most {LONGEST_LINE:,} bytes")
        request = decode_json(line.removeprefix(b"\xef\xbb\xbf"))
        if not isinstance(request, dict):
            raise InputError(f"request: expected an object, got {quote(request)}")
        request_id = request.get("id")
        options = {_FIELDS.match(key): value for key, value in request.items() if value is not None}
        request_id = options.pop("id", None)
        if "position" not in options:
            raise InputError("position: the request has none")
        position = Position.from_dict(options.pop("position"))
        if options.get("bot", FULL_STRENGTH) == FULL_STRENGTH:
            options["evaluator"] = evaluator
        return {"id": request_id, **best_move(position, trusted=False, **options).to_dict()}
    except InputError as error:
        return {"id": request_id, "error": str(error)}
    except MemoryError:
        return {"id": request_id, "error": "request: there is not enough memory for it"}


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Skips blank lines, and keeps only the start of one that is too long."""
    while line := stream.readline(LONGEST_LINE + 1):
        rest = line
        while len(rest) > LONGEST_LINE and not rest.endswith(b"\n"):
            rest = stream.readline(LONGEST_LINE + 1)
        if len(line) > LONGEST_LINE or not line.isspace():
            yield line
