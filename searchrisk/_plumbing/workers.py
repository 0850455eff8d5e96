"""Runs batches of work in this process, on several cores, or on a Dask cluster."""

import collections
import contextlib
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from typing import Any, Self, TypeVar

from searchrisk._plumbing.extras import require
from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError

Batch = TypeVar("Batch")
Result = TypeVar("Result")

MOST_WORKERS = 1024
SECONDS_TO_CONNECT = 10


class Workers:
    """`count` processes (by default one a core; 1 is this process), or the cluster at `scheduler`.

    Let each batch carry its own seed. Results then never depend on who ran it, or how often: a
    cluster runs a dead worker's batches again. Leaving the `with` block abandons unfinished work.
    """

    def __init__(self, count: int | None = None, scheduler: str | None = None) -> None:
        if count is not None and count not in range(1, MOST_WORKERS + 1):
            raise InputError(f"workers: expected 1 to {MOST_WORKERS}, got {quote(count)}")
        self._count = count
        self._open_maps = 0  # begun, with results still to come
        self._client: Any = None
        self._executor: Executor | None = None
        self._cleanup = contextlib.ExitStack()
        if scheduler is not None:
            self._client = self._cleanup.enter_context(_connect(scheduler))
            self._executor = self._client.get_executor(pure=False)
        elif count != 1:
            self._start_processes()

    def _start_processes(self) -> None:
        import loky

        self._count = self._count or loky.cpu_count()
        if self._count > 1:
            pool = loky.ProcessPoolExecutor(
                self._count, initializer=_follow_parent, initargs=(os.getpid(),)
            )
            self._executor = pool
            self._cleanup.callback(lambda: pool.shutdown(kill_workers=self._open_maps > 0))

    @property
    def count(self) -> int:
        """How many batches run at once. On a cluster it changes as workers come and go."""
        return self._count or max(1, sum(self._client.nthreads().values()))

    def map(
        self, function: Callable[[Batch], Result], batches: Iterable[Batch], ahead: int = 3
    ) -> Iterator[Result]:
        """The results, in order. It takes at most `ahead` batches a worker before they are due."""
        if self._executor is None:
            yield from map(function, batches)
            return
        pending: collections.deque[Future[Result]] = collections.deque()
        self._open_maps += 1
        for batch in batches:
            pending.append(self._executor.submit(function, batch))
            while len(pending) >= ahead * self.count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
        self._open_maps -= 1

    def at_exit(self, function: Callable[[], object]) -> None:
        """Has `function` tidy up in each of a cluster's workers, which outlive the `with` block."""
        if self._client:
            self._cleanup.callback(self._client.run, function, on_error="ignore")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._cleanup.close()


def _connect(scheduler: str) -> Any:
    client_type = require("distributed", "cluster").Client
    # Made in two steps, since one that fails to connect delays the exit unless it is closed.
    client = client_type.__new__(client_type)
    with contextlib.ExitStack() as on_failure:
        on_failure.callback(client.close)
        try:
            client.__init__(scheduler, timeout=SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"scheduler: cannot reach {quote(scheduler)}: {error}") from None
        on_failure.pop_all()
    return client


def _follow_parent(parent: int) -> None:
    """Leaves Ctrl-C to the parent, and ends this worker if the parent is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
