from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from searchrisk._core.base.logarithm cimport log_odds, quick_log
from searchrisk._core.game.rules cimport Move
from searchrisk._core.game.state cimport State
from searchrisk._core.routes.plans cimport Plan, Plans
from searchrisk._core.search.params cimport SearchParams

cdef enum:
    UNIT = 16  # the depth of one decision in the default search, which charges fractions of it
    MEMORY_SLOTS = 4096
    UNSEEN = 1000  # the promise of a move that this search has not tried
    ASKED_ABOUT = -1  # the cost of a move that the caller wants searched as deeply as the best


cdef enum Restraint:  # bits that keep a search to one kind of turn
    KEEPS_CARDS = 1  # until a kill forces a trade
    ONE_CONQUEST = 2
    NO_ATTACK = 4


cdef struct Candidate:
    Move move
    uint32_t signature  # the move with its surroundings; 0 if it is not worth remembering
    double value
    const Plan* plan  # that starts with this move, or NULL
    float promise  # for the move filter: how it fared elsewhere in the tree
    float bonus  # in armies: a gain that the evaluator cannot see
    short cost  # in depth, before any charge for being worse than the best
    char purposeful  # a step of a plan that may look bad until it is complete
    char searched  # in the present iteration


cdef struct Recollection:
    uint32_t signature
    float gain


# The candidates of every node on the present path, end to end.
cdef struct Candidates:
    const SearchParams* params
    Candidate* items
    int count
    int capacity
    bint overflowed
    int restraint
    # A brief search plans a turn at its start, and later only looks one move ahead, at the likely
    # moves. It must be asked again before the attack ends, as its plan leaves small gains out.
    bint is_brief
    bint is_imagined  # the root lies in the future, so a move there may depend on unknown cards
    Recollection memory[MEMORY_SLOTS]
    Plans plans


cdef Candidate* push(Candidates* candidates, Move move) noexcept nogil
cdef void list_every_move(Candidates* candidates, const State* state) noexcept nogil
cdef Candidate* push_recalled(
    Candidates* candidates, Move move, uint64_t surroundings
) noexcept nogil
cdef void keep_promising(Candidates* candidates, int first, int known, int new) noexcept nogil
cdef void bring_forward(Candidates* candidates, int index, int place) noexcept nogil
cdef void sort_by_value(Candidate* items, int count) noexcept nogil


cdef inline void forget_moves(Candidates* candidates) noexcept nogil:
    memset(candidates.memory, 0, sizeof(candidates.memory))


cdef inline void remember(Candidates* candidates, uint32_t signature, float gain) noexcept nogil:
    candidates.memory[signature % MEMORY_SLOTS] = Recollection(signature, gain)


cdef inline int depth_cost(
    const SearchParams* params, const Candidate* candidate, int rank, double best, bint is_root
) noexcept nogil:
    """What a move gives up: about a decision at a gap of 0.04 in log odds, and two at 0.12."""
    if candidate.cost == ASKED_ABOUT:
        return 1
    cdef float gap = min(log_odds(best) - log_odds(candidate.value), <float>4)
    cdef float cost = (
        params.gap_cost * quick_log(1 + params.gap_scale * max(gap, <float>0))
        + params.rank_cost * rank
    )
    if candidate.purposeful:
        cost *= 0.3 if rank < 2 else 0.5
    # A root move that looks poor has often just not been searched as far as the best one.
    return candidate.cost + <int>(cost / 4 if is_root else cost)


cdef inline bint owes_conquest(const Candidates* candidates, const State* state) noexcept nogil:
    """Whether the search is to just take a card, and has none yet. It may then not sit still."""
    return candidates.restraint & (ONE_CONQUEST | NO_ATTACK) == ONE_CONQUEST and (
        not state.turn.conquered
    )
