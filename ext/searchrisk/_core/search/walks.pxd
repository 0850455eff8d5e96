from searchrisk._core.game.rules cimport Move, Undo
from searchrisk._core.search.candidates cimport Candidate
from searchrisk._core.search.tree cimport Tree

cdef enum:
    LONGEST_WALK = 200
    LIKELIEST = -1  # in place of a quantile

ctypedef void (*LeafVisitor)(Tree tree, double weight, void* context) noexcept nogil


# A walk down the tree along the best moves, which `walk_back` retraces.
cdef struct Walk:
    int length
    int depth  # that is left
    int plans  # that the tree had at the start
    Undo undos[LONGEST_WALK]


cdef void begin_walk(Tree tree, Walk* walk, const Candidate* first, int depth) noexcept nogil
cdef bint best_known_move(Tree tree, const Walk* walk, Move* move) noexcept nogil
cdef int list_searched_outcomes(Tree tree, Walk* walk, Move move) noexcept nogil
cdef void walk_into(Tree tree, Walk* walk, Move move, int outcome) noexcept nogil
cdef void walk_to_leaf(Tree tree, Walk* walk, Move move, double quantile) noexcept nogil
cdef void settle_stack(Tree tree, Walk* walk, double quantile) noexcept nogil
cdef void walk_back(Tree tree, Walk* walk) noexcept nogil
cdef void stay(Tree tree, Walk* walk) noexcept nogil
cdef void visit_leaves(
    Tree tree, Walk* walk, Move move, double weight, LeafVisitor visit, void* context
) noexcept nogil
cdef void add_chances(Tree tree, double weight, void* sums) noexcept nogil
