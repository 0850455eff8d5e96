from searchrisk._core.base.rng cimport Rng
from searchrisk._core.game.rules cimport Move
from searchrisk._core.game.state cimport State


cdef class Policy:
    cdef object interruption  # what a signal handler raised while it was choosing

    cdef Move choose(self, const State* state, Rng* rng) noexcept nogil
    cdef raise_interruption(self)
