from libc.stdint cimport int64_t

from searchrisk._core.base.rng cimport Rng
from searchrisk._core.game.rules cimport Move
from searchrisk._core.game.state cimport State
from searchrisk._core.players.policy cimport Policy
from searchrisk._core.search.budget cimport Budget
from searchrisk._core.search.deepening cimport Request
from searchrisk._core.search.transpositions cimport Transpositions
from searchrisk._core.search.tree cimport Tree


cdef class Engine(Policy):
    cdef Tree tree
    cdef list helpers  # a Tree for each further thread
    cdef Transpositions table
    cdef Budget budget
    cdef Request request
    cdef double seconds
    cdef int64_t node_limit
    cdef int threads
    cdef bint exact
    cdef bint weighs_replies
    cdef float noise
    cdef bint keeps_plans
    cdef int planned_turn

    cdef bint begin(self, const State* state) noexcept nogil
    cdef bint follow_plan(self, const State* state, Move* move) noexcept nogil
    cdef int search_turn(self) noexcept nogil
    cdef int think(self) noexcept nogil
    cdef Move choose(self, const State* state, Rng* rng) noexcept nogil
