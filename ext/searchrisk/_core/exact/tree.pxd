cimport cython
from libc.stdint cimport int64_t, uint64_t

from searchrisk._core.battle.dice cimport Ending
from searchrisk._core.eval.evaluator cimport Evaluator
from searchrisk._core.eval.features.measures cimport Observer
from searchrisk._core.exact.moves cimport Choices
from searchrisk._core.exact.transpositions cimport Entry, Transpositions
from searchrisk._core.game.rules cimport Move
from searchrisk._core.game.state cimport State
from searchrisk._core.search.team cimport Worker

cdef enum:
    DEEPEST = 100  # decisions


@cython.final
cdef class ExactSearch(Worker):
    cdef State* state
    cdef Evaluator evaluator
    cdef Observer observer
    cdef Transpositions* table
    cdef Choices choices
    cdef Ending* endings  # of every battle on the present path, end to end
    cdef int ending_count, ending_capacity
    cdef Move killers[<int>DEEPEST + 1]  # by depth, the move that was last best
    cdef int hero  # the values are the chance of this player's side
    cdef bint is_shared  # other threads search the same table
    cdef int64_t cutoffs
    # Switches that let a benchmark show what each technique saves.
    cdef bint prunes, transposes

    cdef int begin(self, const State* root) except -1
    cdef uint64_t node_key(self, int depth) noexcept nogil
    cdef int list_endings(self, Move move) except -1 nogil
    cdef double search(self, int depth, double alpha, double beta) except -1 nogil
    cdef int deepen(self, int most_depth, const Move* asked, int asked_count) except -1 nogil
