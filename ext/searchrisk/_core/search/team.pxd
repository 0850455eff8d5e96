cimport cython
from libc.stdint cimport int64_t

from searchrisk._core.game.state cimport State
from searchrisk._core.search.budget cimport Budget
from searchrisk._core.search.deepening cimport Request
from searchrisk._core.search.transpositions cimport Transpositions
from searchrisk._core.search.tree cimport Tree

ctypedef void (*Job)(Tree tree, void* context) noexcept nogil


@cython.final
cdef class Team:
    cdef Tree leader  # runs on the caller's thread, and holds the result
    cdef list helpers
    cdef int threads
    cdef Transpositions table
    cdef Budget budget
    cdef Job job
    cdef void* context

    cdef bint begin(self, const State* root, double expected_nodes) noexcept nogil
    cdef void allow(self, double deadline, int64_t node_limit) noexcept nogil
    cdef int64_t count_nodes(self) noexcept nogil
    cdef void work(self, Job job, void* context) noexcept nogil
    cdef int search(self, const Request* request) noexcept nogil
