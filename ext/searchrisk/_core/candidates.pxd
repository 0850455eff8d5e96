from libc.stdint cimport uint32_t

from searchrisk._core.plans cimport Plan, Plans
from searchrisk._core.rules cimport Move
from searchrisk._core.state cimport State

cdef enum:
    UNIT = 16  # the depth of one decision in the default search, which charges fractions of it
    MEMORY_SLOTS = 4096


cdef struct Candidate:
    Move move
    uint32_t signature  # the move with its surroundings; 0 if it is not worth remembering
    double value
    const Plan* plan  # that starts with this move, or NULL
    float promise  # for the move filter: how it fared elsewhere in the tree
    float bonus  # in armies: a gain that the evaluator cannot see
    short cost  # in depth, before any charge for being worse than the best
    char purposeful  # a step of a plan that may look bad until it is complete
    char searched  # in the present iteration


cdef struct Recollection:
    uint32_t signature
    float gain


# The candidates of every node on the present path, end to end.
cdef struct Candidates:
    Candidate* items
    int count
    int capacity
    bint overflowed
    Recollection memory[MEMORY_SLOTS]
    Plans plans


cdef Candidate* push(Candidates* candidates, Move move) noexcept nogil
cdef void list_every_move(Candidates* candidates, const State* state) noexcept nogil
cdef void propose(Candidates* candidates, const State* state, int depth, bint wide) noexcept nogil


cdef inline void remember(Candidates* candidates, uint32_t signature, float gain) noexcept nogil:
    candidates.memory[signature % MEMORY_SLOTS] = Recollection(signature, gain)
