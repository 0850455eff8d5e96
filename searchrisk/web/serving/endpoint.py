"""Calls a plain function for a request, in a thread.

The request's members are the function's parameters, checked against their annotations. The answer
is a line of JSON, {"answer"} or {"error", "code"}. A function with the parameter `progress` is a
long job: lines of {"progress"} come first, and it ends early if it runs too long or its caller
leaves. One with the parameter `stop_signal` is a search, which ends when its caller leaves.
"""

import asyncio
import inspect
import time
from collections.abc import AsyncIterator, Callable

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse

from searchrisk._plumbing.decoding import convert, decode_json, encode_json
from searchrisk.errors import InputError
from searchrisk.search.stop_signal import StopSignal
from searchrisk.web.serving.faults import plainly

# Each endpoint has its own allowance, so that a long search never holds up a quick answer.
THREADS_AN_ENDPOINT = 2
LONGEST_JOB = 120.0
PROGRESS_INTERVAL = 0.2
BRAKE_INTERVAL = 0.02
JSON, JSON_LINES = "application/json", "application/jsonl"


class Job:
    def __init__(self) -> None:
        self.share = 0.0
        self.deadline = time.monotonic() + LONGEST_JOB

    def progress(self, done: int, total: int) -> None:
        if time.monotonic() > self.deadline:
            raise InputError(f"this takes over {LONGEST_JOB:g} s; use the command line for it")
        self.share = done / total


class Endpoint:
    def __init__(self, function: Callable[..., object]) -> None:
        parameters = dict(inspect.signature(function).parameters)
        self.function = function
        self.is_long = parameters.pop("progress", None) is not None
        self.is_search = parameters.pop("stop_signal", None) is not None
        fields = [
            (name, p.annotation, msgspec.NODEFAULT if p.default is p.empty else p.default)
            for name, p in parameters.items()
        ]
        self.arguments = msgspec.defstruct(function.__name__, fields, forbid_unknown_fields=True)
        self.turns = asyncio.Semaphore(THREADS_AN_ENDPOINT)

    async def respond(self, request: Request) -> Response:
        try:
            body = await request.body()
        except ClientDisconnect:
            return Response(status_code=204)
        if self.is_long:
            return StreamingResponse(self._lines(body), media_type=JSON_LINES)
        async with self.turns:
            if await request.is_disconnected():  # the position changed while this one waited
                return Response(status_code=204)
            if self.is_search:
                return Response(*await self._search(request, body), media_type=JSON)
            return Response(*await run_in_threadpool(self._call, body), media_type=JSON)

    async def _search(self, request: Request, body: bytes) -> tuple[bytes, int]:
        stop_signal = StopSignal()
        work = asyncio.create_task(run_in_threadpool(self._call, body, stop_signal=stop_signal))
        while not (await asyncio.wait([work], timeout=BRAKE_INTERVAL))[0]:
            if await request.is_disconnected():
                stop_signal.press()
        return work.result()

    async def _lines(self, body: bytes) -> AsyncIterator[bytes]:
        async with self.turns:
            job = Job()
            work = asyncio.create_task(run_in_threadpool(self._call, body, progress=job.progress))
            try:
                while not (await asyncio.wait([work], timeout=PROGRESS_INTERVAL))[0]:
                    yield _line(progress=job.share)
                yield work.result()[0]
            finally:
                job.deadline = -1

    def _call(self, body: bytes, **more: object) -> tuple[bytes, int]:
        try:
            given = msgspec.structs.asdict(convert(decode_json(body), self.arguments))
            return _line(answer=self.function(**given, **more)), 200
        except InputError as error:
            return _line(error=plainly(error), code=error.code), 400


def _line(**members: object) -> bytes:
    return encode_json(members, "answer") + b"\n"
