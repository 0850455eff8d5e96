"""The errors that a caller can cause."""


class InputError(ValueError):
    """A position, map, file or argument is wrong. The message names the field and the cause."""


class IllegalMoveError(InputError):
    """A move is malformed, or the rules forbid it in this position."""


class WorkersError(InputError):
    """The processes or the cluster that share out the work cannot go on with it."""
