from searchrisk._core.base.rng cimport Rng
from searchrisk._core.game.state cimport State


# The first decision that the deal leaves to the players.
cpdef enum Start:
    FROM_CLAIM, FROM_SETUP, FROM_FIRST_TURN


cdef void guess_secrets(State* state, int viewer, Rng* rng) noexcept nogil
cdef void deal(State* state, Start start, Rng* rng) noexcept nogil
