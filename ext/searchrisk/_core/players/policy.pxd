from searchrisk._core.base.rng cimport Rng
from searchrisk._core.game.rules cimport Move
from searchrisk._core.game.state cimport State


cdef class Policy:
    cdef object interruption  # what a signal handler raised while it was choosing

    cdef Move choose(self, const State* state, Rng* rng) noexcept nogil
    cdef raise_interruption(self)
    cdef Move choose_in_fog(self, const State* state, Rng* rng) noexcept nogil


cdef inline Move ask_policy(Policy policy, const State* state, Rng* rng) noexcept nogil:
    """The way to get a move in a game: under fog, `choose` is handed only the mover's view."""
    if state.board.rules.fog:
        return policy.choose_in_fog(state, rng)
    return policy.choose(state, rng)
