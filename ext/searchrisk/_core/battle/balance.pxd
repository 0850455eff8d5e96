# Balanced Blitz, as in version 3.3 of RISK: Global Domination: likely endings become likelier.

from searchrisk._core.base.elementary cimport pow
from searchrisk._core.battle.dice cimport Ending


cdef inline double sharpened_win(double win) noexcept nogil:
    if not 0.05 < win < 0.95:
        return win > 0.5
    return pow(win, 1.3) / (pow(win, 1.3) + pow(1 - win, 1.3))


cdef inline double kept_between_tails(double before, double chance) noexcept nogil:
    """What stays of a `chance` that follows `before`, once a tenth is cut from each end."""
    return max(0.0, min(before + chance, 0.9) - max(before, 0.1)) / 0.8


cdef inline double balanced_win(double win) noexcept nogil:
    return min(1.0, kept_between_tails(0, sharpened_win(win)))


cdef inline void scale_sides(Ending* endings, int count, double win) noexcept nogil:
    """Makes the conquests add up to `win`, and the defeats to the rest."""
    cdef double[2] sums = [0, 0]
    cdef int i, lost
    for i in range(count):
        sums[endings[i].defenders > 0] += endings[i].chance
    for i in range(count):
        lost = endings[i].defenders > 0
        if endings[i].chance > 0:
            endings[i].chance *= (1 - win if lost else win) / sums[lost]


cdef inline int balance(Ending* endings, int count) noexcept nogil:
    """Rewrites true endings, listed from the attacker's best to worst. Returns how many stay."""
    cdef double win = 0, before = 0, chance
    cdef int i, kept = 0
    for i in range(count):
        win += endings[i].chance if endings[i].defenders == 0 else 0
    scale_sides(endings, count, sharpened_win(win))
    for i in range(count):
        chance = kept_between_tails(before, endings[i].chance)
        before += endings[i].chance
        if chance > 0:
            endings[kept] = Ending(endings[i].stack, endings[i].defenders, pow(chance, 1.8))
            kept += 1
    scale_sides(endings, kept, balanced_win(win))
    return kept
