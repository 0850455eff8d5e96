"""The endings of an attack, and the same merged into a few bars for a chart."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

UNSEEN = 0.0005  # a tail this small joins the bar beside it


class Ending(NamedTuple):
    """One way for an attack to end."""

    conquered: int  # territories
    attackers: int  # survivors, wherever they stand; not the army that first stayed behind
    defenders: int  # survivors, on all the territories
    chance: float


class Bar(NamedTuple):
    won: bool  # if so, the bar counts attackers left; if not, defenders left
    fewest: int
    most: int
    chance: float


def histogram(endings: Sequence[Ending], bars_a_side: int = 12) -> list[Bar]:
    """Bars of about one width, the attacker's best first. A side too unlikely to see has none."""
    wins = _seen((end.attackers, end.chance) for end in endings if not end.defenders)
    losses = _seen((end.defenders, end.chance) for end in endings if end.defenders)
    width = max(side.last - side.first for side in (wins, losses)) // bars_a_side + 1
    return _bars(True, wins, width)[::-1] + _bars(False, losses, width)


class _Side(NamedTuple):
    chances: dict[int, float]  # by armies left
    first: int  # the armies left between the two unseen tails
    last: int


def _seen(endings: Iterable[tuple[int, float]]) -> _Side:
    chances: dict[int, float] = defaultdict(float)
    for armies, chance in sorted(endings):
        chances[armies] += chance
    if sum(chances.values()) < 2 * UNSEEN:
        return _Side({}, 0, 0)
    ends = _end_of_tail(list(chances.items())), _end_of_tail(list(reversed(chances.items())))
    return _Side(chances, min(ends), max(ends))


def _end_of_tail(endings: list[tuple[int, float]]) -> int:
    tails = list(accumulate(chance for _, chance in endings))
    return endings[bisect_left(tails, UNSEEN)][0]


def _bars(won: bool, side: _Side, width: int) -> list[Bar]:
    groups: dict[int, list[int]] = defaultdict(list)
    for armies in side.chances:
        groups[(min(max(armies, side.first), side.last) - side.first) // width].append(armies)
    return [
        Bar(won, group[0], group[-1], sum(side.chances[armies] for armies in group))
        for group in groups.values()
    ]
