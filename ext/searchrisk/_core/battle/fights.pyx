"""Battles played out with random dice."""

from libc.stdint cimport UINT64_MAX, uint64_t
from libc.stdlib cimport free, malloc

from searchrisk._core.base.rng cimport random_bits
from searchrisk._core.battle.dice cimport (
    MODEL_DICE,
    ONE_ROLL,
    STANDARD_MODELS,
    THREE_DICE_BATTLE,
    USUAL_DICE,
    Model,
    check_battle,
    is_single_roll,
)
from searchrisk._core.battle.endings cimport Ending, battle_endings, most_endings


cdef enum:
    LOCAL_ENDINGS = 256  # smaller battles need no heap

# For standard dice, [attack dice][defense dice][n]: bits above this cost the attacker more than n.
cdef uint64_t LOSS_THRESHOLDS[4][4][4]


cdef void fill_thresholds() noexcept:
    cdef int attack, defense, lost
    cdef double below
    for attack in range(USUAL_DICE + 1):
        for defense in range(USUAL_DICE + 1):
            below = 0
            for lost in range(4):
                below += MODEL_DICE[<int>THREE_DICE_BATTLE].chance[attack][defense][lost]
                LOSS_THRESHOLDS[attack][defense][lost] = (
                    <uint64_t>(below * 2.0**64) if lost < min(attack, defense) else UINT64_MAX
                )


fill_thresholds()


cdef inline int roll_dice(Rng* rng, int attack, int defense) noexcept nogil:
    """The attackers lost."""
    cdef const uint64_t* thresholds = LOSS_THRESHOLDS[attack][defense]
    cdef uint64_t bits = random_bits(rng)
    return (bits > thresholds[0]) + (bits > thresholds[1]) + (bits > thresholds[2])


cdef inline void roll_standard_dice(
    Rng* rng, int defense_dice, int* stack, int* defenders, int stop_at
) noexcept nogil:
    cdef Rng state = rng[0]
    cdef int attackers = stack[0] - 1, standing = defenders[0]
    cdef int floor = attackers if is_single_roll(stack[0], stop_at) else stop_at - 1
    cdef int attack, defense, lost
    # Far from the end the dice do not change, so a roll need not wait for the one before.
    while (attackers - floor > USUAL_DICE) & (standing > USUAL_DICE):
        lost = roll_dice(&state, USUAL_DICE, defense_dice)
        attackers -= lost
        standing -= defense_dice - lost
    while True:
        attack = min(attackers, <int>USUAL_DICE)
        defense = min(standing, defense_dice)
        lost = roll_dice(&state, attack, defense)
        attackers -= lost
        standing -= min(attack, defense) - lost
        if (standing <= 0) | (attackers <= floor):
            break
    rng[0] = state
    stack[0] = attackers + 1
    defenders[0] = standing


cdef void draw_ending(
    Rng* rng, BattleModel model, int* stack, int* defenders, int stop_at
) noexcept nogil:
    """Draws from the exact endings. If there is no memory for them, the battle does not start."""
    cdef Ending local[LOCAL_ENDINGS]
    cdef int room = most_endings(stack[0], defenders[0]), index = 0
    cdef Ending* endings = local
    if room > LOCAL_ENDINGS:
        endings = <Ending*>malloc(room * sizeof(Ending))
    if endings == NULL:
        return
    cdef int count = battle_endings(model, stack[0], defenders[0], stop_at, endings)
    cdef double drawn = (random_bits(rng) >> 11) * 2.0**-53
    if count > 0:
        while index < count - 1 and drawn >= endings[index].chance:
            drawn -= endings[index].chance
            index += 1
        stack[0], defenders[0] = endings[index].stack, endings[index].defenders
    if endings != local:
        free(endings)


cdef void fight(
    Rng* rng, BattleModel model, int* stack, int* defenders, int stop_at
) noexcept nogil:
    if model < STANDARD_MODELS and stop_at <= ONE_ROLL:
        roll_standard_dice(rng, MODEL_DICE[model].defense, stack, defenders, stop_at)
    else:
        draw_ending(rng, model, stack, defenders, stop_at)


def sample_fights(Model model not None, int stack, int defenders, int stop_at, int count, Rng seed):
    """The (stack, defenders) left by each of `count` random battles; for tests."""
    cdef int stack_left, defenders_left
    check_battle(stack, defenders, stop_at)
    endings = []
    for _ in range(count):
        stack_left, defenders_left = stack, defenders
        fight(&seed, model.number, &stack_left, &defenders_left, stop_at)
        endings.append((stack_left, defenders_left))
    return endings
