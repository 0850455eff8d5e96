from searchrisk._core.advice.ways cimport Way
from searchrisk._core.game.state cimport State
from searchrisk._core.search.candidates cimport Candidate
from searchrisk._core.search.transpositions cimport Transpositions
from searchrisk._core.search.tree cimport Tree


# `table` is the caller's own: zeroed at first, and released with free(table.memory).
cdef bint search_briefly(
    Tree tree, Transpositions* table, int nodes, Candidate* best
) noexcept nogil
cdef bint look_ahead(
    Tree tree, Transpositions* table, const State* root, const Way* way, int number,
    double* chances,
) noexcept nogil
