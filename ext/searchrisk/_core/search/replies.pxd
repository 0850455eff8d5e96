from searchrisk._core.search.turn cimport TurnSearch

cdef void weigh_replies(TurnSearch tree, int rounds, bint only_move) noexcept nogil
