from libc.stdint cimport uint64_t

from searchrisk._core.advice.adviser cimport Adviser
from searchrisk._core.base.rng cimport Rng
from searchrisk._core.game.rules cimport Move
from searchrisk._core.game.state cimport State
from searchrisk._core.players.policy cimport Policy
from searchrisk._core.routes.plans cimport Plan
from searchrisk._core.search.turn_policy cimport TurnPolicy


cdef struct Allowance:
    double seconds
    double nodes


cdef class Engine(Policy):
    cdef Adviser adviser
    cdef Allowance for_decision
    cdef Allowance for_turn
    cdef int depth
    cdef float noise
    cdef float oversight

    # Its memory of the turn under way.
    cdef TurnPolicy* policy  # NULL if it has none
    cdef Allowance left
    cdef double nodes_at_start  # that were left when the turn began
    cdef uint64_t turn  # tells the turn from others
    cdef int progress  # how far that had come at the last move
    cdef bint has_planned_fortifying
    cdef Plan hint

    cdef void note_progress(self, const State* state) noexcept nogil
    cdef int think(self, const State* state, int step, Rng* rng, Move* move) except -1 nogil
    cdef int decide(self, const State* state, Rng* rng, Move* move) except -1 nogil
    cdef void fail(self) noexcept with gil
    cdef Move choose(self, const State* state, Rng* rng) noexcept nogil
