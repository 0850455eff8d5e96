"""The exact endings of a battle, by Osborne's Markov chain.

While both sides roll all their dice, each roll costs the same number of armies in all, so the
chances move as one band from an anti-diagonal to the next. What leaves that region lands in one
of two strips, four armies wide, which are then followed state by state.
"""

from libc.math cimport sqrt
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy, memset

from searchrisk._core.battle.balance cimport balance
from searchrisk._core.battle.dice cimport (
    MODEL_DICE,
    ONE_ROLL,
    STANDARD_MODELS,
    Dice,
    Model,
    attack_dice,
    check_battle,
    defense_dice,
    full_pairs,
    full_roll,
    is_single_roll,
    mean_loss,
)


cdef enum:
    STRIP = 4  # states across a strip
    PAD = 5  # room for zeros at each end of a band
    NARROW = 256  # a side this small keeps the band narrow, so every tail is followed
    LOCAL_DOUBLES = 1280  # smaller battles need no heap
    TABLED = 13  # stacks and defenders below this are looked up

cdef double UNDERFLOW = 1e-290  # stops short of denormals, which are slow
cdef double NEGLIGIBLE = 1e-21

cdef struct Band:
    double* chance  # by defenders lost
    double* spare
    int first
    int last

cdef struct Sweep:
    const Dice* dice
    int attackers  # at the start, without the army that stays behind
    int defenders
    int floor  # this many attackers roll no more
    int edge  # this many attackers roll no more, or roll fewer than all their dice
    double cutoff  # smaller chances are dropped
    double* thin_defense  # [attackers lost][defenders left], above the edge
    double* thin_attack  # [defenders lost][edge - attackers left]
    int thin_defense_rows  # rows written so far
    int thin_attack_rows


cdef int most_endings(int stack, int defenders) noexcept nogil:
    return stack + STRIP * defenders


cdef inline void deposit(Sweep* sweep, int attackers, int defenders, double chance) noexcept nogil:
    cdef int row
    if attackers <= sweep.edge:
        row = sweep.defenders - defenders
        sweep.thin_attack[STRIP * row + sweep.edge - attackers] += chance
        sweep.thin_attack_rows = max(sweep.thin_attack_rows, row + 1)
    else:
        row = sweep.attackers - attackers
        sweep.thin_defense[STRIP * row + defenders] += chance
        sweep.thin_defense_rows = max(sweep.thin_defense_rows, row + 1)


cdef inline void roll_band(Band* band, const Dice* dice) noexcept nogil:
    cdef const double* roll = full_roll(dice)
    cdef int pairs = full_pairs(dice), lost
    cdef double p0 = roll[0], p1 = roll[1], p2 = roll[2], p3 = roll[3]
    cdef double* old = band.chance
    cdef double* new = band.spare
    cdef Py_ssize_t i
    for i in range(1, PAD):
        old[band.first - i] = old[band.last + i] = 0
    band.last += pairs
    if pairs == 2:
        for i in range(band.first, band.last + 1):
            new[i] = p0 * old[i - 2] + p1 * old[i - 1] + p2 * old[i]
    elif pairs == 3:
        for i in range(band.first, band.last + 1):
            new[i] = p0 * old[i - 3] + p1 * old[i - 2] + p2 * old[i - 1] + p3 * old[i]
    else:
        for i in range(band.first, band.last + 1):
            new[i] = 0
            for lost in range(pairs + 1):
                new[i] += roll[lost] * old[i - pairs + lost]
    band.chance, band.spare = new, old


cdef inline void trim_band(Band* band, double cutoff) noexcept nogil:
    while band.first <= band.last and band.chance[band.last] < cutoff:
        band.last -= 1
    while band.first <= band.last and band.chance[band.first] < cutoff:
        band.first += 1


cdef void double_rolls(Band* band) noexcept nogil:
    """Convolve the band with itself, taking each pair of states once."""
    cdef double* old = band.chance
    cdef double* new = band.spare
    cdef double twice
    cdef Py_ssize_t i, j
    memset(new + 2 * band.first, 0, (2 * (band.last - band.first) + 1) * sizeof(double))
    for i in range(band.first, band.last + 1):
        new[2 * i] += old[i] * old[i]
        twice = 2 * old[i]
        for j in range(i + 1, band.last + 1):
            new[i + j] += twice * old[j]
    band[0] = Band(new, old, 2 * band.first, 2 * band.last)


cdef double rolls_within(int armies, double loss, int pairs) noexcept nogil:
    """The most rolls whose chance of costing `armies` is negligible, by Hoeffding's bound."""
    cdef double spread = 5.0 * pairs
    cdef double root = 2 * armies / (sqrt(spread * spread + 4 * loss * armies) + spread)
    return root * root


cdef int leap(const Sweep* sweep, Band* band) noexcept nogil:
    """Skip, by repeated squaring, the rolls that cannot reach a strip. Returns the armies lost."""
    cdef int pairs = full_pairs(sweep.dice), bit, i
    cdef double loss = mean_loss(sweep.dice), total = 0
    cdef int rolls = <int>min(
        rolls_within(sweep.attackers - sweep.edge - 1, loss, pairs),
        rolls_within(sweep.defenders - sweep.dice.defense, pairs - loss, pairs),
    )
    for bit in range(30, -1, -1):
        double_rolls(band)
        if rolls >> bit & 1:
            roll_band(band, sweep.dice)
        trim_band(band, sweep.cutoff)
    band.first = max(band.first, rolls * pairs - (sweep.attackers - sweep.edge - 1))
    band.last = min(band.last, sweep.defenders - sweep.dice.defense)
    for i in range(band.first, band.last + 1):
        total += band.chance[i]
    for i in range(band.first, band.last + 1):
        band.chance[i] /= total  # squaring also doubles the rounding error of the total
    return rolls * pairs


cdef inline void spill_band(Sweep* sweep, Band* band, int lost) noexcept nogil:
    """Move to the strips the ends of the band at which a side no longer rolls all its dice."""
    cdef int attackers = sweep.attackers - lost, i
    while band.first <= band.last and attackers + band.first <= sweep.edge:
        i = band.first
        deposit(sweep, attackers + i, sweep.defenders - i, band.chance[i])
        band.first += 1
    while band.first <= band.last and sweep.defenders - band.last < sweep.dice.defense:
        i = band.last
        deposit(sweep, attackers + i, sweep.defenders - i, band.chance[i])
        band.last -= 1


cdef void sweep_full_dice(
    Sweep* sweep, const Assault* assault, Band band, int lost
) noexcept nogil:
    """Follow the diagonals on which `lost` armies are gone, then a roll's worth more, and so on."""
    band.chance[0] = assault.chances[lost]
    if assault.count == 1 and sweep.cutoff == NEGLIGIBLE:
        band.chance[0] = 1
        lost = leap(sweep, &band)
        scale_band(&band, assault.chances[0])
    while True:
        spill_band(sweep, &band, lost)
        lost += full_pairs(sweep.dice)
        if lost >= assault.count:
            trim_band(&band, sweep.cutoff)
            if band.first > band.last:
                return
        roll_band(&band, sweep.dice)
        if lost < assault.count:
            band.chance[0] += assault.chances[lost]
            while band.last > 0 and band.chance[band.last] < sweep.cutoff:
                band.last -= 1


cdef inline void scale_band(Band* band, double factor) noexcept nogil:
    cdef int i
    for i in range(band.first, band.last + 1):
        band.chance[i] *= factor


cdef inline void roll_state(
    Sweep* sweep, int attackers, int defenders, double chance
) noexcept nogil:
    cdef int attack = min(attackers, sweep.dice.attack)
    cdef int defense = min(defenders, sweep.dice.defense)
    cdef int pairs = min(attack, defense), lost
    cdef const double* roll = sweep.dice.chance[attack][defense]
    for lost in range(pairs + 1):
        deposit(sweep, attackers - lost, defenders - pairs + lost, chance * roll[lost])


cdef void sweep_strips(Sweep* sweep) noexcept nogil:
    cdef int row = 0, column
    cdef double chance
    while row < sweep.thin_defense_rows:
        for column in range(sweep.dice.defense - 1, 0, -1):
            chance = sweep.thin_defense[STRIP * row + column]
            if chance >= sweep.cutoff:
                roll_state(sweep, sweep.attackers - row, column, chance)
        row += 1
    row = 0
    while row < min(sweep.thin_attack_rows, sweep.defenders):
        for column in range(sweep.edge - sweep.floor):
            chance = sweep.thin_attack[STRIP * row + column]
            if chance >= sweep.cutoff:
                roll_state(sweep, sweep.edge - column, sweep.defenders - row, chance)
        row += 1


cdef int collect_endings(const Sweep* sweep, Ending* out) noexcept nogil:
    cdef int row, column, count = 0
    cdef double chance
    for row in range(sweep.thin_defense_rows):
        chance = sweep.thin_defense[STRIP * row]
        if chance > 0:
            out[count] = Ending(sweep.attackers - row + 1, 0, chance)
            count += 1
    for row in range(sweep.thin_attack_rows - 1, -1, -1):
        for column in range(0 if row == sweep.defenders else sweep.edge - sweep.floor, STRIP):
            chance = sweep.thin_attack[STRIP * row + column]
            if chance > 0:
                out[count] = Ending(sweep.edge - column + 1, sweep.defenders - row, chance)
                count += 1
    return count


cdef int assault_endings(const Dice* dice, const Assault* assault, Ending* out) noexcept nogil:
    cdef double local[LOCAL_DOUBLES]
    cdef double* memory = local
    cdef int attackers = assault.stack - 1, defenders = assault.defenders, lost, count
    cdef int floor = assault.stop_at - 1, reach = attackers - floor
    cdef bint wide = min(reach, defenders) > NARROW
    cdef size_t strips = STRIP * (reach + defenders + 1)
    cdef size_t band = defenders + (reach if wide else 0) + 2 * PAD
    if strips + 2 * band <= LOCAL_DOUBLES:
        memset(local, 0, strips * sizeof(double))
    else:
        memory = <double*>calloc(strips + 2 * band, sizeof(double))
        if memory == NULL:
            return -1
    cdef Sweep sweep = Sweep(
        dice, attackers, defenders, floor, max(floor, dice.attack - 1),
        NEGLIGIBLE if wide else UNDERFLOW, memory, memory + STRIP * reach, 0, 0,
    )
    cdef Band start = Band(memory + strips + PAD, memory + strips + band + PAD, 0, 0)
    cdef Assault full = assault[0]  # the stacks with which both sides start on all their dice
    full.count = 0 if defenders < dice.defense else max(0, min(full.count, attackers - sweep.edge))
    for lost in range(full.count, assault.count):
        deposit(&sweep, attackers - lost, defenders, assault.chances[lost])
    for lost in range(min(full.count, full_pairs(dice))):
        sweep_full_dice(&sweep, &full, start, lost)
    sweep_strips(&sweep)
    count = collect_endings(&sweep, out)
    if memory != local:
        free(memory)
    return count


cdef int roll_endings(
    const Dice* dice, int stack, int defenders, int stop_at, Ending* out
) noexcept nogil:
    cdef int attack = attack_dice(dice, stack, stop_at)
    cdef int defense = defense_dice(dice, defenders, stop_at)
    cdef int pairs = min(attack, defense), lost
    for lost in range(pairs + 1):
        out[lost] = Ending(
            stack - lost, defenders - pairs + lost, dice.chance[attack][defense][lost]
        )
    return pairs + 1


cdef int true_endings(
    BattleModel model, int stack, int defenders, int stop_at, Ending* out
) noexcept nogil:
    cdef double certain = 1
    cdef Assault assault = Assault(&certain, 1, stack, defenders, stop_at)
    if is_single_roll(stack, stop_at):
        return roll_endings(&MODEL_DICE[model], stack, defenders, stop_at, out)
    return assault_endings(&MODEL_DICE[model], &assault, out)


# Fought to the end, a battle has one ending for each attacker and each defender.
cdef Ending SMALL_BATTLES[<int>STANDARD_MODELS][TABLED][TABLED][2 * TABLED]


cdef void fill_small_battles() noexcept:
    cdef int model, stack, defenders
    for model in range(<int>STANDARD_MODELS):
        for stack in range(2, TABLED):
            for defenders in range(1, TABLED):
                true_endings(model, stack, defenders, 1, SMALL_BATTLES[model][stack][defenders])


fill_small_battles()


cdef int battle_endings(
    BattleModel model, int stack, int defenders, int stop_at, Ending* out
) noexcept nogil:
    cdef int count = stack - 1 + defenders
    if stop_at > 1 or max(stack, defenders) >= TABLED or model >= STANDARD_MODELS:
        count = true_endings(model, stack, defenders, stop_at, out)
        if MODEL_DICE[model].balanced and stop_at == 1 and count > 0:
            return balance(out, count)
        return count
    memcpy(out, SMALL_BATTLES[model][stack][defenders], count * sizeof(Ending))
    return count


cdef inline int like_losses(int lost) noexcept nogil:
    """A small number of losses that the same rolls can give: a roll costs 1 to 4 armies."""
    return min(lost, 24 + lost % 12)


cdef bint ending_is_possible(
    BattleModel model, int stack, int defenders, int stop_at, int stack_left, int defenders_left
) noexcept nogil:
    cdef Ending endings[256]
    cdef int i
    if not (1 <= stack_left <= stack and 0 <= defenders_left <= defenders):
        return False
    # Ask the same of a small battle: survivors beyond the first few change no roll.
    cdef int few_left = min(stack_left, 8), few_standing = min(defenders_left, 4)
    cdef int count = true_endings(
        model,
        few_left + like_losses(stack - stack_left),
        few_standing + like_losses(defenders - defenders_left),
        stop_at if stop_at >= ONE_ROLL else max(1, stop_at - (stack_left - few_left)),
        endings,
    )
    for i in range(count):
        if endings[i].stack == few_left and endings[i].defenders == few_standing:
            return True
    return False


def list_endings(Model model not None, int stack, int defenders, int stop_at):
    """`battle_endings` as (stack, defenders, chance) tuples; for tests."""
    check_battle(stack, defenders, stop_at)
    cdef Ending* out = <Ending*>malloc(most_endings(stack, defenders) * sizeof(Ending))
    cdef int count = battle_endings(model.number, stack, defenders, stop_at, out) if out else -1
    try:
        if count < 0:
            raise MemoryError
        return [(out[i].stack, out[i].defenders, out[i].chance) for i in range(count)]
    finally:
        free(out)


def can_end(
    Model model not None, int stack, int defenders, int stop_at, int stack_left, int defenders_left
):
    """`ending_is_possible`; for tests."""
    check_battle(stack, defenders, stop_at)
    return ending_is_possible(model.number, stack, defenders, stop_at, stack_left, defenders_left)
