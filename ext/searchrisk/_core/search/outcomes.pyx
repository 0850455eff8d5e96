"""How a battle may end: every ending, or a few buckets that stand for them."""

from libc.math cimport sqrtf
from libc.stdlib cimport free, malloc

from searchrisk._core.base.rng cimport golden_fraction
from searchrisk._core.battle.dice cimport BattleModel
from searchrisk._core.battle.endings cimport battle_endings, most_endings
from searchrisk._core.battle.forecast cimport Bucket, battle_buckets, win_chance
from searchrisk._core.game.state cimport Territory
from searchrisk._core.routes.costs cimport variance_to_take
from searchrisk._core.search.team cimport out_of_memory

cdef enum:
    MOST_UNMERGED = 4  # endings of an attack that may stop early, as after a single roll
    RETREATS = 8  # buckets

cdef float NEARLY_SURE = 0.97
cdef double NEGLIGIBLE = 0.006  # with one bucket, a side of a battle this unlikely is left out


cdef inline void dither(Bucket* bucket, int most, int conquests) noexcept nogil:
    """Rounds up and down by turns. A run of like battles would else drift away from its mean."""
    cdef double offset = golden_fraction(conquests)
    cdef int stack = max(2, min(<int>(bucket.stack + <double>bucket.surplus + offset), most))
    bucket.surplus += bucket.stack - stack
    bucket.stack = stack


cdef inline float variance_at(const Doubt* doubt, const State* state, int source) noexcept nogil:
    if source != doubt.source and source != doubt.target or doubt.variance == 0:
        return 0
    return doubt.variance * min(<float>state.territories[source].armies / doubt.stack, <float>1)


cdef int blurred_buckets(
    BattleModel model, int stack, int defenders, float* variance, Bucket* out
) noexcept nogil:
    """A conquest and a defeat, for a stack that is only known to within `variance`.

    Three stacks stand for its spread. `variance` becomes that of the stacks that conquer.
    """
    cdef int step = <int>(sqrtf(3 * variance[0]) + <float>0.5)
    cdef float tail = variance[0] / (2 * step * step)
    cdef float[2] chances = [0, 0], sums = [0, 0]
    cdef float squares = 0, weight, size
    cdef Bucket[2] found
    cdef int point, index, side, count = 0
    for point in range(-1, 2):
        weight = tail if point else 1 - 2 * tail
        if stack + point * step < 2:
            chances[1] += weight
            sums[1] += weight * defenders
            continue
        for index in range(battle_buckets(model, stack + point * step, defenders, 1, 1, found)):
            side = found[index].defenders > 0
            size = found[index].surplus
            size = found[index].defenders - size if side else found[index].stack + size
            chances[side] += weight * found[index].chance
            sums[side] += weight * found[index].chance * size
            squares += weight * found[index].chance * size * size * (1 - side)
    if chances[0] > 0:
        size = sums[0] / chances[0]
        variance[0] = max(squares / chances[0] - size * size, <float>0)
        index = max(2, min(<int>(size + <float>0.5), stack))
        out[0] = Bucket(index, 0, chances[0], size - index)
        count = 1
    if chances[1] > 0:
        size = sums[1] / chances[1]
        index = max(1, min(<int>(size + <float>0.5), defenders))
        out[count] = Bucket(1, index, chances[1], index - size)
        count += 1
    return count


cdef int share_endings(
    Bucket* buckets, int count, const Ending* endings, int total, bint is_fine
) noexcept nogil:
    """Makes the buckets of a whole battle stand for the endings of one that may stop early.

    The conquests keep their stacks, so what the graph knows of them still holds. The retreats get
    four buckets by the defenders left, and if it `is_fine`, two of each by the last roll's loss.
    """
    cdef float[<int>RETREATS] stacks, defenders
    cdef float retreats = 1e-20, mean = 0, squares = 0, spread
    cdef int conquests = 0, stop = 0, index, kept = 0
    cdef Ending ending
    while conquests < count and buckets[conquests].defenders == 0:
        conquests += 1
    if conquests == 0 and endings[0].defenders == 0:  # which only true dice allow
        buckets[0], conquests = Bucket(endings[0].stack, 0, 0, 0), 1
    for index in range(<int>RETREATS):
        stacks[index] = defenders[index] = 0
    for index in range(conquests + RETREATS):
        buckets[index].chance = buckets[index].surplus = 0
    for ending in endings[:total]:
        if ending.defenders:
            retreats += ending.chance
            mean, stop = mean + ending.chance * ending.defenders, max(stop, ending.stack)
            squares += ending.chance * ending.defenders * ending.defenders
    mean /= retreats
    spread = sqrtf(max(squares / retreats - mean * mean, <float>0.01))
    for ending in endings[:total]:
        if ending.defenders:
            index = <int>min(max(2 + (ending.defenders - mean) / spread, <float>0), <float>3)
            index = 2 * index + (is_fine and ending.stack < stop)
            buckets[conquests + index].chance += ending.chance
            stacks[index] += ending.chance * ending.stack
            defenders[index] += ending.chance * ending.defenders
        else:
            index = 0
            while index + 1 < conquests and (
                2 * ending.stack < buckets[index].stack + buckets[index + 1].stack
            ):
                index += 1
            buckets[index].chance += ending.chance
            buckets[index].surplus += ending.chance * (ending.stack - buckets[index].stack)
    for index in range(conquests + RETREATS):
        if buckets[index].chance > 1e-9:
            buckets[kept] = buckets[index]
            if index < conquests:
                buckets[kept].surplus /= buckets[kept].chance
            else:
                buckets[kept] = mean_retreat(
                    buckets[index].chance, stacks[index - conquests], defenders[index - conquests]
                )
            kept += 1
    return kept


cdef inline Bucket mean_retreat(float chance, float stacks, float defenders) noexcept nogil:
    """From the sums of its endings' armies, each times its chance."""
    cdef int stack = <int>(stacks / chance + <float>0.5)
    cdef int left = <int>(defenders / chance + <float>0.5)
    return Bucket(stack, left, chance, (stacks - defenders) / chance - (stack - left))


cdef int reserve(Endings* endings, int count) except -1 nogil:
    if count > endings.capacity:
        free(endings.items)
        endings.items, endings.capacity = <Ending*>malloc(2 * count * sizeof(Ending)), 0
        if endings.items == NULL:
            out_of_memory()
        endings.capacity = 2 * count
    return 0


cdef int list_endings(Endings* endings, const State* state, Move attack) except -1 nogil:
    """Puts them in `endings`, the attacker's best first, and returns how many."""
    cdef const Territory* target = &state.territories[attack.target]
    cdef int stack = state.territories[attack.source].armies
    reserve(endings, most_endings(stack, target.armies))
    cdef int count = battle_endings(
        target.battle, stack, target.armies, attack.armies, endings.items
    )
    return count if count >= 0 else out_of_memory()


cdef int list_or_merge_endings(Endings* endings, const State* state, Move attack) except -1 nogil:
    """The same, but the finest buckets stand for a great battle that is fought to the end."""
    cdef const Territory* target = &state.territories[attack.target]
    cdef Bucket[<int>MOST_BUCKETS] buckets
    if attack.armies > 1 or not is_great(state, attack):
        return list_endings(endings, state, attack)
    cdef int stack = state.territories[attack.source].armies, index
    cdef int count = battle_buckets(target.battle, stack, target.armies, 8, 4, buckets)
    reserve(endings, count)
    for index in range(count):
        endings.items[index] = Ending(
            buckets[index].stack, buckets[index].defenders, buckets[index].chance
        )
    return count


cdef int keep_likely(
    const Bucket* buckets, int count, double least, float variance, Outcome* outcomes
) noexcept nogil:
    cdef double[2] sides = [0, 0]
    cdef double kept = 0
    cdef int index, listed = 0
    cdef Bucket bucket
    for bucket in buckets[:count]:
        sides[bucket.defenders > 0] += bucket.chance
    for bucket in buckets[:count]:
        if sides[bucket.defenders > 0] >= least and bucket.chance > 0:
            outcomes[listed] = Outcome(
                bucket.chance, bucket.stack, bucket.defenders, bucket.surplus, 0
            )
            if bucket.defenders == 0:  # a small stack that won cannot have lost much
                outcomes[listed].variance = min(variance, <float>0.4 * bucket.stack * bucket.stack)
            kept += bucket.chance
            listed += 1
    for index in range(listed):
        outcomes[index].chance /= kept
    return listed


cdef int merge_endings(
    Endings* endings, const State* state, Move attack, int conquests, const Doubt* doubt,
    Outcome* outcomes,
) except -1 nogil:
    """With up to `conquests` buckets for those, the attacker's best first. Returns how many."""
    cdef int stack = state.territories[attack.source].armies
    cdef const Territory* target = &state.territories[attack.target]
    cdef Bucket[<int>MOST_BUCKETS] buckets
    cdef float variance = variance_at(doubt, state, attack.source)
    cdef int total = list_endings(endings, state, attack) if attack.armies > 1 else 0, count
    if 0 < total <= MOST_UNMERGED:
        for count in range(total):
            buckets[count] = Bucket(
                endings.items[count].stack, endings.items[count].defenders,
                endings.items[count].chance, 0,
            )
        return keep_likely(buckets, total, 0, 0, outcomes)
    if variance > 1 and win_chance(
        target.battle, max(stack - 1 - <int>sqrtf(3 * variance), 0), target.armies
    ) < NEARLY_SURE:
        count = blurred_buckets(target.battle, stack, target.armies, &variance, buckets)
        conquests = 1
    else:
        count = battle_buckets(
            target.battle, stack, target.armies, conquests, 1 + conquests // 4, buckets
        )
    variance += variance_to_take(state, attack.target) / (conquests * conquests)
    if conquests == 1 and state.turn.conquered and buckets[0].defenders == 0:
        dither(&buckets[0], stack, state.territory_count[state.turn.mover])
    if total:
        count = share_endings(buckets, count, endings.items, total, conquests > 1)
    return keep_likely(buckets, count, NEGLIGIBLE / conquests, variance, outcomes)
