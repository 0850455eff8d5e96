# The chances of one roll, and the battle models that games are played under.

from libc.stdint cimport uint8_t


cpdef enum:
    MOST_DICE = 4
    MOST_FACES = 20
    # A `stop_at` from here up asks for one roll. Its low bits may limit each side's dice.
    ONE_ROLL = 0x2000000

cdef enum:
    USUAL_DICE = 3  # the attacker's

cdef struct Ending:
    int stack  # counts the army that stays behind
    int defenders
    double chance


cdef struct Dice:
    int attack  # the most dice that each side rolls
    int defense
    bint balanced  # a battle fought to the end follows Balanced Blitz
    bint is_plain  # three dice against two or three, all alike and with no bonus
    double chance[5][5][5]  # [attack dice][defense dice][attackers lost]

# How a battle is fought. Code outside this folder only passes it on.
ctypedef uint8_t BattleModel

# The standard models are always there, and have faster paths. models.pyx numbers the others.
cdef enum:
    CLASSIC_BATTLE, THREE_DICE_BATTLE, STANDARD_MODELS

cdef enum:
    BATTLE_MODELS = 256

cdef Dice MODEL_DICE[<int>BATTLE_MODELS]

cdef int check_battle(int stack, int defenders, int stop_at) except -1


cdef inline bint is_single_roll(int stack, int stop_at) noexcept nogil:
    return stop_at > 1 and stop_at >= stack - 1


cdef inline int chosen_attack_dice(int stop_at) noexcept nogil:
    """0 for as many as may be rolled."""
    return (stop_at >> 3) & 7 if stop_at >= ONE_ROLL else 0


cdef inline int chosen_defense_dice(int stop_at) noexcept nogil:
    return stop_at & 7 if stop_at >= ONE_ROLL else 0


cdef inline int attack_dice(const Dice* dice, int stack, int stop_at) noexcept nogil:
    return min(stack - 1, dice.attack, chosen_attack_dice(stop_at) or <int>MOST_DICE)


cdef inline int defense_dice(const Dice* dice, int defenders, int stop_at) noexcept nogil:
    return min(defenders, dice.defense, chosen_defense_dice(stop_at) or <int>MOST_DICE)


cdef inline int full_pairs(const Dice* dice) noexcept nogil:
    """The armies that a roll of all the dice costs, both sides together."""
    return min(dice.attack, dice.defense)


cdef inline const double* full_roll(const Dice* dice) noexcept nogil:
    return dice.chance[dice.attack][dice.defense]


cdef inline double mean_loss(const Dice* dice) noexcept nogil:
    """What that roll costs the attacker."""
    cdef const double* roll = full_roll(dice)
    return roll[1] + 2 * roll[2] + 3 * roll[3] + 4 * roll[4]


cdef class DiceRule:
    cdef Dice dice


cdef class Model:
    cdef readonly BattleModel number
    cdef object __weakref__
