"""The dice of one battle, as odds and rules name them."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from searchrisk._core.battle.dice import MOST_DICE, MOST_FACES, DiceRule, Model
from searchrisk._plumbing.names import Names, quote
from searchrisk._plumbing.ranges import whole_number
from searchrisk.errors import InputError

TIES = Names("side", ("defender", "attacker"))


class Dice(NamedTuple):
    """docs/odds.md describes each field. `checked` makes sound dice of what a caller gave."""

    attack_dice: int = 3
    defense_dice: int = 2
    faces: int = 6
    attack_faces: tuple[int, ...] = ()
    defense_faces: tuple[int, ...] = ()
    attack_bonus: tuple[int, ...] = ()
    defense_bonus: tuple[int, ...] = ()
    ties: str = "defender"
    balanced: bool = False

    def checked(self) -> "Dice":
        if getattr(self.balanced, "ndim", 0) or self.balanced not in (True, False):
            raise InputError(f"expected true or false, got {quote(self.balanced)}", "balanced")
        return Dice(
            whole_number(self.attack_dice, "attack_dice", 1, MOST_DICE),
            whole_number(self.defense_dice, "defense_dice", 1, MOST_DICE),
            whole_number(self.faces, "faces", 2, MOST_FACES),
            _for_each_die(self.attack_faces, "attack_faces", 2),
            _for_each_die(self.defense_faces, "defense_faces", 2),
            _for_each_die(self.attack_bonus, "attack_bonus", -MOST_FACES),
            _for_each_die(self.defense_bonus, "defense_bonus", -MOST_FACES),
            TIES.match(self.ties, "ties"),
            bool(self.balanced),
        )

    def rule(self) -> DiceRule:
        """The chances of every roll, for exact odds."""
        return _rule(self.checked())

    def model(self) -> Model:
        """What a game needs of them, which takes a moment to work out for unusual dice."""
        return _model(self.checked())


def _for_each_die(given: Any, field: str, least: int) -> tuple[int, ...]:
    if given is None:
        return ()
    is_list = isinstance(given, Iterable) and getattr(given, "ndim", 1) == 1
    if not is_list or isinstance(given, str | bytes | set | dict):
        raise InputError(f"expected a list with a number for each die, got {quote(given)}", field)
    numbers = tuple(islice(given, MOST_DICE + 1))
    if len(numbers) > MOST_DICE:
        raise InputError(f"a side has at most {MOST_DICE} dice", field)
    return tuple(whole_number(number, field, least, MOST_FACES) for number in numbers)


@lru_cache(maxsize=256)
def _rule(dice: Dice) -> DiceRule:
    plain = (dice.faces,) * MOST_DICE
    return DiceRule(
        (dice.attack_faces + plain)[: dice.attack_dice],
        (dice.defense_faces + plain)[: dice.defense_dice],
        dice.attack_bonus,
        dice.defense_bonus,
        dice.ties == "attacker",
        dice.balanced,
    )


@lru_cache(maxsize=8)
def _model(dice: Dice) -> Model:
    from searchrisk._core.battle.models import battle_model  # odds need none of its tables

    try:
        return battle_model(_rule(dice))
    except ValueError as error:
        raise InputError(f"no game can be played so: {error}", "rules") from None
