"""Battles in constant time: exact tables for small ones, and a normal curve beyond.

A battle has two sides, conquest and defeat. The endings of a side differ only in what its winner
lost, so one routine merges either side into buckets.
"""

from libc.math cimport M_PI, M_SQRT2, sqrt

from searchrisk._core.base.elementary cimport erfc, exp
from searchrisk._core.battle.balance cimport balance
from searchrisk._core.battle.dice cimport (
    CLASSIC_BATTLE,
    MODEL_DICE,
    STANDARD_MODELS,
    USUAL_DICE,
    Model,
    check_battle,
    full_pairs,
    mean_loss,
)
from searchrisk._core.battle.endings cimport Ending, battle_endings

cdef extern from "<math.h>" nogil:
    float sqrtf(float)  # one instruction, given -fno-math-errno


cdef enum:
    STEPS = 128  # of a tally, and of the normal curve
    TALLIED = 40  # a win over fewer armies than this is split by its exact tally

cdef float UNLIKELY = 1e-4
cdef float REACH = 5  # the curve covers this many deviations each way
cdef float STEPS_PER_DEVIATION = (STEPS - 2) / (2 * REACH)
cdef float BUCKET_REACH = 2.2  # buckets share this many deviations each way of the mean
cdef float BALANCED_SPREAD = 0.58  # what Balanced Blitz leaves of a normal curve's deviation

cdef struct CurvePoint:
    float chance  # of falling below this point
    float saving  # how far below the mean such a fall is, on average

# Fitted to the exact chain; the tests hold the error under 0.005.
FITS[0] = Fit(-0.72, 1.1929, 1.0335)
FITS[1] = Fit(1.19, 2.3351, 3.3391)

cdef Side SIDES[<int>STANDARD_MODELS][FORECAST_SIZE][FORECAST_SIZE][2]
cdef Tally TALLIES[<int>STANDARD_MODELS][2][TALLIED][STEPS]  # [side][the loser's armies][losses]
cdef Tally CURVE_TALLY[STEPS]
cdef CurvePoint CURVES[2][STEPS]  # [balanced or not]


cdef inline float deviation(BattleModel model, float attackers, float defenders) noexcept nogil:
    return sqrtf(
        FITS[model].attacker_variance * attackers + FITS[model].defender_variance * defenders
    )


cdef inline float margin(BattleModel model, int attackers, int defenders) noexcept nogil:
    return attackers - EXCHANGE_RATES[model] * defenders + FITS[model].lead


cdef inline float curve_place(float deviations) noexcept nogil:
    return (min(max(deviations, -REACH), REACH) + REACH) * STEPS_PER_DEVIATION


cdef inline CurvePoint curve_at(BattleModel model, float deviations) noexcept nogil:
    cdef float place = curve_place(deviations)
    cdef const CurvePoint* point = &CURVES[MODEL_DICE[model].balanced][<int>place]
    cdef float part = place - <int>place
    return CurvePoint(
        point.chance + part * (point[1].chance - point.chance),
        point.saving + part * (point[1].saving - point.saving),
    )


cdef float large_win_chance(BattleModel model, int attackers, int defenders) noexcept nogil:
    if attackers <= 0 or defenders <= 0:
        return attackers > 0
    return curve_at(
        model, margin(model, attackers, defenders) / deviation(model, attackers, defenders)
    ).chance


cdef inline void estimate_sides(
    BattleModel model, int attackers, int defenders, Side* sides
) noexcept nogil:
    cdef float spread = deviation(model, attackers, defenders)
    cdef float lead = margin(model, attackers, defenders) / spread
    cdef CurvePoint won = curve_at(model, lead), held = curve_at(model, -lead)
    cdef int tabled = min(attackers, FORECAST_SIZE - 1)
    sides[CONQUEST] = Side(won.chance, expected_losses(model, defenders) - spread * won.saving)
    sides[DEFEAT] = Side(
        held.chance,
        DEFENSE_COSTS[model][tabled]
        + (attackers - tabled - spread * held.saving) / EXCHANGE_RATES[model],
    )


cdef inline Bucket make_bucket(int side, int armies, float chance, float losses) noexcept nogil:
    """The bucket in which the winner of `side`, who had `armies`, lost `losses` on average."""
    cdef int lost = max(0, min(<int>(losses + <float>0.5), armies - 1))
    if side == CONQUEST:
        return Bucket(armies + 1 - lost, 0, chance, lost - losses)
    return Bucket(1, armies - lost, chance, losses - lost)


cdef struct Shape:  # how a side's chance is spread over `steps` steps of losses
    const Tally* tally
    int steps
    float step  # in armies
    Tally last[2]  # stand in for tally[steps - 1] and tally[steps]


cdef inline const TalliedSide* own_tally(
    BattleModel model, int side, int attackers, int defenders
) noexcept nogil:
    """Beyond the table, a winner who was already sure at its edge loses just as much."""
    cdef int edge = FORECAST_SIZE - 1
    cdef const TalliedSide* own = tallied_sides(model, min(attackers, edge), min(defenders, edge))
    own += side
    if (attackers | defenders) <= edge:
        return own
    return own if (attackers if side else defenders) <= edge and own.whole.chance > 0.99 else NULL


cdef inline void find_shape(
    BattleModel model, int side, int attackers, int defenders, Side whole, Shape* shape
) noexcept nogil:
    cdef int winner = defenders if side else attackers, loser = attackers if side else defenders
    cdef float spread, lead, fighting, worst
    cdef Tally before
    cdef bint is_tallied = loser < TALLIED and model < STANDARD_MODELS
    cdef const TalliedSide* own = NULL if model < STANDARD_MODELS else own_tally(
        model, side, attackers, defenders
    )
    if own:
        shape.tally, shape.steps, shape.step = own.tally, own.steps, 1
    elif is_tallied:
        shape.tally = TALLIES[model][side][loser]
        shape.steps, shape.step = min(winner, STEPS - 1), 1
    else:
        lead = margin(model, attackers, defenders) / deviation(model, attackers, defenders)
        # Only the armies that fight add to the spread, so the weaker side sets it.
        fighting = min(<float>attackers, EXCHANGE_RATES[model] * defenders)
        spread = deviation(model, fighting, fighting / EXCHANGE_RATES[model])
        shape.tally = CURVE_TALLY
        shape.steps = <int>curve_place(-lead if side else lead) + 1
        shape.step = spread / STEPS_PER_DEVIATION / (EXCHANGE_RATES[model] if side else <float>1)
        if MODEL_DICE[model].balanced:
            shape.step *= BALANCED_SPREAD
    shape.last[0], shape.last[1] = shape.tally[shape.steps - 1], shape.tally[shape.steps]
    if is_tallied and winner < FORECAST_SIZE:
        # The last two armies roll fewer dice than the tally assumes. The side's exact chance and
        # mean leave only one way to share the rest between their two endings.
        before = shape.tally[winner - 2]
        shape.last[1].chance, shape.last[1].losses = whole.chance, whole.chance * whole.losses
        worst = shape.last[1].losses - before.losses - (winner - 2) * (whole.chance - before.chance)
        shape.last[0].chance = whole.chance - worst
        shape.last[0].losses = shape.last[1].losses - (winner - 1) * worst


cdef int split_side(
    int side, int armies, Side whole, const Shape* shape, int buckets, Bucket* out
) noexcept nogil:
    """Cut the likely losses into runs of equal width, which keeps most of the variance."""
    cdef Tally total = shape.tally[shape.steps], below = Tally(0, 0, 0), upto
    cdef float mean = total.losses / total.chance
    cdef float reach = BUCKET_REACH * sqrtf(max(total.squares / total.chance - mean * mean, 0))
    cdef float start = max(mean + <float>0.5 - reach, 0), end = mean + <float>0.5 + reach
    cdef float width = (min(end, <float>shape.steps) - start) / buckets
    cdef float scale = whole.chance / shape.last[1].chance, chance
    cdef float origin = whole.losses - shape.step * shape.last[1].losses / shape.last[1].chance
    cdef int i, cut = 0
    for i in range(buckets):
        cut = max(cut + 1, <int>(start + (i + 1) * width + <float>0.5))
        cut = shape.steps if i == buckets - 1 else min(cut, shape.steps - (buckets - 1 - i))
        upto = shape.tally[cut] if cut < shape.steps - 1 else shape.last[cut - shape.steps + 1]
        chance = upto.chance - below.chance
        out[buckets - 1 - i if side else i] = make_bucket(
            side, armies, scale * chance,
            origin + shape.step * (upto.losses - below.losses) / chance,
        )
        below = upto
    return buckets


cdef inline int side_buckets(
    BattleModel model, int side, int attackers, int defenders, Side whole, int buckets, Bucket* out
) noexcept nogil:
    cdef int armies = defenders if side else attackers
    cdef Shape shape
    if whole.chance < UNLIKELY:
        return 0
    if buckets == 1 or armies == 1:
        out[0] = make_bucket(side, armies, whole.chance, whole.losses)
        return 1
    find_shape(model, side, attackers, defenders, whole, &shape)
    return split_side(side, armies, whole, &shape, min(buckets, shape.steps), out)


cdef int battle_buckets(
    BattleModel model, int stack, int defenders, int conquests, int defeats, Bucket* out
) noexcept nogil:
    cdef int attackers = stack - 1, count, i
    cdef Side estimates[2]
    cdef const Side* sides = estimates
    if (attackers | defenders) >= FORECAST_SIZE:
        estimate_sides(model, attackers, defenders, estimates)
    elif model < STANDARD_MODELS:
        sides = SIDES[model][attackers][defenders]
    else:
        for i in range(2):
            estimates[i] = tallied_sides(model, attackers, defenders)[i].whole
    count = side_buckets(model, CONQUEST, attackers, defenders, sides[CONQUEST], conquests, out)
    count += side_buckets(model, DEFEAT, attackers, defenders, sides[DEFEAT], defeats, out + count)
    if min(sides[CONQUEST].chance, sides[DEFEAT].chance) < UNLIKELY:
        for i in range(count):
            out[i].chance /= max(sides[CONQUEST].chance, sides[DEFEAT].chance)
    return count


cdef void fill_sides(BattleModel model) noexcept:
    """Work back from the end of each battle; `losses` is weighted by `chance` on the way."""
    cdef double sums[FORECAST_SIZE][FORECAST_SIZE][4]
    cdef double* here
    cdef const double* after
    cdef double share
    cdef int attackers, defenders, attack, defense, pairs, lost, side
    for attackers in range(FORECAST_SIZE):
        for defenders in range(FORECAST_SIZE):
            here = sums[attackers][defenders]
            here[0], here[1] = attackers > 0 and defenders == 0, attackers == 0
            here[2] = here[3] = 0
            attack = min(attackers, <int>USUAL_DICE)
            defense = min(defenders, MODEL_DICE[model].defense)
            pairs = min(attack, defense)
            for lost in range(pairs + 1 if pairs else 0):
                share = MODEL_DICE[model].chance[attack][defense][lost]
                after = sums[attackers - lost][defenders - pairs + lost]
                here[0] += share * after[0]
                here[1] += share * after[1]
                here[2] += share * (after[2] + lost * after[0])
                here[3] += share * (after[3] + (pairs - lost) * after[1])
            WIN_CHANCES[model][attackers][defenders] = here[0]
            for side in range(2):
                SIDES[model][attackers][defenders][side] = Side(
                    here[side], here[2 + side] / here[side] if here[side] else 0
                )


cdef void fill_costs(BattleModel model) noexcept:
    """What a loser of each size costs a winner who always rolls all the dice."""
    cdef const double* roll
    cdef double loss = mean_loss(&MODEL_DICE[model]), total, stall
    cdef float* costs
    cdef int defense_dice = full_pairs(&MODEL_DICE[model])
    cdef int side, loser, attack, defense, pairs, cost
    EXCHANGE_RATES[model] = loss / (defense_dice - loss)
    for side in range(2):
        costs = &DEFENSE_COSTS[model][0] if side else &CONQUEST_COSTS[model][0]
        for loser in range(1, FORECAST_SIZE):
            attack = min(loser, <int>USUAL_DICE) if side else USUAL_DICE
            defense = defense_dice if side else min(loser, defense_dice)
            pairs = min(attack, defense)
            roll = MODEL_DICE[model].chance[attack][defense]
            stall = roll[0 if side else pairs]
            total = stall * pairs
            for cost in range(pairs):
                total += roll[pairs - cost if side else cost] * (cost + costs[loser - pairs + cost])
            costs[loser] = total / (1 - stall)


cdef void add_up(const double* chances, Tally* tally) noexcept:
    cdef double chance = 0, losses = 0, squares = 0
    cdef int lost
    for lost in range(STEPS):
        tally[lost] = Tally(chance, losses, squares)
        chance += chances[lost]
        losses += chances[lost] * lost
        squares += chances[lost] * lost * lost


cdef int fill_tallies(BattleModel model, int side) except -1:
    cdef Ending endings[5 * (STEPS + TALLIED)]
    cdef double chances[STEPS]
    cdef int loser, stack, defenders, count, i, lost
    for loser in range(1, TALLIED):
        stack = 1 + (loser if side else STEPS + 2)
        defenders = STEPS + 2 if side else loser
        count = battle_endings(model, stack, defenders, 1, endings)
        if count < 0:
            raise MemoryError
        for lost in range(STEPS):
            chances[lost] = 0
        for i in range(count):
            lost = defenders - endings[i].defenders if side else stack - endings[i].stack
            if (endings[i].defenders > 0) == side and lost < STEPS:
                chances[lost] = endings[i].chance
        add_up(chances, TALLIES[model][side][loser])
    return 0


cdef void fill_curve() noexcept:
    cdef double chances[STEPS]
    cdef CurvePoint* curve = CURVES[0]
    cdef double point, below
    cdef int i
    for i in range(STEPS):
        point = i / <double>STEPS_PER_DEVIATION - REACH
        below = erfc(-point / M_SQRT2) / 2
        chances[i] = exp(-point * point / 2) / sqrt(2 * M_PI)
        curve[i] = CurvePoint(below, chances[i] / below)
    curve[0].chance = 0
    curve[STEPS - 2] = curve[STEPS - 1] = CurvePoint(1, 0)
    add_up(chances, CURVE_TALLY)


cdef void fill_balanced_curve() noexcept:
    """Each step of the true curve stands for an ending; those below a point are its conquests."""
    cdef const CurvePoint* curve = CURVES[0]
    cdef Ending endings[STEPS]
    cdef double chance, saving, below
    cdef int point, i
    for point in range(STEPS):
        for i in range(STEPS - 1):
            endings[i] = Ending(i, i >= point, curve[i + 1].chance - curve[i].chance)
        chance = saving = 0
        for i in range(balance(endings, STEPS - 1)):
            if endings[i].defenders == 0:
                chance += endings[i].chance
                below = REACH - (endings[i].stack + 0.5) / STEPS_PER_DEVIATION
                saving += endings[i].chance * below
        CURVES[1][point] = CurvePoint(chance, saving / chance if chance else curve[point].saving)


cdef int fill_tables() except -1:
    cdef BattleModel model
    fill_curve()
    fill_balanced_curve()
    for model in range(<int>STANDARD_MODELS):
        fill_sides(model)
        fill_costs(model)
        fill_tallies(model, CONQUEST)
        fill_tallies(model, DEFEAT)
    return 0


fill_tables()


def forecast_win(Model model not None, int attackers, int defenders):
    """`win_chance`, for Python."""
    check_battle(max(attackers, 1) + 1, max(defenders, 1), 1)
    return win_chance(model.number, attackers, defenders)


def forecast_losses(Model model not None, int defenders):
    """`expected_losses`, for Python."""
    check_battle(2, defenders or 1, 1)
    return expected_losses(model.number, defenders)


cdef check_buckets(int stack, int defenders, int conquests, int defeats):
    check_battle(stack, defenders, 1)
    if not (1 <= conquests <= 8 and 1 <= defeats <= 4):
        raise ValueError("no such number of buckets")


def list_buckets(Model model not None, int stack, int defenders, int conquests, int defeats):
    """`battle_buckets` as (stack, defenders, chance, surplus) tuples; for tests."""
    cdef Bucket out[12]
    check_buckets(stack, defenders, conquests, defeats)
    cdef int count = battle_buckets(model.number, stack, defenders, conquests, defeats, out)
    return [(out[i].stack, out[i].defenders, out[i].chance, out[i].surplus) for i in range(count)]


def repeat_forecasts(int size, int conquests, int defeats):
    """Forecast each battle up to `size` a side; with no conquests, just its chance. For timing."""
    cdef Bucket out[12]
    cdef int attackers, defenders, count = 0
    cdef float wins[4]
    wins[:] = [0, 0, 0, 0]
    check_buckets(size + 1, size, conquests or 1, defeats)
    for attackers in range(1, size + 1):
        for defenders in range(1, size + 1):
            if conquests:
                count += battle_buckets(
                    CLASSIC_BATTLE, attackers + 1, defenders, conquests, defeats, out
                )
            else:
                wins[defenders & 3] += win_chance(CLASSIC_BATTLE, attackers, defenders)
    return count + wins[0] + wins[1] + wins[2] + wins[3]
