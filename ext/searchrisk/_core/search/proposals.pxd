from searchrisk._core.game.state cimport State
from searchrisk._core.search.candidates cimport Candidates

cdef void propose(Candidates* candidates, const State* state, int depth, bint wide) noexcept nogil
