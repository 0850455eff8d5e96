from libc.stdint cimport int64_t

from searchrisk._core.advice.candidates cimport MOST_CANDIDATES, Candidate, Candidates
from searchrisk._core.base.rng cimport Rng
from searchrisk._core.game.state cimport State
from searchrisk._core.search.params cimport SearchParams
from searchrisk._core.search.team cimport Team


cdef struct Comparison:
    const SearchParams* params
    const State* root  # as the mover sees it
    Candidates* candidates
    Rng seed
    int rounds  # that a rollout lasts
    int most_rollouts  # for each candidate
    bint only_best  # no values are wanted, so it ends once one turn is clear

    # The present stage: each of these gets rollout `first`, then the next, until its limits.
    int count
    Candidate* active[<int>MOST_CANDIDATES]
    int first
    double deadline
    int64_t node_limit
    int64_t next_job
    int64_t end_job  # the first that is not to be done, or was not completed


cdef int rehearse_turns(Comparison* comparison, Team team, int least, int most) except -1 nogil
cdef int roll_out_all(Comparison* comparison, Team team) except -1 nogil
cdef int halve(Comparison* comparison, Team team) except -1 nogil
cdef void weigh_evidence(Comparison* comparison) noexcept nogil
cdef double slope_at(double chance) noexcept nogil
cdef double chance_at_end(const Candidate* candidate, int seat) noexcept nogil
