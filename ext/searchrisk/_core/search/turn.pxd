from libc.stdint cimport uint64_t

from searchrisk._core.eval.evaluator cimport Evaluator
from searchrisk._core.eval.features.measures cimport Observer
from searchrisk._core.game.rules cimport Move
from searchrisk._core.game.state cimport State
from searchrisk._core.routes.planner cimport Route
from searchrisk._core.routes.plans cimport Plan
from searchrisk._core.search.graph cimport Child, Edge, Graph, Node
from searchrisk._core.search.options cimport Options
from searchrisk._core.search.outcomes cimport Doubt, Endings
from searchrisk._core.search.params cimport SearchParams
from searchrisk._core.search.team cimport Worker


cdef class TurnSearch(Worker):
    cdef Evaluator evaluator
    cdef SearchParams params
    cdef State* state  # at the present node; between searches, at the root
    cdef Observer observer
    cdef Graph graph
    cdef Node* root
    cdef int breadth  # of the root
    cdef int hero  # the mover; a value is the chance of this player's side
    cdef int turn_serial
    cdef int favoured  # the seat that the evaluator is told is the engine's, or NOBODY
    cdef float army_worth  # in log odds
    cdef float impatience  # for a bot in a standoff: see players/engine.pyx
    cdef double rivals_at_root  # their armies
    cdef long long last_node  # a limit of its own, beside the budget's
    cdef int ply
    cdef Doubt doubt
    cdef long long evaluations
    cdef int walks
    # Scratch space.
    cdef Options options
    cdef Endings endings
    cdef Route route
    cdef uint64_t route_key  # of the position that it was last planned in
    cdef Plan draft

    cdef int begin(self, const State* state) except -1 nogil
    cdef void take_position(self, const State* state) noexcept nogil
    cdef void judge(self, int favoured, double* chances) noexcept nogil
    cdef int start(self, int breadth, const Plan* hint, double expected_nodes) except -1 nogil
    cdef Node* add_opening(self, const Plan* opening) except NULL nogil
    cdef float deepen(
        self, Node** roots, int count, float effort, float most_effort
    ) except -1 nogil
    cdef int search(self, Node* node, float effort) except -1 nogil
