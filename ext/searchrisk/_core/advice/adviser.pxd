from libc.stdint cimport int64_t

from searchrisk._core.advice.candidates cimport Candidates
from searchrisk._core.advice.comparison cimport Comparison
from searchrisk._core.advice.rollout cimport Roller, Sample
from searchrisk._core.game.state cimport State
from searchrisk._core.routes.plans cimport Plan
from searchrisk._core.search.team cimport Team


cpdef enum:
    NODES_A_SECOND = 500000  # roughly, on the classic map
    MOST_DEPTH = 100
    MOST_THREADS = 256

cdef enum:
    EFFORT_A_DEPTH = 8


cdef enum Want:  # what the caller needs to know, which decides where the budget goes
    BEST_MOVE
    COSTS  # the best turn, and what each turn asked about loses against it
    ALL_VALUES


cdef struct Question:
    Want want
    double seconds
    int64_t nodes
    int depth
    const Plan* asked  # openings that are to be judged as carefully as the best turn
    int asked_count
    int victim  # the best turn that attacks this seat is judged so too; -1 for none
    const Plan* hint  # a plan to try among the first, or NULL
    float impatience
    double turn_nodes  # roughly, for the whole turn: a small budget begins with little effort
    double least_seconds  # the first pass may take so long, whatever the other limits
    int64_t least_nodes


cdef class Adviser:
    cdef Team team
    cdef Roller roller  # its leader
    cdef State* root  # as the mover sees it
    cdef Candidates* candidates
    cdef Sample* samples
    cdef Comparison comparison
    cdef float effort  # that the search reached
    cdef bint is_settled  # the best turn has been rolled out, or needs no rollouts

    cdef int begin(self, const State* state) except -1 nogil
    cdef int propose(
        self, const Question* question, double seconds, double nodes, double nodes_to_compare
    ) except -1 nogil
    cdef int search(
        self, const Question* question, int breadth, double seconds, double nodes
    ) except -1 nogil
    cdef int compare(self, const Question* question, double deadline, double nodes) except -1 nogil
    cdef int begin_comparison(self, int most_rollouts, float reply_effort) except -1 nogil
    cdef int call_helpers(self) except -1 with gil
    cdef int think(self, const State* state, const Question* question) except -1 nogil


cdef inline double nodes_in(
    const Question* question, const State* state, int threads
) noexcept nogil:
    """That the limits allow, roughly. On a larger map each takes longer."""
    cdef double rate = NODES_A_SECOND * min(120.0 / (state.board.territories + 60), 1.0) * threads
    return min(<double>question.nodes, question.seconds * rate)
