# A plan to take a set of territories in one turn: a tree of conquests from each stack it uses.

from libc.stdint cimport int16_t, uint8_t

from searchrisk._core.game.board cimport MAX_TERRITORIES
from searchrisk._core.game.state cimport State


cdef struct Stop:
    float spare  # of a stack: the armies that a plan may use
    float budget  # of a root: those that it has left
    float load  # armies that the conquests from here on use up, with this one's own
    float variance  # of a root's load
    float grant  # of a root: its part of the armies in hand
    float distance  # in the present search
    int16_t root  # the stack that takes it; itself if it is no prey's; -1 off the plan
    int16_t parent
    int16_t onward  # in the present search, the next step towards the targets
    uint8_t is_base  # an attack may start there
    uint8_t wanted
    uint8_t branches
    uint8_t queued


cdef struct Route:
    const State* state  # set it to NULL when the position has changed since the last plan
    unsigned prey  # the seats whose territories it may take
    int largest  # of the stacks that can attack
    int attempt  # the planner is greedy, and each attempt after the first takes other turnings
    float chance
    float cost
    float leftover  # on the stacks that it uses, and in hand
    int first_wanted  # no wanted territory lies outside these two
    int last_wanted
    int length
    int root_count
    int16_t steps[<int>MAX_TERRITORIES]  # conquests; each comes after its parent
    int16_t roots[<int>MAX_TERRITORIES]
    Stop stops[<int>MAX_TERRITORIES]


cdef bint clear_route(Route* route, const State* state) noexcept nogil
cdef void want_continent(Route* route, int continent) noexcept nogil
cdef void want_realm(Route* route, int player) noexcept nogil
cdef int want_thin_land(Route* route, float in_hand) noexcept nogil
cdef bint want_cheapest(Route* route, int count) noexcept nogil
cdef void want_goal(Route* route) noexcept nogil
cdef bint plan_route(Route* route, float in_hand, bint any_one) noexcept nogil
