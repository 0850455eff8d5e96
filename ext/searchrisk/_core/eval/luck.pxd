cimport cython

from searchrisk._core.battle.endings cimport Ending
from searchrisk._core.eval.evaluator cimport Evaluator
from searchrisk._core.eval.features.measures cimport Observer
from searchrisk._core.game.board cimport MAX_PLAYERS
from searchrisk._core.game.rules cimport Luck, Move
from searchrisk._core.game.state cimport State

cdef enum:
    MOST_ENDINGS = 4096  # a battle with more is taken to hold no luck
    MOST_KNOTS = 3


cdef struct Side:  # of a battle: its conquests, or its other endings
    const Ending* endings
    int count
    double chance
    int knots
    Ending knot[<int>MOST_KNOTS]  # the endings that are judged, the attacker's best first


@cython.final
cdef class LuckMeter:
    cdef Evaluator evaluator
    cdef State* state
    cdef int engine  # the seat that the evaluator favours, or NOBODY
    cdef double luck[<int>MAX_PLAYERS]  # by seat, summed since the owner last cleared it
    cdef Observer observer
    cdef Ending endings[<int>MOST_ENDINGS]

    cdef void follow(self, State* state, int engine) noexcept nogil
    cdef void chances(self, double* out) noexcept nogil
    cdef void chances_in_turn(self, double* out) noexcept nogil
    cdef void play(self, Move move, const Luck* luck) noexcept nogil
    cdef void add_dice(self, Move move, const Luck* luck) noexcept nogil
    cdef void add_ending(self, Move move, const Ending* ending, double weight) noexcept nogil
    cdef void add_card(self, int player, int slot) noexcept nogil
