"""Battles worked out the slow, obvious way, to check the core against."""

from collections import Counter, defaultdict
from functools import cache
from itertools import product

from searchrisk.battles.dice import Dice


def scores(count, faces, usual_faces, bonus):
    faces, bonus = (*faces, *[usual_faces] * count)[:count], (*bonus, *[0] * count)
    throws = product(*(range(each) for each in faces))
    return Counter(tuple(map(sum, zip(sorted(t)[::-1], bonus, strict=False))) for t in throws)


@cache
def roll(attack, defense, dice):
    """{(attackers lost, defenders lost): chance}, from every throw of the dice."""
    counts = Counter()
    for (ours, ways), (theirs, other_ways) in product(
        scores(attack, dice.attack_faces, dice.faces, dice.attack_bonus).items(),
        scores(defense, dice.defense_faces, dice.faces, dice.defense_bonus).items(),
    ):
        pairs = list(zip(ours, theirs, strict=False))
        lost = sum(a < d or (a == d and dice.ties == "defender") for a, d in pairs)
        counts[lost, len(pairs) - lost] += ways * other_ways
    return {losses: count / counts.total() for losses, count in counts.items()}


def endings(defense_dice, stack, defenders, stop_at=1, faces=6):
    return endings_with(Dice(3, defense_dice, faces), stack, defenders, stop_at)


def endings_with(dice, stack, defenders, stop_at=1):
    """{(stack, defenders): chance} when the dice stop."""
    single_roll = stop_at > 1 and stop_at >= stack - 1
    live, ended = {(stack, defenders): 1.0}, defaultdict(float)
    while live:
        rolling, live = live, defaultdict(float)
        for (ours, theirs), chance in rolling.items():
            rolled = min(ours - 1, dice.attack_dice), min(theirs, dice.defense_dice)
            for losses, share in roll(*rolled, dice).items():
                left = ours - losses[0], theirs - losses[1]
                over = single_roll or left[0] <= stop_at or left[1] == 0
                (ended if over else live)[left] += chance * share
    return balanced(ended) if dice.balanced and stop_at == 1 else dict(ended)


def balanced(true):
    def win_of(ends):
        return sum(chance for (_, defenders), chance in ends.items() if not defenders)

    def scaled(ends, win):
        won = win_of(ends)
        lost = sum(chance for (_, defenders), chance in ends.items() if defenders)
        return {
            end: chance * ((1 - win) / lost if end[1] else win / won)
            for end, chance in ends.items()
            if chance > 0
        }

    win = win_of(true)
    win = 0 if win <= 0.05 else 1 if win >= 0.95 else win**1.3 / (win**1.3 + (1 - win) ** 1.3)
    ends = scaled(true, win)
    best_first = sorted(ends, key=lambda end: (end[1], -end[0]))
    for order in best_first, best_first[::-1]:
        cut = 0.1
        for end in order:
            taken = min(cut, ends[end])
            ends[end], cut = ends[end] - taken, cut - taken
    return scaled({end: chance**1.8 for end, chance in ends.items()}, win_of(ends) / 0.8)
