from searchrisk._core.advice.adviser cimport Adviser, Limits
from searchrisk._core.base.rng cimport Rng
from searchrisk._core.game.rules cimport Move
from searchrisk._core.game.state cimport State
from searchrisk._core.players.policy cimport Policy
from searchrisk._core.search.deepening cimport Request
from searchrisk._core.search.team cimport Team
from searchrisk._core.search.tree cimport Tree


cdef class Engine(Policy):
    cdef Adviser adviser
    cdef Team team  # the adviser's
    cdef Tree tree  # its leader
    cdef Limits limits
    cdef int depth
    cdef float noise
    cdef float oversight
    cdef bint keeps_plans
    cdef int planned_turn

    cdef bint follow_plan(self, const State* state, Move* move) noexcept nogil
    cdef bint plan(self, const State* state, Rng* rng, Move* move) noexcept nogil
    cdef bint think(self, const State* state, Move* move) noexcept nogil
    cdef Move choose(self, const State* state, Rng* rng) noexcept nogil
