# A policy for one turn: a move for each way that the dice can fall.

from libc.stdint cimport uint64_t

from searchrisk._core.game.rules cimport Move
from searchrisk._core.game.state cimport State
from searchrisk._core.routes.plans cimport Plan, PlanStep
from searchrisk._core.search.graph cimport Node
from searchrisk._core.search.turn cimport TurnSearch

cdef enum:
    POLICY_SLOTS = 64
    NO_STEP = -1


cdef struct Step:  # one position that the search foresaw, with its move
    uint64_t situation  # all that tells positions apart, but for their armies
    PlanStep move
    float chance  # of an attack
    int collision  # the next step in its slot
    int next  # after the move's likeliest outcome
    bint is_binding  # it is part of what sets this turn apart from others
    bint presses_on  # the likeliest way on from here has an attack


cdef struct TurnPolicy:  # starts out as zeros, and ends with free_policy
    int count
    int capacity
    int width  # the map's territories, and one more for the armies in hand
    Step* steps
    int* armies  # for each step, `width` numbers
    int slots[<int>POLICY_SLOTS]


cdef void free_policy(TurnPolicy* policy) noexcept nogil
cdef void clear_policy(TurnPolicy* policy, const State* state) noexcept nogil
cdef int add_move(TurnPolicy* policy, const State* state, Move move) except -1 nogil
cdef int add_best_moves(TurnPolicy* policy, TurnSearch search, Node* node) except -1 nogil
cdef int nearest_step(const TurnPolicy* policy, const State* state) noexcept nogil
cdef bint step_holds(
    const TurnPolicy* policy, int step, const State* state, float surprise, Move* move
) noexcept nogil
cdef void write_main_line(const TurnPolicy* policy, int step, Plan* plan) noexcept nogil
