from searchrisk._core.rng cimport Rng
from searchrisk._core.rules cimport Move
from searchrisk._core.state cimport State


cdef class Policy:
    cdef Move choose(self, const State* state, Rng* rng) noexcept nogil
