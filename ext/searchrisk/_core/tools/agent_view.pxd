cimport cython
from libc.stdint cimport int8_t

from searchrisk._core.game.board cimport MAX_PORTALS
from searchrisk._core.game.rules cimport Move
from searchrisk._core.game.state cimport State


cdef enum Stage:
    OPEN, AWAITING_TARGET, AWAITING_AMOUNT


# What an action would do: play `move`, or take it as far as the next stage.
cdef struct Choice:
    Move move
    int most
    Stage then


cdef struct Menu:
    const State* state
    const int* border_starts  # the map's own, as the core's leave out blizzards
    const int* border_targets
    int portals[MAX_PORTALS]
    int portal_count
    int first_border, first_portal, first_trade, first_amount, stop
    Stage stage
    Choice begun
    int8_t* mask
    Choice* choices


@cython.final
cdef class AgentView:
    cdef readonly int actions, observation_size
    cdef Menu menu
    cdef int players, territories, continents
    cdef bint has_settings
    cdef int[::1] starts, targets
    cdef int8_t[::1] choices, legal

    # The methods after `withdraw` need the state to be alive, and as it was shown.
    cdef int show(self, const State* state) except -1
    cdef void withdraw(self) noexcept
    cdef void enter(self, Stage stage) noexcept
    # Takes an action that the mask allows. Returns whether it completes `move`.
    cdef bint choose(self, int action, Move* move) noexcept
    cdef int write(self, int viewer, float* observation, int8_t* mask) except -1
