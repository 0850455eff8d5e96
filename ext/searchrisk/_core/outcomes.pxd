from searchrisk._core.battle cimport Ending
from searchrisk._core.rules cimport Luck, Move
from searchrisk._core.state cimport State


cdef struct Outcome:
    double chance
    Luck luck
    float surplus  # armies that rounding took from the mover
    int cost  # in depth


# The outcomes of every chance node on the present path, end to end. Free both arrays.
cdef struct Outcomes:
    Outcome* items
    Ending* endings  # scratch space, as large as `items`
    int count
    int capacity


cdef bint reserve_outcomes(Outcomes* outcomes, int count) noexcept nogil
cdef int find_outcomes(
    Outcomes* outcomes, const State* state, Move move, int depth, bint exact
) noexcept nogil
