"""Battles worked out the slow, obvious way, to check the core against."""

from collections import Counter, defaultdict
from functools import cache
from itertools import product


@cache
def roll(attack, defense, faces):
    """{(attackers lost, defenders lost): chance}, from every throw of the dice."""
    counts = Counter()
    for throw in product(range(faces), repeat=attack + defense):
        pairs = list(zip(sorted(throw[:attack])[::-1], sorted(throw[attack:])[::-1], strict=False))
        lost = sum(ours <= theirs for ours, theirs in pairs)
        counts[lost, len(pairs) - lost] += 1
    return {losses: count / counts.total() for losses, count in counts.items()}


def endings(defense_dice, stack, defenders, stop_at=1, faces=6):
    """{(stack, defenders): chance} when the dice stop."""
    single_roll = stop_at > 1 and stop_at >= stack - 1
    live, ended = {(stack, defenders): 1.0}, defaultdict(float)
    while live:
        rolling, live = live, defaultdict(float)
        for (ours, theirs), chance in rolling.items():
            for losses, share in roll(min(ours - 1, 3), min(theirs, defense_dice), faces).items():
                left = ours - losses[0], theirs - losses[1]
                over = single_roll or left[0] <= stop_at or left[1] == 0
                (ended if over else live)[left] += chance * share
    return dict(ended)
