"""What chance may make of a move: every ending of a battle, or a few that stand for them."""

from libc.math cimport sqrtf
from libc.stdlib cimport free, malloc, realloc

from searchrisk._core.base.logarithm cimport quick_log
from searchrisk._core.base.rng cimport golden_fraction
from searchrisk._core.battle.dice cimport BattleModel
from searchrisk._core.battle.endings cimport battle_endings, most_endings
from searchrisk._core.battle.forecast cimport Bucket, battle_buckets, win_chance
from searchrisk._core.game.cards cimport is_set, set_chance
from searchrisk._core.game.rules cimport ATTACK, TRADE
from searchrisk._core.game.state cimport UNKNOWN, Card, Territory
from searchrisk._core.routes.costs cimport variance_to_take

cdef enum:
    MOST_BUCKETS = 12
    MOST_UNMERGED = 4  # endings of an attack that may stop early, as after a single roll
    MOST_SORTED = 256  # of a longer list, the rest keeps its order

cdef float NEARLY_SURE = 0.97


cdef inline void sort_by_chance(Outcome* outcomes, int count) noexcept nogil:
    cdef Outcome moving
    cdef int index, place
    for index in range(1, min(count, MOST_SORTED)):
        moving, place = outcomes[index], index
        while place > 0 and outcomes[place - 1].chance < moving.chance:
            outcomes[place] = outcomes[place - 1]
            place -= 1
        outcomes[place] = moving


cdef inline Outcome battle_outcome(double chance, int stack, int defenders) noexcept nogil:
    return Outcome(chance, Luck(stack, defenders, Card(UNKNOWN, -1), False), 0, 0, 0)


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


cdef int share_endings(Bucket* buckets, int count, const Ending* endings, int total) noexcept nogil:
    """Makes the buckets of a whole battle stand for the endings of one that may stop early.

    The conquests keep their stacks, so what the table knows of them still holds. The retreats
    get two new buckets, on either side of their mean.
    """
    cdef float[2] stacks = [0, 0], defenders = [0, 0]
    cdef float retreats = 1e-20, mean = 0
    cdef int conquests = 0, index, kept = 0
    cdef Ending ending
    while conquests < count and buckets[conquests].defenders == 0:
        conquests += 1
    for index in range(conquests + 2):
        buckets[index].chance = buckets[index].surplus = 0
    for ending in endings[:total]:
        retreats += ending.chance * (ending.defenders > 0)
        mean += ending.chance * ending.defenders
    for ending in endings[:total]:
        if ending.defenders:
            index = ending.defenders * retreats > mean
            buckets[conquests + index].chance += ending.chance
            stacks[index] += ending.chance * ending.stack
            defenders[index] += ending.chance * ending.defenders
        elif conquests:
            index = 0
            while index + 1 < conquests and (
                2 * ending.stack < buckets[index].stack + buckets[index + 1].stack
            ):
                index += 1
            buckets[index].chance += ending.chance
            buckets[index].surplus += ending.chance * (ending.stack - buckets[index].stack)
    for index in range(conquests + 2):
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


cdef inline int merged_endings(
    const SearchParams* params, const State* state, Move move, int depth, const Doubt* doubt,
    const Ending* endings, int total, Outcome* outcomes,
) noexcept nogil:
    """Only an attack that may stop early needs its `endings`. For any other, their `total` is 0."""
    cdef const Territory* source = &state.territories[move.source]
    cdef const Territory* target = &state.territories[move.target]
    cdef Bucket[<int>MOST_BUCKETS] buckets
    cdef int detail = max(depth - params.bucket_depth + params.bucket_step, 0) // params.bucket_step
    cdef float variance = variance_at(doubt, state, move.source)
    cdef BattleModel model = target.battle
    cdef int count
    if variance > 1 and win_chance(
        model, max(source.armies - 1 - <int>sqrtf(3 * variance), 0), target.armies
    ) < NEARLY_SURE:
        count, detail = blurred_buckets(model, source.armies, target.armies, &variance, buckets), 0
    else:
        count = battle_buckets(
            model, source.armies, target.armies, min(1 + detail, 8), min(1 + detail // 3, 4),
            buckets,
        )
    variance += variance_to_take(state, move.target) / ((1 + detail) * (1 + detail))
    cdef double[2] sides = [0, 0]
    cdef double side, kept = 0
    cdef float survivors
    cdef int index, listed = 0
    if detail == 0 and state.turn.conquered and buckets[0].defenders == 0:
        dither(&buckets[0], source.armies, state.territory_count[state.turn.mover])
    if total:
        count = share_endings(buckets, count, endings, total)
    for index in range(count):
        sides[buckets[index].defenders > 0] += buckets[index].chance
    for index in range(count):
        side = sides[buckets[index].defenders > 0]
        if side >= params.negligible / (1 + detail):
            outcomes[listed] = battle_outcome(
                buckets[index].chance, buckets[index].stack, buckets[index].defenders
            )
            outcomes[listed].surplus = buckets[index].surplus
            if buckets[index].defenders == 0:
                # A small stack that won cannot have lost much.
                survivors = buckets[index].stack
                outcomes[listed].variance = min(variance, <float>0.4 * survivors * survivors)
            if depth > 0:
                # The buckets of one side lead to much the same play, so their split costs little.
                outcomes[listed].cost = <int>(
                    0.5 - params.side_cost * quick_log(side)
                    - params.bucket_cost * quick_log(buckets[index].chance / side + 1e-9)
                )
            kept += buckets[index].chance
            listed += 1
    for index in range(listed):
        outcomes[index].chance /= kept
    return listed


cdef inline int every_ending(
    const State* state, Move move, Ending* endings, Outcome* outcomes
) noexcept nogil:
    cdef const Territory* target = &state.territories[move.target]
    cdef int stack = state.territories[move.source].armies
    cdef int count = battle_endings(target.battle, stack, target.armies, move.armies, endings)
    cdef int index
    for index in range(count):
        outcomes[index] = battle_outcome(
            endings[index].chance, endings[index].stack, endings[index].defenders
        )
    sort_by_chance(outcomes, count)  # the likeliest first, for the earliest cutoff
    return max(count, 0)


cdef bint reserve_outcomes(Outcomes* outcomes, int count) noexcept nogil:
    cdef int capacity = 2 * (outcomes.count + count)
    cdef void* items
    if outcomes.count + count <= outcomes.capacity:
        return True
    free(outcomes.endings)
    outcomes.endings = <Ending*>malloc(capacity * sizeof(Ending))
    items = realloc(outcomes.items, capacity * sizeof(Outcome))
    if items != NULL:
        outcomes.items = <Outcome*>items
    outcomes.capacity = capacity if items != NULL and outcomes.endings != NULL else 0
    return outcomes.capacity > 0


cdef int exact_outcomes(Outcomes* outcomes, const State* state, Move move) noexcept nogil:
    cdef int count = MOST_BUCKETS  # which may take the endings' place
    if move.kind == ATTACK:
        count += most_endings(
            state.territories[move.source].armies, state.territories[move.target].armies
        )
    if not reserve_outcomes(outcomes, count):
        return 0
    cdef Outcome* found = outcomes.items + outcomes.count
    if move.kind == ATTACK:
        return every_ending(state, move, outcomes.endings, found)
    found[0] = battle_outcome(1, 0, 0)
    if move.kind != TRADE or is_set(state, move.source, move.target, move.armies):
        return 1
    found[1] = found[0]
    found[0].chance = set_chance(state, state.turn.mover, 0)
    found[1].chance, found[1].luck.no_set = 1 - found[0].chance, True
    return 1 + (found[1].chance > 0)


cdef int merged_outcomes(
    Outcomes* outcomes, const State* state, Move move, int depth
) noexcept nogil:
    cdef const SearchParams* params = outcomes.params
    cdef Outcome* found
    cdef int count = 0, index
    if move.kind != ATTACK or move.armies > 1:
        count = exact_outcomes(outcomes, state, move)
        found = outcomes.items + outcomes.count
        if count <= MOST_UNMERGED:
            for index in range(count if move.kind == ATTACK else 0):
                found[index].cost = <int>(-params.side_cost * quick_log(found[index].chance + 1e-9))
            return count
    elif not reserve_outcomes(outcomes, MOST_BUCKETS):
        return 0
    return merged_endings(
        params, state, move, depth, &outcomes.doubt, outcomes.endings, count,
        outcomes.items + outcomes.count,
    )
