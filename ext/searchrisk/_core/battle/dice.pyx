"""The chances of one roll, from integer counts."""

from libc.stdint cimport UINT64_MAX, int64_t, uint64_t
from libc.string cimport memset

from searchrisk._core.base.rng cimport Rng


cdef struct Throw:
    int face[3]  # highest first; 0 for a die that is not rolled
    int ways  # the orders in which these faces can fall

cdef enum:
    FACES_LIMIT = 20
    MOST_THROWS = 1540  # sorted triples of that many faces

MOST_FACES = FACES_LIMIT


cdef int list_throws(int dice, int faces, Throw* out) noexcept nogil:
    cdef int high, middle, low, ties, count = 0
    for high in range(1, faces + 1):
        for middle in range(dice > 1, (high if dice > 1 else 0) + 1):
            for low in range(dice > 2, (middle if dice > 2 else 0) + 1):
                ties = (high == middle) + (low > 0 and middle == low)
                out[count].face[0], out[count].face[1], out[count].face[2] = high, middle, low
                out[count].ways = 1 if ties == dice - 1 else dice if ties or dice == 2 else 6
                count += 1
    return count


cdef void weigh_roll(int attack, int defense, int faces, double* chance) noexcept nogil:
    cdef Throw attacks[MOST_THROWS]
    cdef Throw defenses[MOST_THROWS]
    cdef int attack_count = list_throws(attack, faces, attacks)
    cdef int defense_count = list_throws(defense, faces, defenses)
    cdef int64_t ways[4]
    cdef int i, j, pair, lost
    memset(ways, 0, sizeof(ways))
    for i in range(attack_count):
        for j in range(defense_count):
            lost = 0
            for pair in range(min(attack, defense)):
                lost += attacks[i].face[pair] <= defenses[j].face[pair]
            ways[lost] += attacks[i].ways * defenses[j].ways
    for lost in range(4):
        chance[lost] = ways[lost] / <double>(ways[0] + ways[1] + ways[2] + ways[3])


cdef void make_dice(Dice* dice, int defense_dice, int faces) noexcept nogil:
    cdef int attack, defense
    memset(dice, 0, sizeof(Dice))
    dice.defense = defense_dice
    for attack in range(1, MOST_DICE + 1):
        for defense in range(1, defense_dice + 1):
            weigh_roll(attack, defense, faces, dice.chance[attack][defense])


cdef void fill_thresholds(const Dice* dice) noexcept:
    cdef int attack, defense, lost
    cdef double below
    for attack in range(MOST_DICE + 1):
        for defense in range(MOST_DICE + 1):
            below = 0
            for lost in range(4):
                below += dice.chance[attack][defense][lost]
                LOSS_THRESHOLDS[attack][defense][lost] = (
                    <uint64_t>(below * 2.0**64) if lost < min(attack, defense) else UINT64_MAX
                )


make_dice(&MODEL_DICE[<int>CLASSIC_BATTLE], 2, 6)
make_dice(&MODEL_DICE[<int>THREE_DICE_BATTLE], 3, 6)
fill_thresholds(&MODEL_DICE[<int>THREE_DICE_BATTLE])


cdef class DiceRule:
    """The chances of every roll, for a number of defense dice and of faces."""

    def __cinit__(self, int defense_dice, int faces):
        if not (2 <= defense_dice <= MOST_DICE and 2 <= faces <= FACES_LIMIT):
            raise ValueError("no such dice")
        make_dice(&self.dice, defense_dice, faces)


def sample_fights(int defense_dice, int stack, int defenders, int stop_at, int count, Rng seed):
    """The (stack, defenders) left by each of `count` random battles; for tests."""
    cdef int stack_left, defenders_left
    check_battle(defense_dice, stack, defenders, stop_at)
    endings = []
    for _ in range(count):
        stack_left, defenders_left = stack, defenders
        fight(&seed, battle_model(defense_dice), &stack_left, &defenders_left, stop_at)
        endings.append((stack_left, defenders_left))
    return endings


cdef int check_battle(int defense_dice, int stack, int defenders, int stop_at) except -1:
    if not 2 <= defense_dice <= 3 or stack < 2 or min(defenders, stop_at) < 1:
        raise ValueError("no such battle")
    if max(stack, defenders) > 2**24:
        raise ValueError("too large a battle")
    return 0
