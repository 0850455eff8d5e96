"""The errors that a caller can cause."""

import copy
from typing import Self


class InputError(ValueError):
    """A position, map, file or argument is wrong. The message joins the parts below.

    An interface that has words of its own for fields or remedies words it from the parts.
    """

    code = "invalid"  # the kind of fault; docs/positions.md lists them
    place = ""  # the file or the line that holds the fault

    def __init__(self, cause: str, field: str = "", *, code: str = "", remedy: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.field = field  # a path, such as "territories.Peru.armies"
        self.code = code or self.code
        self.remedy = remedy  # how the cause's sentence goes on, for a file or a command

    def __str__(self) -> str:
        told = f"{self.cause} {self.remedy}" if self.remedy else self.cause
        return ": ".join(filter(None, (self.place, self.field, told)))

    def at(self, place: object) -> Self:
        """The same fault, found in a file or on a line."""
        found = copy.copy(self)
        found.place = ": ".join(filter(None, (str(place), self.place)))
        return found


class IllegalMoveError(InputError):
    """A move is malformed, or the rules forbid it in this position."""

    code = "illegal_move"


class WorkersError(InputError):
    """The processes or the cluster that share out the work cannot go on with it."""
