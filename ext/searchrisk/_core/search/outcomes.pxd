from searchrisk._core.battle.dice cimport Ending
from searchrisk._core.game.rules cimport ATTACK, Luck, Move
from searchrisk._core.game.state cimport UNKNOWN, Card, State

cdef enum:
    MOST_BUCKETS = 16
    LARGEST_LISTED = 40000  # one side's armies times the other's, with 20 more on each


cdef struct Outcome:
    double chance
    int stack  # after a battle, what is left on each side
    int defenders
    float surplus  # armies that rounding took from the mover
    float variance  # of the stack, over the endings that this one stands for


# A run of merged conquests follows the mean stack. This is how far the real one may be from it.
cdef struct Doubt:
    float variance
    int stack
    int source  # the armies are on these two territories
    int target


cdef struct Endings:  # scratch space. Free `items`.
    Ending* items
    int capacity


cdef int list_endings(Endings* endings, const State* state, Move attack) except -1 nogil
cdef int list_or_merge_endings(Endings* endings, const State* state, Move attack) except -1 nogil
cdef int merge_endings(
    Endings* endings, const State* state, Move attack, int conquests, const Doubt* doubt,
    Outcome* outcomes,
) except -1 nogil


cdef inline bint is_great(const State* state, Move attack) noexcept nogil:
    """Whether a battle's endings take too long to work out in every play."""
    cdef long long stack = state.territories[attack.source].armies
    return (stack + 20) * (state.territories[attack.target].armies + 20) > LARGEST_LISTED


cdef inline Luck luck_of(int stack, int defenders) noexcept nogil:
    """Any card that the move earns stays unknown."""
    return Luck(stack, defenders, Card(UNKNOWN, -1))


cdef inline void note_outcome(Doubt* doubt, Move move, const Outcome* outcome) noexcept nogil:
    if move.kind == ATTACK:
        doubt[0] = Doubt(outcome.variance, outcome.stack, move.source, move.target)
