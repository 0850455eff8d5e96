"""Checks that a caller's number is in its range."""

import operator
import reprlib
from typing import Any

from searchrisk.errors import InputError


def whole_number(value: Any, field: str, least: int, most: int) -> int:
    """`value`, which may be a numpy integer, as an int from `least` to `most`."""
    if type(value) is int and least <= value <= most:
        return value
    try:
        number = operator.index(value)
    except TypeError:
        number = None
    if number is None or isinstance(value, bool):
        raise InputError(
            f"expected a whole number, got {reprlib.repr(value)}", field, code="bad_value"
        )
    if not least <= number <= most:
        given = f"{number:,}" if abs(number) < 10**18 else "a number that long"
        raise InputError(
            f"must be from {least:,} to {most:,}, not {given}", field, code="bad_value"
        )
    return number
