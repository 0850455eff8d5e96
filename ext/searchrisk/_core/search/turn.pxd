cimport cython
from libc.stdint cimport uint64_t

from searchrisk._core.game.rules cimport Move
from searchrisk._core.search.transpositions cimport Entry
from searchrisk._core.search.tree cimport Tree
from searchrisk._core.search.utility cimport Utility


@cython.final
cdef class TurnSearch(Tree):
    cdef Utility utility

    cdef double search_move(
        self, uint64_t key, Move move, int depth, double alpha, double beta
    ) noexcept nogil
    cdef double decide(
        self, uint64_t key, Entry* entry, int depth, double alpha, double beta
    ) noexcept nogil
    cdef bint is_leaf(self, int depth) noexcept nogil
    cdef double learn_from(self, uint64_t key, int first, double best) noexcept nogil
