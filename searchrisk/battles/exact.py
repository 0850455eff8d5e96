"""The exact odds of an attack on one territory, or on several in a row."""

import reprlib
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from numbers import Real
from typing import Any

from searchrisk._core.battle.chain import fight_chain, unpack_endings
from searchrisk._core.battle.dice import DiceRule
from searchrisk._plumbing.ranges import whole_number
from searchrisk.battles.arguments import dice_rule
from searchrisk.battles.histogram import Ending, histogram
from searchrisk.errors import InputError

MOST_ARMIES = 100_000
LONGEST_CHAIN = 1024

_USUAL_DICE = dice_rule(2, 6)


@dataclass
class Odds:
    """What an attack may come to. `attackers` leaves out the army that stays behind."""

    attackers: int
    defenders: tuple[int, ...]
    win: float  # the chance of taking every territory
    conquests: tuple[float, ...]  # the chance of taking each
    attacker_losses: float  # on average, win or lose
    defender_losses: float
    _packed_endings: bytes = field(repr=False)

    @cached_property
    def endings(self) -> tuple[Ending, ...]:
        """Every ending, the attacker's best first. The chances sum to 1."""
        return unpack_endings(self._packed_endings, self.defenders, Ending)

    def to_svg(self) -> str:
        """A chart of the endings."""
        from searchrisk.drawing.palette import COLOURS
        from searchrisk.drawing.rendering import render, shortened

        bars = histogram(self.endings)
        sides = {won: [bar for bar in bars if bar.won == won] for won in (True, False)}
        return render(
            "odds.svg",
            odds=self,
            against=shortened(", ".join(f"{armies:,}" for armies in self.defenders), 30),
            sides=[(won, side) for won, side in sides.items() if side],
            tallest=max(bar.chance for bar in bars),
            colours={True: COLOURS["blue"].fill, False: COLOURS["orange"].fill},
        )

    _repr_svg_ = to_svg


def odds(
    attackers: int,
    defenders: int | Iterable[int],
    *,
    defense_dice: int | Iterable[int] = 2,
    faces: int = 6,
    stop_at: int = 1,
    reserve: int = 1,
) -> Odds:
    """The odds of `attackers`, which leaves out the army that stays behind, against `defenders`.

    Several `defenders` are territories in a row, with one army left on each; `defense_dice` may
    then give a number for each. The attack stops once the stack holds `stop_at` armies or fewer.
    `reserve` armies stay at home and roll no dice. Both count the army that stays behind.
    """
    attackers = whole_number(attackers, "attackers", 1, MOST_ARMIES)
    stop_at = whole_number(stop_at, "stop_at", 1, MOST_ARMIES + 1)
    idle = _idle_armies(reserve, attackers)
    chain = _chain(defenders)
    if len(chain) == 1 and type(defense_dice) is type(faces) is int:  # the common call, kept quick
        usual = defense_dice == 2 and faces == 6
        battles = [(chain[0], _USUAL_DICE if usual else dice_rule(defense_dice, faces))]
    else:
        battles = list(zip(chain, _rules(defense_dice, faces, len(chain)), strict=True))
    conquests, left, standing, packed = fight_chain(attackers + 1 - idle, idle, stop_at, battles)
    return Odds(
        attackers, chain, conquests[-1], conquests, attackers - left, sum(chain) - standing, packed
    )


def fewest_attackers(
    chance: float,
    defenders: int | Iterable[int],
    *,
    defense_dice: int | Iterable[int] = 2,
    faces: int = 6,
    stop_at: int = 1,
    reserve: int = 1,
) -> int:
    """The fewest attackers whose `odds` of winning are at least `chance`."""
    if not isinstance(chance, Real) or not 0 < chance < 1:
        raise InputError(f"chance: must be above 0 and below 1, not {reprlib.repr(chance)}")
    chain = _chain(defenders)
    dice = _several(defense_dice, "defense_dice")

    def enough(attackers: int) -> bool:
        attack = odds(
            attackers, chain, defense_dice=dice, faces=faces, stop_at=stop_at, reserve=reserve
        )
        return attack.win >= chance

    low = high = _idle_armies(reserve, MOST_ARMIES) + 1
    while not enough(high):
        if high == MOST_ARMIES:
            raise InputError(f"chance: it would take more than {MOST_ARMIES:,} attackers")
        low, high = high + 1, min(2 * high, MOST_ARMIES)
    return bisect_left(range(high), True, low, high, key=enough)


def _idle_armies(reserve: object, attackers: int) -> int:
    """The attackers that a reserve takes. One army stays anyway, so 0 means the same as 1."""
    return (whole_number(reserve, "reserve", 0, attackers) or 1) - 1


def _chain(defenders: object) -> tuple[int, ...]:
    if type(defenders) is int:
        return (whole_number(defenders, "defenders", 1, MOST_ARMIES),)
    chain = tuple(
        whole_number(armies, "defenders", 1, MOST_ARMIES)
        for armies in _several(defenders, "defenders")
    )
    if sum(chain) > MOST_ARMIES:
        raise InputError(f"defenders: at most {MOST_ARMIES:,} in all, not {sum(chain):,}")
    return chain


def _rules(defense_dice: object, faces: object, territories: int) -> list[DiceRule]:
    rules = [dice_rule(dice, faces) for dice in _several(defense_dice, "defense_dice")]
    if len(rules) not in (1, territories):
        raise InputError(
            f"defense_dice: give one number, or one for each territory ({territories}),"
            f" not {len(rules)}"
        )
    return rules * (territories // len(rules))


def _several(value: Any, field: str) -> tuple[Any, ...]:
    """The items of a list of one value for each territory; anything else stands for itself."""
    if isinstance(value, str | bytes | Set | Mapping):
        return (value,)
    try:
        items = tuple(islice(value, LONGEST_CHAIN + 1))
    except TypeError:
        return (value,)
    if not 1 <= len(items) <= LONGEST_CHAIN:
        raise InputError(f"{field}: a chain has from 1 to {LONGEST_CHAIN:,} territories")
    return items
