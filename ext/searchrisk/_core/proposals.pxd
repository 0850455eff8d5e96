from searchrisk._core.candidates cimport Candidates
from searchrisk._core.state cimport State

cdef void propose(Candidates* candidates, const State* state, int depth, bint wide) noexcept nogil
