from searchrisk._core.game.rules cimport Move
from searchrisk._core.game.state cimport State


cpdef enum:
    FILTER_INPUTS = 32
    FILTER_UNITS = 16

# Each has weights of its own. Ending the attack, or the turn, is rated 0.
cpdef enum OptionKind:
    PLACEMENT, TRADING, ASSAULT, OCCUPATION, FORTIFICATION, CAMPAIGN, OPTION_KINDS


cdef struct Site:  # a territory, as the mover's
    int index
    int threat  # the armies on its strongest hostile neighbour
    int weakest  # the neighbour that is easiest to attack, or -1
    float inputs[8]


cdef struct Filter:  # rates the moves of one position
    const State* state
    unsigned prey
    int largest  # of the mover's stacks
    float per_army  # one over the mover's armies
    int kind  # of the last option rated
    float inputs[<int>FILTER_INPUTS]  # and what it was rated by


cdef void start_filter(Filter* filter, const State* state) noexcept nogil
cdef void look_at(const Filter* filter, int index, int ignored, Site* site) noexcept nogil

# Each gives the logarithm of the odds that a longer search will prefer the move.
cdef float rate_placement(Filter* filter, const Site* site, int armies) noexcept nogil
cdef float rate_trade(Filter* filter, Move trade) noexcept nogil
cdef float rate_attack(Filter* filter, Move attack, float chance) noexcept nogil
cdef float rate_transfer(
    Filter* filter, const Site* source, const Site* target, int armies, int most
) noexcept nogil
cdef float rate_plan(Filter* filter, int aim, float cost, int territories) noexcept nogil
