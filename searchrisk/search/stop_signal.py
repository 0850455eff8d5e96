"""Lets one thread end another's search."""

import threading
from typing import Protocol


class Stoppable(Protocol):
    def cut_short(self) -> None: ...


class StopSignal:
    """Pass it to one `analyse`, and `press` it from time to time until that has returned."""

    def __init__(self) -> None:
        self._engine: Stoppable | None = None
        self._lock = threading.Lock()  # or a late press could reach the engine's next search

    def attach(self, engine: Stoppable | None) -> None:
        with self._lock:
            self._engine = engine

    def press(self) -> None:
        with self._lock:
            if self._engine is not None:
                self._engine.cut_short()
