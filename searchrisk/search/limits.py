"""How much a search may use."""

import numbers
from dataclasses import dataclass

from searchrisk._core.players.engine import MOST_DEPTH, MOST_THREADS
from searchrisk._plumbing.names import quote
from searchrisk._plumbing.ranges import whole_number
from searchrisk.errors import InputError

USUAL_TIME = 1.0
LONGEST_TIME = 10**6
_MOST = {"depth": MOST_DEPTH, "nodes": 10**15, "threads": MOST_THREADS}


@dataclass(frozen=True, slots=True)
class Limits:
    """The search ends at the first limit it meets; with none, after USUAL_TIME seconds."""

    time: float | None = None
    depth: int | None = None
    nodes: int | None = None
    threads: int = 1

    def __post_init__(self) -> None:
        if self.time is not None and not (
            _is_number(self.time, float, numbers.Real) and 0 < self.time <= LONGEST_TIME
        ):
            raise InputError(
                f"time: expected seconds, above 0 and up to {LONGEST_TIME:,}, "
                f"got {quote(self.time)}"
            )
        for field, most in _MOST.items():
            value = getattr(self, field)
            if value is not None or field == "threads":
                whole_number(value, field, 1, most)

    @property
    def seconds(self) -> float | None:
        unlimited = self.time is None and self.depth is None and self.nodes is None
        return USUAL_TIME if unlimited else self.time

    def share(self, part: float) -> "Limits":
        """For one of several searches that these limits cover together."""
        seconds, nodes = self.seconds, self.nodes
        return Limits(
            seconds and seconds * part,
            self.depth,
            nodes and max(int(nodes * part), 1),
            self.threads,
        )


def _is_number(value: object, usual: type, kind: type) -> bool:
    return type(value) is usual or (isinstance(value, kind) and not isinstance(value, bool))
