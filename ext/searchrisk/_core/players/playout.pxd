from cpython.ref cimport PyObject

from searchrisk._core.base.rng cimport Rng
from searchrisk._core.game.board cimport MAX_PLAYERS
from searchrisk._core.game.state cimport State


cdef class Seats:
    cdef readonly tuple policies
    cdef PyObject* seated[MAX_PLAYERS]  # borrowed; the passive policy where there is none

    # Plays until the mover's turn, or step of the draft, passes or the game is over. It takes one
    # number from `rng` however the turn goes, so games with one seed share dice turn by turn.
    cdef void play_turn(self, State* state, Rng* rng) noexcept nogil
