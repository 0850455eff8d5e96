# One roll of the dice, and battles played out with random rolls.

from libc.stdint cimport uint8_t, uint64_t

from searchrisk._core.base.rng cimport Rng, random_bits


cdef enum:
    MOST_DICE = 3

cdef struct Dice:
    int defense  # the most dice that the defender rolls
    double chance[4][4][4]  # [attack dice][defense dice][attackers lost]

# How a battle is fought. Code outside this folder only passes it on.
ctypedef uint8_t BattleModel

cdef enum:
    CLASSIC_BATTLE, THREE_DICE_BATTLE, BATTLE_MODELS

cdef Dice MODEL_DICE[<int>BATTLE_MODELS]
# [attack dice][defense dice][n]: random bits above this cost the attacker more than n armies.
cdef uint64_t LOSS_THRESHOLDS[4][4][4]

cdef int check_battle(int defense_dice, int stack, int defenders, int stop_at) except -1


cdef inline BattleModel battle_model(int defense_dice) noexcept nogil:
    return THREE_DICE_BATTLE if defense_dice == 3 else CLASSIC_BATTLE


cdef inline int defense_dice_of(BattleModel model) noexcept nogil:
    return 3 if model == THREE_DICE_BATTLE else 2


cdef inline bint is_single_roll(int stack, int stop_at) noexcept nogil:
    return stop_at > 1 and stop_at >= stack - 1


cdef inline int roll_dice(Rng* rng, int attack, int defense) noexcept nogil:
    """The attackers lost."""
    cdef const uint64_t* thresholds = LOSS_THRESHOLDS[attack][defense]
    cdef uint64_t bits = random_bits(rng)
    return (bits > thresholds[0]) + (bits > thresholds[1]) + (bits > thresholds[2])


cdef inline void fight(
    Rng* rng, BattleModel model, int* stack, int* defenders, int stop_at
) noexcept nogil:
    """Roll at least once, until the territory falls or the stack is down to `stop_at`."""
    cdef Rng state = rng[0]
    cdef int attackers = stack[0] - 1, standing = defenders[0]
    cdef int floor = attackers if is_single_roll(stack[0], stop_at) else stop_at - 1
    cdef int defense_dice = defense_dice_of(model)
    cdef int attack, defense, lost
    # Far from the end the dice do not change, so a roll need not wait for the one before.
    while (attackers - floor > MOST_DICE) & (standing > MOST_DICE):
        lost = roll_dice(&state, MOST_DICE, defense_dice)
        attackers -= lost
        standing -= defense_dice - lost
    while True:
        attack = min(attackers, <int>MOST_DICE)
        defense = min(standing, defense_dice)
        lost = roll_dice(&state, attack, defense)
        attackers -= lost
        standing -= min(attack, defense) - lost
        if (standing <= 0) | (attackers <= floor):
            break
    rng[0] = state
    stack[0] = attackers + 1
    defenders[0] = standing


cdef class DiceRule:
    cdef Dice dice
