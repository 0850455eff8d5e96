from searchrisk._core.game.rules cimport Move, Undo
from searchrisk._core.search.candidates cimport Candidate
from searchrisk._core.search.tree cimport Tree
from searchrisk._core.search.turn cimport TurnSearch

cdef enum:
    LONGEST_WALK = 200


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
cdef double expected_chance(TurnSearch tree, Walk* walk, int seat, double weight) noexcept nogil
cdef void mean_chances(
    Tree tree,
    const Candidate* first,
    int depth,
    int walks,
    int engine_seat,
    double* chances,
    double* utility,
) noexcept nogil
cdef void fit_chances(double* chances, int player, double value) noexcept nogil
