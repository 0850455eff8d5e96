from libc.stdint cimport int64_t, uint64_t

from searchrisk._core.eval.evaluator cimport Evaluator
from searchrisk._core.eval.features.measures cimport Observer
from searchrisk._core.game.rules cimport TRADE, Move
from searchrisk._core.game.state cimport State
from searchrisk._core.routes.plans cimport Plan
from searchrisk._core.search.budget cimport Budget
from searchrisk._core.search.candidates cimport Candidate, Candidates
from searchrisk._core.search.outcomes cimport Outcomes
from searchrisk._core.search.params cimport SearchParams
from searchrisk._core.search.transpositions cimport Entry, Transpositions

cdef enum:
    LONGEST_LINE = 400  # moves; it bounds the recursion
    NO_ALPHA = -1  # a window wider than any value
    NO_BETA = 2


cdef enum Bound:
    EXACT_VALUE, AT_MOST, AT_LEAST


cdef class Tree:
    cdef State* state
    cdef Evaluator evaluator
    cdef Observer observer
    cdef SearchParams params
    cdef Transpositions* table
    cdef Budget* budget
    cdef Candidates candidates
    cdef Outcomes outcomes
    cdef int hero  # the values are the chance of this player's side
    cdef int sharers  # of that chance
    cdef float army_worth  # in log odds
    cdef int ply
    cdef const Plan* plan  # being played through, or NULL
    cdef int plan_step
    cdef int unit  # the depth of one decision
    cdef int step  # the depth that an iteration adds
    cdef bint shared  # other threads search the same table
    cdef bint watches_signals
    cdef object interruption  # what a signal handler raised
    cdef int64_t nodes
    cdef int64_t counted_nodes  # those that the budget knows of
    cdef int64_t evaluations
    cdef int64_t cutoffs
    # Switches that let a benchmark show what each technique saves.
    cdef bint prunes, transposes

    cdef bint begin(self, const State* root) noexcept nogil
    cdef void return_to(self, const State* state) noexcept nogil
    cdef void take_side(self, int hero) noexcept nogil
    cdef bint must_stop(self) noexcept nogil
    cdef bint count_node(self) noexcept nogil
    cdef double with_armies(self, double value, float armies) noexcept nogil
    cdef bint recall(self, const Entry* entry, int depth, double alpha, double beta) noexcept nogil
    cdef void record(
        self, uint64_t key, Entry* entry, int depth, double value, int bound
    ) noexcept nogil
    cdef double estimate(self, uint64_t key, Entry* entry) noexcept nogil
    cdef int list_outcomes(self, Move move, int depth) noexcept nogil
    cdef double average(
        self, Move move, int depth, double alpha, double beta, int* bound
    ) noexcept nogil
    cdef bint search_unless_busy(
        self, uint64_t key, int index, int depth, double alpha, double beta, bint may_wait
    ) noexcept nogil
    cdef bint next_planned(self, Move* move) noexcept nogil

    # What each of the two searches supplies.
    cdef uint64_t node_key(self, int depth) noexcept nogil
    cdef double judge(self) noexcept nogil
    cdef int find_outcomes(self, Move move, int depth) noexcept nogil
    cdef double search(self, int depth, double alpha, double beta) noexcept nogil
    cdef double search_candidate(
        self, uint64_t key, const Candidate* candidate, int depth, double alpha, double beta
    ) noexcept nogil
    cdef void list_root_moves(self, int depth) noexcept nogil
    cdef void order_moves(self, uint64_t key, int first, int depth) noexcept nogil
    cdef int search_moves(
        self, uint64_t key, int first, int depth, double alpha, double beta, bint is_root
    ) noexcept nogil
    cdef void note_iteration(self, uint64_t key, int first, int best, int depth) noexcept nogil
    cdef bint trusts_part(self, int first) noexcept nogil
    cdef bint is_settled(self, double value, int idle) noexcept nogil


cdef inline double recalled(const Entry* entry, double beta) noexcept nogil:
    return entry.lower if entry.lower >= beta else entry.upper


cdef inline int bound_of(double value, double alpha, double beta) noexcept nogil:
    return AT_MOST if value <= alpha else AT_LEAST if value >= beta else EXACT_VALUE


cdef inline uint64_t move_key(uint64_t key, Move move) noexcept nogil:
    """The key of the chance node that `move` leads to."""
    cdef uint64_t packed = (
        <uint64_t>move.armies << 24 | move.source << 14 | move.target << 4 | move.kind
    )
    key += (packed + 1) * 0x9E3779B97F4A7C15ULL
    return key ^ (key >> 32)


cdef inline bint same_option(Move a, Move b) noexcept nogil:
    """Whether two moves concern the same territory or pair."""
    return a.kind == b.kind and a.source == b.source and a.target == b.target and (
        a.kind != TRADE or a.armies == b.armies
    )
