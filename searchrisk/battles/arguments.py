"""The dice that callers name."""

from cachetools import cached

from searchrisk._core.battle.dice import MOST_FACES, DiceRule
from searchrisk._plumbing.ranges import whole_number


def dice_rule(defense_dice: object, faces: object) -> DiceRule:
    return _dice_rule(
        whole_number(defense_dice, "defense_dice", 2, 3),
        whole_number(faces, "faces", 2, MOST_FACES),
    )


_dice_rule = cached({}, key=lambda defense_dice, faces: (defense_dice, faces))(DiceRule)
