"""The exact odds of an attack on one territory, or on several in a row."""

import reprlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice
from numbers import Real
from typing import Any

from searchrisk._core.battle.chain import fight_chain, unpack_endings
from searchrisk._core.battle.dice import MOST_DICE, DiceRule
from searchrisk._plumbing.ranges import whole_number
from searchrisk.battles.dice import Dice
from searchrisk.battles.histogram import Ending, histogram
from searchrisk.errors import InputError

MOST_ARMIES = 100_000
LONGEST_CHAIN = 1024
MOST_BALANCED = 1000  # in a chain, where each stack that may arrive needs a battle of its own

_USUAL_TIES = Dice().ties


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
    attack_dice: int = 3,
    defense_dice: int | Iterable[int] = 2,
    capital_defense_dice: int | None = None,
    faces: int = 6,
    attack_faces: Iterable[int] | None = None,
    defense_faces: Iterable[int] | None = None,
    attack_bonus: Iterable[int] | None = None,
    defense_bonus: Iterable[int] | None = None,
    ties: str = "defender",
    balanced: bool = False,
    stop_at: int = 1,
    reserve: int = 1,
) -> Odds:
    """The odds of `attackers`, which leaves out the army that stays behind, against `defenders`.

    Several `defenders` are territories in a row, with one army left on each; `defense_dice` may
    then give a number for each, and `capital_defense_dice` makes the last a capital.
    The attack stops once the stack holds `stop_at` armies or fewer. `reserve` armies stay at home
    and roll no dice. Both count the army that stays behind.
    """
    attackers = whole_number(attackers, "attackers", 1, MOST_ARMIES)
    stop_at = whole_number(stop_at, "stop_at", 1, MOST_ARMIES + 1)
    idle = _idle_armies(reserve, attackers)
    chain = _chain(defenders)
    if (  # the common call, kept quick
        attack_faces is defense_faces is attack_bonus is defense_bonus is None
        and capital_defense_dice is None
        and balanced is False
        and ties is _USUAL_TIES
        and type(attack_dice) is type(defense_dice) is type(faces) is int
    ):
        rule = _plain_rule(attack_dice, defense_dice, faces)
        battles = [(chain[0], rule)] if len(chain) == 1 else [(armies, rule) for armies in chain]
    else:
        lists: Any = attack_faces, defense_faces, attack_bonus, defense_bonus
        dice = Dice(attack_dice, 2, faces, *lists)._replace(ties=ties, balanced=balanced).checked()
        if dice.balanced and len(chain) > 1 and max(attackers, sum(chain)) > MOST_BALANCED:
            raise InputError(f"a chain has at most {MOST_BALANCED:,} armies a side", "balanced")
        counts = _defense_dice(defense_dice, capital_defense_dice, len(chain))
        rules = {count: dice._replace(defense_dice=count).rule() for count in set(counts)}
        battles = [(armies, rules[count]) for armies, count in zip(chain, counts, strict=True)]
    conquests, left, standing, packed = fight_chain(attackers + 1 - idle, idle, stop_at, battles)
    return Odds(
        attackers, chain, conquests[-1], conquests, attackers - left, sum(chain) - standing, packed
    )


def fewest_attackers(chance: float, defenders: int | Iterable[int], **options: Any) -> int:
    """The fewest attackers whose `odds`, with these options, are at least `chance`."""
    if not isinstance(chance, Real) or not 0 < chance < 1:
        raise InputError(f"must be above 0 and below 1, not {reprlib.repr(chance)}", "chance")
    chain = _chain(defenders)
    for name, value in options.items():
        if isinstance(value, Iterator):  # it will be read many times
            options[name] = _several(value, name)
    most = MOST_BALANCED if options.get("balanced") is True and len(chain) > 1 else MOST_ARMIES

    def enough(attackers: int) -> bool:
        return odds(attackers, chain, **options).win >= chance

    low = high = _idle_armies(options.get("reserve", 1), MOST_ARMIES) + 1
    while not enough(high):
        if high == most:
            raise InputError(f"it would take more than {most:,} attackers", "chance")
        low, high = high + 1, min(2 * high, most)
    return bisect_left(range(high), True, low, high, key=enough)


@cache
def _plain_rule(attack_dice: int, defense_dice: int, faces: int) -> DiceRule:
    return Dice(attack_dice, defense_dice, faces).rule()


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
        raise InputError(f"at most {MOST_ARMIES:,} in all, not {sum(chain):,}", "defenders")
    return chain


def _defense_dice(given: object, in_capital: object, territories: int) -> list[int]:
    counts = [
        whole_number(n, "defense_dice", 1, MOST_DICE) for n in _several(given, "defense_dice")
    ]
    if len(counts) not in (1, territories):
        raise InputError(
            f"give one number, or one for each territory ({territories}), not {len(counts)}",
            "defense_dice",
        )
    counts *= territories // len(counts)
    if in_capital is not None:
        counts[-1] = max(counts[-1], whole_number(in_capital, "capital_defense_dice", 1, MOST_DICE))
    return counts


def _several(value: Any, field: str) -> tuple[Any, ...]:
    """The items of a list of one value for each territory; anything else stands for itself."""
    if isinstance(value, str | bytes | Set | Mapping):
        return (value,)
    try:
        items = tuple(islice(value, LONGEST_CHAIN + 1))
    except TypeError:
        return (value,)
    if not 1 <= len(items) <= LONGEST_CHAIN:
        raise InputError(f"a chain has from 1 to {LONGEST_CHAIN:,} territories", field)
    return items
