"""A job done through each interface, and what it costs. It needs Linux."""

import contextlib
import ctypes
import gc
import http.client
import json
import os
import re
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

COMMAND = [sys.executable, "-m", "searchrisk"]
ENOUGH_SECONDS = 0.05
LONG_SECONDS = 1.0  # so long that warming up makes no difference

_LIBC = ctypes.CDLL(None)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode


class Job(NamedTuple):
    run: Callable[[], object]
    clock: Callable[[], float] = time.process_time  # the CPU time of whoever does the work

    def seconds(self) -> float:
        """The mean of some runs, after one that warms up."""
        if (first := self._batch(1)) > LONG_SECONDS:
            return first
        count = 1
        while (spent := self._batch(count)) < ENOUGH_SECONDS:
            count = int(count * min(100, 1.3 * ENOUGH_SECONDS / max(spent, 1e-9))) + 1
        return spent / count

    def _batch(self, count: int) -> float:
        began = self.clock()
        for _ in range(count):
            self.run()
        return self.clock() - began

    def megabytes(self) -> float:
        """How far one run raises this process's resident memory, the core's included."""
        gc.collect()
        _LIBC.malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")
        before = _peak_megabytes()
        self.run()
        return _peak_megabytes() - before


def _peak_megabytes() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def _clock_of(process: subprocess.Popen[bytes]) -> Callable[[], float]:
    clock = ctypes.c_int()
    _LIBC.clock_getcpuclockid(process.pid, ctypes.byref(clock))

    def read() -> float:
        time.sleep(0.005)  # its time is booked once it waits again
        return time.clock_gettime(clock.value)

    return read


def command(*arguments: object) -> Job:
    line = [*COMMAND, *map(str, arguments)]
    return Job(
        lambda: subprocess.run(line, check=True, capture_output=True),
        lambda: sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]),
    )


class Servers(NamedTuple):
    engine: Any
    web: Any
    port: int

    def protocol(self, **request: object) -> Job:
        line = json.dumps(request).encode() + b"\n"

        def ask() -> None:
            self.engine.stdin.write(line)
            self.engine.stdin.flush()
            assert b'"move"' in (reply := self.engine.stdout.readline()), reply

        return Job(ask, _clock_of(self.engine))

    def page(self, name: str, **request: object) -> Job:
        body = json.dumps(request).encode()

        def ask() -> None:
            with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as link:
                link.request("POST", f"/api/{name}", body)
                assert b'{"answer"' in (reply := link.getresponse().read()), reply

        return Job(ask, _clock_of(self.web))


@contextlib.contextmanager
def servers() -> Iterator[Servers]:
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([*COMMAND, "engine"], **pipes) as engine,
        subprocess.Popen([*COMMAND, "serve", "--port", "0", "--no-open"], **pipes) as web,
    ):
        try:
            assert web.stdout
            yield Servers(engine, web, int(re.findall(rb":(\d+)/", web.stdout.readline())[0]))
        finally:
            web.terminate()
