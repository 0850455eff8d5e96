"""The chances of one roll, from integer counts."""

from libc.stdint cimport int64_t
from libc.string cimport memset


cdef list list_throws(faces, bonus):
    """Each way for dice with these faces to fall: the scores, highest die first, and its count."""
    throws = {(): 1}
    for count in faces:
        before, throws = throws, {}
        for shown, ways in before.items():
            for face in range(1, count + 1):
                after = tuple(sorted((*shown, face), reverse=True))
                throws[after] = throws.get(after, 0) + ways
    return [
        ([face + more for face, more in zip(shown, bonus)], ways) for shown, ways in throws.items()
    ]


cdef struct Throw:
    int score[MOST_DICE]
    int ways


cdef bytearray pack_throws(faces, bonus):
    throws = list_throws(faces, bonus)
    cdef bytearray packed = bytearray(len(throws) * sizeof(Throw))
    cdef Throw* throw = <Throw*><char*>packed
    cdef int die
    for scores, ways in throws:
        for die in range(len(scores)):
            throw.score[die] = scores[die]
        throw.ways = ways
        throw += 1
    return packed


cdef void weigh_roll(
    bytearray attacks, bytearray defenses, int pairs, bint attacker_wins_ties, double* chance
) noexcept:
    cdef const Throw* ours = <Throw*><char*>attacks
    cdef const Throw* theirs = <Throw*><char*>defenses
    cdef int64_t ways[MOST_DICE + 1]
    cdef int64_t total = 0
    cdef size_t i, j
    cdef int pair, lost
    memset(ways, 0, sizeof(ways))
    for i in range(len(attacks) // sizeof(Throw)):
        for j in range(len(defenses) // sizeof(Throw)):
            lost = 0
            for pair in range(pairs):
                lost += ours[i].score[pair] + attacker_wins_ties <= theirs[j].score[pair]
            ways[lost] += <int64_t>ours[i].ways * theirs[j].ways
    for lost in range(pairs + 1):
        total += ways[lost]
    for lost in range(pairs + 1):
        chance[lost] = ways[lost] / <double>total


cdef list throws_by_dice(faces, bonus):
    if not (
        1 <= len(faces) <= MOST_DICE
        and all([2 <= count <= MOST_FACES for count in faces])
        and all([abs(more) <= MOST_FACES for more in bonus])
    ):
        raise ValueError("no such dice")
    bonus = (*bonus, *[0] * MOST_DICE)
    return [pack_throws(faces[:count], bonus) for count in range(len(faces) + 1)]


cdef class DiceRule:
    """The chances of every roll. A side has a die for each of its `faces`, in the order rolled.

    Its bonuses go to its highest die, its second highest, and so on.
    """

    def __cinit__(
        self, attack_faces, defense_faces, attack_bonus=(), defense_bonus=(),
        bint attacker_wins_ties=False, bint balanced=False,
    ):
        attacks = throws_by_dice(attack_faces, attack_bonus)
        defenses = throws_by_dice(defense_faces, defense_bonus)
        cdef Dice* dice = &self.dice
        cdef int attack, defense
        dice.attack, dice.defense, dice.balanced = len(attacks) - 1, len(defenses) - 1, balanced
        dice.is_plain = (
            dice.attack == USUAL_DICE
            and dice.defense in (2, 3)
            and len({*attack_faces, *defense_faces}) == 1
            and not any((*attack_bonus, *defense_bonus))
        )
        for attack in range(1, dice.attack + 1):
            for defense in range(1, dice.defense + 1):
                weigh_roll(
                    attacks[attack], defenses[defense], min(attack, defense), attacker_wins_ties,
                    dice.chance[attack][defense],
                )


cdef class Model:
    """Holds a battle model's number for as long as a game needs it. Get one from `battle_model`."""

    def __init__(self):
        raise TypeError("use battle_model")


MODEL_DICE[<int>CLASSIC_BATTLE] = DiceRule([6] * 3, [6] * 2).dice
MODEL_DICE[<int>THREE_DICE_BATTLE] = DiceRule([6] * 3, [6] * 3).dice


def one_roll(int attack=0, int defense=0):
    """The `stop_at` for one roll of so many dice; 0 means as many as may be rolled."""
    return ONE_ROLL + ((attack & 7) << 3) + (defense & 7)


def chosen_dice(int stop_at):
    return chosen_attack_dice(stop_at), chosen_defense_dice(stop_at)


cdef int check_battle(int stack, int defenders, int stop_at) except -1:
    if stack < 2 or min(defenders, stop_at) < 1:
        raise ValueError("no such battle")
    if max(stack, defenders) > 2**24:
        raise ValueError("too large a battle")
    return 0
