cimport cython
from libc.stdint cimport uint64_t

from searchrisk._core.game.rules cimport Move
from searchrisk._core.search.deepening cimport DEEPEST
from searchrisk._core.search.transpositions cimport Entry
from searchrisk._core.search.tree cimport Tree


@cython.final
cdef class ExactSearch(Tree):
    cdef Move killers[<int>DEEPEST + 1]  # by depth, the move that was last best

    cdef double decide(
        self, uint64_t key, Entry* entry, int depth, double alpha, double beta
    ) noexcept nogil
    cdef double rival_value(self, int first, int index) noexcept nogil
