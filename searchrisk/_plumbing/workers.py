"""Runs batches of work in this process, on several cores, or on a Dask cluster."""

import collections
import contextlib
import os
import queue
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from searchrisk._plumbing.cluster import Cluster
from searchrisk._plumbing.interrupts import leave_signals_to_parent, receive, signals_deferred
from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError, WorkersError

Batch = TypeVar("Batch")
Result = TypeVar("Result")

MOST_WORKERS = 1024
MOST_RESTARTS = 3  # with no result between them; after that, the work itself is what kills


class Workers:
    """`count` processes (by default one a core; 1 is this process), or the cluster at `scheduler`.

    Let each batch carry its own seed. Results then never depend on who ran it, or how often: a
    dead worker's batches are run again. If the work cannot go on, `map` raises WorkersError.
    Leaving the `with` block abandons unfinished work.
    """

    def __init__(self, count: int | None = None, scheduler: str | None = None) -> None:
        if count is not None and count not in range(1, MOST_WORKERS + 1):
            raise InputError(f"workers: expected 1 to {MOST_WORKERS}, got {quote(count)}")
        self._count = count
        self._open_maps = 0  # begun, with results still to come
        self._pool: Cluster | _Processes | None = None
        if scheduler is not None:
            self._pool = Cluster(scheduler)
        elif count != 1:
            import loky

            self._count = count or int(loky.cpu_count())
            self._pool = _Processes(self._count) if self._count > 1 else None

    @property
    def count(self) -> int:
        """How many batches run at once. On a cluster it changes as workers come and go."""
        if self._count is None and isinstance(self._pool, Cluster):
            return max(1, self._pool.threads())
        return self._count or 1

    def map(
        self, function: Callable[[Batch], Result], batches: Iterable[Batch], ahead: int = 3
    ) -> Iterator[Result]:
        """The results, in order. It takes at most `ahead` batches a worker before they are due."""
        if self._pool is None:
            yield from map(function, batches)
            return
        pending: collections.deque[Callable[[], Result]] = collections.deque()
        self._open_maps += 1
        for batch in batches:
            pending.append(self._pool.submit(function, batch))
            while len(pending) >= ahead * self.count:
                yield pending.popleft()()
        while pending:
            yield pending.popleft()()
        self._open_maps -= 1

    def at_exit(self, function: Callable[[], object]) -> None:
        """Has `function` tidy up in each of a cluster's workers, which outlive the `with` block."""
        if isinstance(self._pool, Cluster):
            self._pool.at_exit(function)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if isinstance(self._pool, _Processes):
            self._pool.close(abandon=self._open_maps > 0)
        elif self._pool:
            self._pool.close()


@dataclass(eq=False)
class _Task:
    function: Callable[[Any], Any]
    batch: Any
    future: Future[Any] | None = None  # None while the pool is too broken to take it
    done: queue.SimpleQueue[Future[Any]] = field(default_factory=queue.SimpleQueue)

    def is_lost(self) -> bool:
        """Waits until that is known."""
        return self.future is None or isinstance(receive(self.done).exception(), BrokenExecutor)


class _Processes:
    """Local workers. One's death takes the whole pool with it, so a new pool carries on.

    Signals wait while the pool's code runs: an interrupt could leave one of its locks held for
    ever, and the processes that it starts would die of a signal to the whole group.
    """

    def __init__(self, count: int) -> None:
        self._count = count
        self._tasks: list[_Task] = []  # those whose results have not been taken
        self._start()

    def submit(self, function: Callable[[Batch], Result], batch: Batch) -> Callable[[], Result]:
        """Returns a function that waits for the result."""
        self._tasks.append(task := _Task(function, batch))
        self._hand_over(task)
        return lambda: self._result(task)

    def close(self, *, abandon: bool) -> None:
        with signals_deferred():
            self._executor.shutdown(kill_workers=abandon)

    def _start(self) -> None:
        from multiprocessing import resource_tracker

        import loky

        with signals_deferred():
            self._executor = loky.ProcessPoolExecutor(
                self._count, initializer=_follow_parent, initargs=(os.getpid(),)
            )
            if os.name == "posix":  # started along with the workers, it would unblock their signals
                resource_tracker.ensure_running()

    def _hand_over(self, task: _Task) -> None:
        task.future, task.done = None, queue.SimpleQueue()
        with signals_deferred(), contextlib.suppress(BrokenExecutor):
            task.future = future = self._executor.submit(task.function, task.batch)
            future.add_done_callback(task.done.put)

    def _result(self, task: _Task) -> Any:
        restarts = 0
        while task.is_lost():
            if restarts == MOST_RESTARTS:
                raise WorkersError(
                    f"workers: they died {restarts + 1} times on the same work. "
                    "If memory ran out, use fewer"
                )
            restarts += 1
            self._restart()
        self._tasks.remove(task)
        assert task.future
        return task.future.result()

    def _restart(self) -> None:
        self.close(abandon=True)
        lost = [task for task in self._tasks if not _has_succeeded(task.future)]
        self._start()
        for task in lost:
            self._hand_over(task)


def _has_succeeded(future: Future[Any] | None) -> bool:
    return future is not None and future.done() and future.exception() is None


def _follow_parent(parent: int) -> None:
    """Leaves Ctrl-C and like signals to the parent, and ends this worker if the parent is killed.

    A worker that they ended halfway through a result would leave the parent waiting for the rest.
    """
    import psutil

    def watch() -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    leave_signals_to_parent()
    threading.Thread(target=watch, daemon=True).start()
