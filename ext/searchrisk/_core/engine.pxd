from libc.stdint cimport int64_t

from searchrisk._core.budget cimport Budget
from searchrisk._core.deepening cimport Request
from searchrisk._core.policy cimport Policy
from searchrisk._core.rng cimport Rng
from searchrisk._core.rules cimport Move
from searchrisk._core.state cimport State
from searchrisk._core.transpositions cimport Table
from searchrisk._core.tree cimport Tree


cdef class Engine(Policy):
    cdef Tree tree
    cdef list helpers  # a Tree for each further thread
    cdef Table table
    cdef Budget budget
    cdef Request request
    cdef double seconds
    cdef int64_t node_limit
    cdef int threads
    cdef bint weighs_replies
    cdef float noise
    cdef bint keeps_plans
    cdef int planned_turn

    cdef bint begin(self, const State* state) noexcept nogil
    cdef bint follow_plan(self, const State* state, Move* move) noexcept nogil
    cdef int search_turn(self) noexcept nogil
    cdef int think(self) noexcept nogil
    cdef Move choose(self, const State* state, Rng* rng) noexcept nogil
