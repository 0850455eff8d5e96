cimport cython
from libc.stdint cimport int16_t

from searchrisk._core.base.rng cimport Rng, scramble
from searchrisk._core.game.board cimport MAX_PLAYERS
from searchrisk._core.game.rules cimport Move
from searchrisk._core.game.state cimport OVER, State
from searchrisk._core.routes.plans cimport Plan
from searchrisk._core.search.turn cimport TurnSearch
from searchrisk._core.search.turn_policy cimport TurnPolicy

cdef enum:
    NODES_AN_EFFORT = 16  # usually, in a whole turn
    MOST_BATTLES = 256  # that are noted of one turn


cdef struct Dice:  # for one turn
    Rng rng
    int number  # of the play, if the dice of plays 0, 1, 2... are to be spread evenly; else -1
    int battles


cdef struct Battle:
    int16_t source
    int16_t target
    bint is_won


cdef struct Sample:  # of one rollout
    float surprises[<int>MAX_PLAYERS]  # what the later turns did to each seat's chance, less luck
    float luck  # that was taken out of the mover's


cdef enum Thought:  # what becomes of a policy that has no move for the dice that fell
    GIVES_UP
    IMPROVISES  # a brief search decides, this once
    LEARNS  # and the policy keeps what that search found


@cython.final
cdef class Roller(TurnSearch):
    cdef State* world  # the game that is being played, with nothing hidden
    cdef State* drawn  # as it was when the last rehearsal began
    cdef TurnPolicy improvised
    cdef Plan hint
    cdef float reply_effort  # of an imagined turn
    cdef int battle_count
    cdef Battle battles[<int>MOST_BATTLES]  # of the last turn

    cdef void take_view(self, const State* state, bint has_fog) noexcept nogil
    cdef int think_again(
        self, const TurnPolicy* policy, int step, float effort, double* before
    ) except -1 nogil
    cdef int play_move(self, Move move, Dice* dice) except -1 nogil
    cdef int play_turn(
        self, TurnPolicy* policy, Thought thought, Dice* dice, double* luck
    ) except -1 nogil
    cdef int rehearse(
        self, const State* root, TurnPolicy* policy, Thought thought, Rng seed, int number
    ) except -1 nogil
    cdef void judge_world(self, int viewer, double* chances) noexcept nogil
    cdef bint roll_out(
        self, const State* root, TurnPolicy* policy, Rng seed, int number, int rounds,
        Sample* sample,
    ) except -1 nogil


cdef inline Dice dice_for(Rng seed, int number, int turn) noexcept nogil:
    """Whatever turn is tried, play `number` meets the same dice. The first turn's are even."""
    return Dice(scramble(seed + scramble(<Rng>number << 24 | turn)), -1 if turn else number, 0)


cdef inline bint is_same_turn(const State* state, int mover, int serial) noexcept nogil:
    return state.turn.mover == mover and state.turn.serial == serial and state.turn.phase != OVER
