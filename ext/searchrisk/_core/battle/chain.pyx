"""The exact endings of an attack on territories in a row, with one army left behind on each."""

from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.exc cimport PyErr_CheckSignals
from libc.limits cimport INT_MAX
from libc.stdlib cimport free, malloc, qsort
from libc.string cimport memset

from searchrisk._core.battle.balance cimport balance
from searchrisk._core.battle.dice cimport Dice, DiceRule, check_battle, is_single_roll
from searchrisk._core.battle.endings cimport (
    Assault,
    Ending,
    assault_endings,
    most_endings,
    roll_endings,
)


cdef enum:
    MANY_STACKS = 512  # a wider choice of stacks loses its negligible tails
    QUICK_BATTLE = 10_000  # stack times defenders; not worth releasing the GIL for
    MOST_SHORT_ENDINGS = 10  # of a battle: from the stack that rolls once, and one that does not

cdef double NEGLIGIBLE = 1e-21

cdef struct March:
    Ending* ends  # where the attack has ended; `stack` holds all the surviving attackers
    int count
    double* chances  # chances[n]: that it goes on with `stack` - n armies
    int stacks  # of chances
    int stack


cdef int balanced_attack(
    const March* march, const Dice* dice, int defenders, Ending* out
) noexcept nogil:
    """Balancing is not linear, so each stack that may arrive fights a battle of its own."""
    cdef double certain = 1
    cdef Assault assault = Assault(&certain, 1, 0, defenders, 1)
    cdef Ending* own = <Ending*>malloc(most_endings(march.stack, defenders) * sizeof(Ending))
    cdef int count = 0 if own else -1, fewer, i, place
    for i in range(march.stack + defenders):
        place = i - march.stack
        out[i] = Ending(-place, 0, 0) if place < 0 else Ending(1, place + 1, 0)
    for fewer in range(march.stacks):
        assault.stack = march.stack - fewer
        if assault.stack == 1:
            out[march.stack + defenders - 1].chance += march.chances[fewer]
        elif count >= 0:
            count = assault_endings(dice, &assault, own)
            for i in range(balance(own, count)):
                place = own[i].defenders - 1 if own[i].defenders else -own[i].stack
                out[march.stack + place].chance += march.chances[fewer] * own[i].chance
    free(own)
    return march.stack + defenders if count >= 0 else -1


cdef int attack(
    const March* march, const Dice* dice, int defenders, int stop_at, bint first, Ending* out
) noexcept nogil:
    """The endings of the next battle, for every stack that may arrive at it."""
    cdef Assault assault = Assault(march.chances, march.stacks, march.stack, defenders, stop_at)
    cdef int count = 0, stack, rolled, i
    if dice.balanced and stop_at == 1 and march.stacks:
        return balanced_attack(march, dice, defenders, out)
    while assault.count:
        stack = march.stack - assault.count + 1
        if stack <= stop_at and not first:
            out[count] = Ending(stack, defenders, 1)
            rolled = 1
        elif is_single_roll(stack, stop_at):
            rolled = roll_endings(dice, stack, defenders, stop_at, out + count)
        else:
            rolled = assault_endings(dice, &assault, out + count)
            return -1 if rolled < 0 else count + rolled
        assault.count -= 1
        for i in range(count, count + rolled):
            out[i].chance *= march.chances[assault.count]
        count += rolled
    return count


cdef double advance(March* march, int count, int behind, int ahead) noexcept nogil:
    """Sort the `count` newest endings into stacks that go on, whose chance is returned, and ends.

    `behind` attackers hold other territories, and `ahead` defenders are still to come.
    """
    cdef const Ending* fresh = march.ends + march.count
    cdef Ending ending
    cdef int i, largest = 0, smallest = INT_MAX
    cdef double conquest = 0, cutoff = 0
    for i in range(count):
        if fresh[i].defenders == 0:
            conquest += fresh[i].chance
    if march.stacks > MANY_STACKS:
        cutoff = NEGLIGIBLE * conquest
    for i in range(count):
        if ahead and fresh[i].defenders == 0 and fresh[i].chance > cutoff:
            largest, smallest = max(largest, fresh[i].stack), min(smallest, fresh[i].stack)
    march.stack, march.stacks = largest - 1, max(0, largest - smallest + 1)
    memset(march.chances, 0, march.stacks * sizeof(double))
    for i in range(count):
        ending = fresh[i]
        if ending.chance > 0 and (ending.defenders or not ahead):
            ending.stack += behind - 1
            ending.defenders += ahead
            march.ends[march.count] = ending
            march.count += 1
        elif ending.defenders == 0 and smallest <= ending.stack <= largest:
            march.chances[largest - ending.stack] += ending.chance
    return conquest


cdef list follow(March* march, list battles, int idle, int stop_at, int ahead):
    """Fight each battle in turn. Returns the chance of winning each."""
    cdef DiceRule rule
    cdef int defenders, count, stop, taken = 0
    cdef Ending* out
    cdef list conquests = []
    for defenders, rule in battles:
        stop = stop_at if taken else max(1, stop_at - idle)
        out = march.ends + march.count
        if <double>march.stack * defenders < QUICK_BATTLE:
            count = attack(march, &rule.dice, defenders, stop, taken == 0, out)
        else:
            with nogil:
                count = attack(march, &rule.dice, defenders, stop, taken == 0, out)
            PyErr_CheckSignals()
        if count < 0:
            raise MemoryError
        ahead -= defenders
        conquests.append(advance(march, count, idle + taken, ahead))
        taken += 1
    return conquests


cdef tuple summarise(March* march, list conquests):
    """Long chains add up rounding errors; dividing by the total keeps each chance within 1."""
    cdef double total = 0, won = 0, attackers = 0, defenders = 0
    cdef Ending* ending
    for ending in march.ends[:march.count]:
        total += ending.chance
        won += ending.chance if ending.defenders == 0 else 0
    for ending in march.ends[:march.count]:
        ending.chance /= total
        attackers += ending.chance * ending.stack
        defenders += ending.chance * ending.defenders
    conquests = [min(<double>chance / total, 1.0) for chance in conquests]
    conquests[len(conquests) - 1] = won / total
    packed = PyBytes_FromStringAndSize(<char*>march.ends, march.count * sizeof(Ending))
    return tuple(conquests), attackers, defenders, packed


def fight_chain(int stack, int idle, int stop_at, list battles not None):
    """Attack with `stack` through `battles`, each (defenders, dice rule).

    `idle` more armies stay at home, and count towards `stop_at` there. Returns the chance of each
    conquest, the mean attackers and defenders left, and the endings for `unpack_endings`.
    """
    cdef int defenders, ahead = 0
    cdef size_t room = 2 * <size_t>max(stack, 0)  # for the conquests, and for stacks that stop
    cdef DiceRule rule
    for defenders, rule in battles:
        check_battle(stack, defenders, stop_at)
        ahead += defenders
        check_battle(stack, 0 if rule is None else ahead, stop_at)
        room += most_endings(MOST_SHORT_ENDINGS, defenders)
    check_battle(stack, ahead, 1)
    if not 0 <= idle <= 2**24:
        raise ValueError("no such reserve")
    cdef March march = March(NULL, 0, NULL, 1, stack)
    march.ends = <Ending*>malloc(room * sizeof(Ending) + stack * sizeof(double))
    if march.ends == NULL:
        raise MemoryError
    try:
        march.chances = <double*>(march.ends + room)
        march.chances[0] = 1
        return summarise(&march, follow(&march, battles, idle, stop_at, ahead))
    finally:
        free(march.ends)


cdef int best_first(const void* left, const void* right) noexcept nogil:
    cdef const Ending* first = <const Ending*>left
    cdef const Ending* second = <const Ending*>right
    return first.defenders - second.defenders or second.stack - first.stack


def unpack_endings(bytes packed not None, tuple defenders not None, type row not None):
    """Each distinct ending as a `row` (conquered, attackers, defenders, chance), best first."""
    cdef bytearray copy = bytearray(packed)
    cdef Ending* ends = <Ending*><char*>copy
    cdef int count = len(packed) // sizeof(Ending), conquered = len(defenders), ahead = 0, i
    cdef list rows = []
    qsort(ends, count, sizeof(Ending), best_first)
    new_row = tuple.__new__
    for i in range(count):
        if i + 1 < count and best_first(ends + i, ends + i + 1) == 0:
            ends[i + 1].chance += ends[i].chance
            continue
        while conquered and ends[i].defenders > ahead:
            conquered -= 1
            ahead += <int>defenders[conquered]
        rows.append(new_row(row, (conquered, ends[i].stack, ends[i].defenders, ends[i].chance)))
    return tuple(rows)
