from libc.stdint cimport uint64_t

from searchrisk._core.advice.rollout cimport Roller, Sample
from searchrisk._core.game.board cimport MAX_PLAYERS
from searchrisk._core.game.rules cimport Move
from searchrisk._core.routes.plans cimport Plan
from searchrisk._core.search.graph cimport Edge, Node
from searchrisk._core.search.turn_policy cimport TurnPolicy


cpdef enum:
    MOST_COMPARED = 16  # turns that the caller may ask about

cdef enum:
    MOST_CANDIDATES = 32
    MOST_LINES = 512
    MOST_CHOICES = 4
    MOST_ROLLOUTS = 4096  # for each candidate; the evaluator's own error is then far the larger


cdef struct Gist:  # of where a turn's likeliest line ends
    Move first
    int opening  # its moves up to its last choice, or to the end of the plan that this enters
    uint64_t likeness  # turns that agree in this differ only in details or in their order
    uint64_t purpose  # and those that agree in this take the same land
    int battles
    int conquests
    unsigned victims  # a bit for each seat that it attacks
    bint is_vain  # where the search would stop, it makes an attack that cannot succeed
    bint wins


cdef struct Line:  # the search's best turn, but for a few choices
    double value  # less the caution
    double caution  # of its choices
    int choices
    const Node* nodes[<int>MOST_CHOICES]
    const Edge* edges[<int>MOST_CHOICES]
    bint is_opening  # all its choices are of the first move, or follow only trades
    bint is_traced
    Gist gist


cdef struct Candidate:
    Node* node  # until the comparison, which uses the graph for other searches
    Gist gist
    TurnPolicy policy
    int asked  # the number of the caller's turn that it is, or -1
    bint is_kept  # in the comparison to its end
    bint is_quiet

    # Each seat's chance where the turn ends: by the search, and summed over plays of the turn.
    double searched[<int>MAX_PLAYERS]
    double played[<int>MAX_PLAYERS]
    double played_squares  # of the mover's side
    double weight_of_plays  # against the search's figures
    int plays
    int rollouts
    Sample* samples  # one for each rollout
    double luck_weight  # how much of a rollout's luck shows in its result

    # For the mover's side.
    double by_search
    double at_end  # the chance where the turn ends
    double value  # and after the replies
    double caution  # by which it must lead to come first
    double trust  # the weight in that of its own rollouts
    double error  # the standard error of the value
    double gap_error  # and of its gap to the best turn's


cdef struct Candidates:
    int count
    Candidate* ranked[<int>MOST_CANDIDATES]
    Candidate items[<int>MOST_CANDIDATES]
    int line_count
    Line lines[<int>MOST_LINES]  # the best first
    Plan path  # of the last line that was traced
    double usual_correction  # to the search's value, for a turn that was not played
    double usual_error


cdef Candidate* add_candidate(Candidates* candidates, Node* node) noexcept nogil
cdef void list_lines(Candidates* candidates, const Node* root) noexcept nogil
cdef void trace_openings(Candidates* candidates, Roller roller) noexcept nogil
cdef int choose_candidates(
    Candidates* candidates, Roller roller, int most, int victim
) except -1 nogil
cdef int settle_candidates(Candidates* candidates, Roller roller) except -1 nogil
cdef void rank_candidates(Candidates* candidates) noexcept nogil
