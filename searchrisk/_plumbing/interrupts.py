"""Lets Ctrl-C and like signals in where that is safe, and keeps them out where it is not."""

import contextlib
import math
import queue
import signal
import sys
import threading
import time
from collections.abc import Iterator
from typing import TypeVar

T = TypeVar("T")

TERMINATIONS = tuple(each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP"))
ENDINGS = (signal.SIGINT, *TERMINATIONS)
SECONDS_TO_NOTICE = 0.05


def receive(messages: queue.SimpleQueue[T], timeout: float = math.inf) -> T:
    """The next one, or TimeoutError. On Windows, Ctrl-C is noticed only between waits."""
    deadline = time.monotonic() + timeout
    while True:
        left = max(deadline - time.monotonic(), 0)
        with contextlib.suppress(queue.Empty):
            return messages.get(timeout=min(left, SECONDS_TO_NOTICE))
        if not left:
            raise TimeoutError


@contextlib.contextmanager
def signals_deferred() -> Iterator[None]:
    """ENDINGS wait until the block is over, and a process that starts in it has them blocked."""
    caught: list[int] = []

    def deliver() -> None:
        for ending in caught:
            signal.raise_signal(ending)

    with contextlib.ExitStack() as restore:
        restore.callback(deliver)
        if threading.current_thread() is threading.main_thread():
            for ending in ENDINGS:
                if callable(handler := signal.getsignal(ending)):
                    restore.callback(signal.signal, ending, handler)
                    signal.signal(ending, lambda number, frame: caught.append(number))
        if sys.platform != "win32":
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, ENDINGS)
            restore.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


def leave_signals_to_parent() -> None:
    """For a process that started under `signals_deferred`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for ending in TERMINATIONS:
        signal.signal(ending, lambda *_: None)  # unlike SIG_IGN, no program inherits this
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, ENDINGS)
