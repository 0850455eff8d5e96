"""How much a search may use."""

import numbers
from dataclasses import dataclass

from searchrisk._core.advice.adviser import MOST_DEPTH, MOST_THREADS
from searchrisk._plumbing.names import quote
from searchrisk._plumbing.ranges import whole_number
from searchrisk.errors import InputError

USUAL_TIME = 1.0
LONGEST_TIME = 10**6
_MOST = {"depth": MOST_DEPTH, "nodes": 10**15, "turn_nodes": 10**15, "threads": MOST_THREADS}


@dataclass(frozen=True, slots=True)
class Limits:
    """The search ends at the first limit it meets; with none, after USUAL_TIME seconds.

    `turn_time` and `turn_nodes` are a bot's mean budget for a whole turn.
    """

    time: float | None = None
    depth: int | None = None
    nodes: int | None = None
    threads: int = 1
    turn_time: float | None = None
    turn_nodes: int | None = None

    def __post_init__(self) -> None:
        for field in ("time", "turn_time"):
            value = getattr(self, field)
            if value is not None and not (
                _is_number(value, float, numbers.Real) and 0 < value <= LONGEST_TIME
            ):
                raise InputError(
                    f"expected seconds, above 0 and up to {LONGEST_TIME:,}, got {quote(value)}",
                    field,
                )
        for field, most in _MOST.items():
            value = getattr(self, field)
            if value is not None or field == "threads":
                whole_number(value, field, 1, most)

    @property
    def is_by_turn(self) -> bool:
        return self.turn_time is not None or self.turn_nodes is not None

    @property
    def seconds(self) -> float | None:
        unlimited = self.time is None and self.depth is None and self.nodes is None
        return USUAL_TIME if unlimited and not self.is_by_turn else self.time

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
