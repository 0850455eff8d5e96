cimport cython
from cpython.pythread cimport PyThread_type_lock
from libc.stdint cimport int64_t

from searchrisk._core.advice.trials cimport Trials, Want
from searchrisk._core.advice.ways cimport Way, Ways
from searchrisk._core.game.board cimport MAX_PLAYERS
from searchrisk._core.game.state cimport State
from searchrisk._core.search.deepening cimport Request
from searchrisk._core.search.team cimport Team
from searchrisk._core.search.tree cimport Tree


cpdef enum:
    NODES_A_SECOND = 650000  # roughly, on the classic map


cdef struct Limits:
    double seconds
    int64_t nodes


@cython.final
cdef class Adviser:
    cdef Team team
    cdef State* root  # as the mover sees it
    cdef Ways ways
    cdef Trials trials
    cdef PyThread_type_lock lock  # guards the trials
    cdef double deadline  # for the whole answer
    cdef bint is_exact
    cdef bint is_settled  # the best way needs no look ahead, or has had one

    cdef void take_view(self, State* state, Want want) noexcept nogil
    cdef bint begin(self, const State* state, double expected_nodes, Want want) noexcept nogil
    cdef bint think(
        self, const State* state, const Request* request, Limits limits, Want want
    ) noexcept nogil
    cdef void begin_trial(self, Tree tree, Way* way) noexcept nogil
    cdef void choose_trials(self, int most) noexcept nogil
    cdef void recruit(self, Tree tree) noexcept nogil
    cdef void try_ways(self, Tree tree) noexcept nogil
    cdef void score_ways(self) noexcept nogil
    cdef void score_by_chance(self) noexcept nogil
