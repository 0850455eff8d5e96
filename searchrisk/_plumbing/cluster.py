"""A connection to a Dask cluster. Whatever goes wrong with the cluster is a WorkersError."""

import contextlib
import logging
import pickle
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from typing import Any

from searchrisk._plumbing.extras import require
from searchrisk._plumbing.names import quote
from searchrisk.errors import WorkersError

SECONDS_TO_CONNECT = 10
SECONDS_WITHOUT_WORKERS = 20  # long enough for a dead worker to be started again
SECONDS_BETWEEN_LOOKS = 0.005


class Cluster:
    def __init__(self, scheduler: str) -> None:
        from searchrisk._plumbing.release import fingerprint

        self._address, self._release = quote(scheduler), fingerprint()
        self._dask = require("distributed", "cluster")
        # It logs a traceback if the scheduler is lost in the middle of a send.
        logging.getLogger("distributed.batched").setLevel(logging.WARNING)
        self._tidying: list[Callable[[], object]] = []
        # Made in two steps, since one that fails to connect delays the exit unless it is closed.
        self._client = client = self._dask.Client.__new__(self._dask.Client)
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(client.close)
            try:
                client.__init__(scheduler, timeout=SECONDS_TO_CONNECT, set_as_default=False)
            except (OSError, ValueError, TypeError) as error:
                raise WorkersError(f"scheduler: cannot reach {self._address}: {error}") from None
            on_failure.pop_all()

    def threads(self) -> int:
        with self._connected():
            return sum(self._client.nthreads().values())

    def submit(self, function: Callable[[Any], Any], batch: Any) -> Callable[[], Any]:
        """Returns a function that waits for the result."""
        import cloudpickle

        work = cloudpickle.dumps((function, batch))
        with self._connected():
            future = self._client.submit(_runner_for(self._release), work, pure=False)
        return lambda: self._result(future)

    def at_exit(self, function: Callable[[], object]) -> None:
        self._tidying.append(function)

    def close(self) -> None:
        with (
            # Closing a client while it tries to reconnect logs a traceback.
            self._dask.utils.silence_logging_cmgr(logging.CRITICAL),
            contextlib.closing(self._client),
            contextlib.suppress(WorkersError),
            self._connected(),
        ):
            for function in self._tidying:
                self._client.run(function, on_error="ignore")

    def _result(self, future: Any) -> Any:
        try:
            release, result = self._wait(future)
        except self._dask.KilledWorker:
            raise WorkersError("scheduler: several workers died on the same work") from None
        if release != self._release:
            raise WorkersError(
                f"scheduler: a worker has another release of searchrisk ({release}); "
                f"install this one ({self._release}) on each, and start them again"
            )
        return result

    def _wait(self, future: Any) -> Any:
        was_empty = False
        while True:
            try:
                return _result_within(future, SECONDS_WITHOUT_WORKERS / 2)
            except (OSError, CancelledError) as error:
                if future.status == "error":  # the work itself raised it
                    raise
                if not isinstance(error, TimeoutError):
                    raise self._lost() from None
            is_empty = not self.threads()
            if is_empty and was_empty:
                raise WorkersError(f"scheduler: {self._address} has no workers")
            was_empty = is_empty

    @contextlib.contextmanager
    def _connected(self) -> Iterator[None]:
        if self._client.status != "running":
            raise self._lost()
        try:
            yield
        except (OSError, CancelledError, self._dask.client.ClosedClientError):
            raise self._lost() from None

    def _lost(self) -> WorkersError:
        return WorkersError(f"scheduler: lost the connection to {self._address}")


def _result_within(future: Any, seconds: float) -> Any:
    """On Windows, Ctrl-C ends a sleep but not the future's own wait."""
    deadline = time.monotonic() + seconds
    while not future.done():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(SECONDS_BETWEEN_LOOKS)
    return future.result(timeout=seconds)


def _runner_for(release: str) -> Callable[[bytes], tuple[str, Any]]:
    """Each batch checks its worker, as workers may join at any time.

    A nested function travels as code, so it runs whatever the worker has installed.
    """

    def run(work: bytes) -> tuple[str, Any]:
        try:
            from searchrisk._plumbing.release import fingerprint
        except ImportError:
            return "an older one, or none", None
        if fingerprint() != release:
            return fingerprint(), None
        function, batch = pickle.loads(work)
        return release, function(batch)

    return run
