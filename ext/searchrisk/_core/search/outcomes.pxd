from searchrisk._core.battle.endings cimport Ending
from searchrisk._core.game.rules cimport ATTACK, Luck, Move
from searchrisk._core.game.state cimport State
from searchrisk._core.search.params cimport SearchParams


cdef struct Outcome:
    double chance
    Luck luck
    float surplus  # armies that rounding took from the mover
    int cost  # in depth
    float variance  # of the stack, over the endings that this one stands for


# A line of merged conquests follows the mean stack. This is how far the real one may be from it.
cdef struct Doubt:
    float variance
    int stack
    int source  # the armies are on these two territories
    int target


# The outcomes of every chance node on the present path, end to end. Free both arrays.
cdef struct Outcomes:
    const SearchParams* params
    Outcome* items
    Ending* endings  # scratch space, as large as `items`
    int count
    int capacity
    Doubt doubt  # at the present node


cdef bint reserve_outcomes(Outcomes* outcomes, int count) noexcept nogil

# These two put the outcomes just past outcomes.count, and return how many; 0 if memory runs out.
cdef int exact_outcomes(Outcomes* outcomes, const State* state, Move move) noexcept nogil
cdef int merged_outcomes(
    Outcomes* outcomes, const State* state, Move move, int depth
) noexcept nogil


cdef inline void note_outcome(Outcomes* outcomes, Move move, const Outcome* outcome) noexcept nogil:
    if move.kind == ATTACK:
        outcomes.doubt = Doubt(outcome.variance, outcome.luck.stack, move.source, move.target)


cdef inline int likeliest_of(const Outcome* outcomes, int count) noexcept nogil:
    cdef int best = 0, index
    for index in range(count):
        if outcomes[index].chance > outcomes[best].chance:
            best = index
    return best
