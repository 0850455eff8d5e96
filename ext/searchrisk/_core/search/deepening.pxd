from libc.stdint cimport int64_t

from searchrisk._core.game.rules cimport Move
from searchrisk._core.search.tree cimport Tree

cdef enum:
    DEEPEST = 100  # decisions


cdef struct Request:
    int depth  # in decisions
    bint only_move  # no values are wanted, so a forced move needs no search
    const Move* extra_moves  # to be searched as deeply as the best one
    int extra_count
    int64_t brief_nodes  # above 0 for a brief search, which aims to use so many


cdef int deepen(Tree tree, const Request* request) noexcept nogil
