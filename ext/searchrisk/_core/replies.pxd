from searchrisk._core.tree cimport Tree

cdef void weigh_replies(Tree tree, int rounds, bint only_move) noexcept nogil
