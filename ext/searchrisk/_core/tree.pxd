cimport cython
from libc.stdint cimport int64_t, uint64_t

from searchrisk._core.board cimport MAX_PLAYERS
from searchrisk._core.budget cimport Budget
from searchrisk._core.candidates cimport Candidate, Candidates
from searchrisk._core.evaluator cimport Evaluator
from searchrisk._core.features cimport Observer
from searchrisk._core.outcomes cimport Outcomes
from searchrisk._core.plans cimport Plan
from searchrisk._core.rules cimport TRADE, Move
from searchrisk._core.state cimport State
from searchrisk._core.transpositions cimport Entry, Table

cdef enum:
    LONGEST_LINE = 400  # moves; it bounds the recursion
    KILLERS = 128
    NO_ALPHA = -1  # a window wider than any value
    NO_BETA = 2


cdef enum Bound:
    EXACT_VALUE, AT_MOST, AT_LEAST


@cython.final
cdef class Tree:
    cdef State* state
    cdef Evaluator evaluator
    cdef Table* table
    cdef Budget* budget
    cdef bint exact
    cdef bint shared  # other threads search the same table
    cdef bint watches_signals
    cdef object interruption  # what a signal handler raised
    cdef int hero  # whose chance the values are
    cdef int engine_seat  # for the evaluator
    cdef double progress_weight
    cdef double impatience
    cdef double rivals_at_root[MAX_PLAYERS]  # by seat, the armies of all the others
    cdef float army_worth  # in log odds
    cdef int ply
    cdef const Plan* plan  # being played through, or NULL
    cdef int plan_step
    cdef int64_t nodes
    cdef int64_t counted_nodes  # those that the budget knows of
    cdef int64_t evaluations
    cdef int64_t cutoffs
    cdef Outcomes outcomes
    cdef Move killers[KILLERS]  # by depth, the move that was last best in an exact search
    cdef Candidates candidates
    cdef Observer observer
    # Switches that let a benchmark show what each technique saves.
    cdef bint prunes, transposes

    cdef bint begin(self, const State* root, int engine_seat) noexcept nogil
    cdef void take_side(self, int hero) noexcept nogil
    cdef bint must_stop(self) noexcept nogil
    cdef uint64_t node_key(self, int depth) noexcept nogil
    cdef double utility(self, const double* chances) noexcept nogil
    cdef double chance_of(self, int seat) noexcept nogil
    cdef double estimate(self, uint64_t key, Entry* entry) noexcept nogil
    cdef double with_armies(self, double value, float armies) noexcept nogil
    cdef int list_outcomes(self, Move move, int depth) noexcept nogil
    cdef double search(self, int depth, double alpha, double beta) noexcept nogil
    cdef double search_move(
        self, uint64_t key, Move move, int depth, double alpha, double beta
    ) noexcept nogil
    cdef double search_candidate(
        self, uint64_t key, const Candidate* candidate, int depth, double alpha, double beta
    ) noexcept nogil
    cdef bint next_planned(self, Move* move) noexcept nogil
    cdef double decide(
        self, uint64_t key, Entry* entry, int depth, double alpha, double beta
    ) noexcept nogil
    cdef void order_moves(self, uint64_t key, int first, int depth) noexcept nogil
    cdef int search_moves(
        self, uint64_t key, int first, int depth, double alpha, double beta, bint is_root
    ) noexcept nogil
    cdef bint deepen_candidate(
        self, uint64_t key, int index, int depth, double alpha, double beta, bint may_wait
    ) noexcept nogil
    cdef double rival_value(self, int first, int index) noexcept nogil
    cdef bint is_leaf(self, int depth) noexcept nogil
    cdef double learn_from(self, uint64_t key, int first, double best) noexcept nogil
    cdef bint recall(self, const Entry* entry, int depth, double alpha, double beta) noexcept nogil
    cdef void record(
        self, uint64_t key, Entry* entry, int depth, double value, int bound
    ) noexcept nogil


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
