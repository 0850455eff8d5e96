"""Checks of the numbers that callers give, and the dice that they name."""

import operator
import reprlib
from typing import Any

from cachetools import cached

from searchrisk._core.battle.dice import MOST_FACES, DiceRule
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
        raise InputError(f"{field}: expected a whole number, got {reprlib.repr(value)}")
    if not least <= number <= most:
        given = f"{number:,}" if abs(number) < 10**18 else "a number that long"
        raise InputError(f"{field}: must be from {least:,} to {most:,}, not {given}")
    return number


def dice_rule(defense_dice: object, faces: object) -> DiceRule:
    return _dice_rule(
        whole_number(defense_dice, "defense_dice", 2, 3),
        whole_number(faces, "faces", 2, MOST_FACES),
    )


_dice_rule = cached({}, key=lambda defense_dice, faces: (defense_dice, faces))(DiceRule)
