from libc.stdint cimport int16_t, uint64_t

from searchrisk._core.game.rules cimport Move
from searchrisk._core.game.state cimport State
from searchrisk._core.routes.planner cimport Route

cdef enum:
    LONGEST_PLAN = 96  # moves; of a longer one, the start is played
    MOST_PLANS = 128  # on the whole of the present path
    FEWEST_ATTEMPTS = 3  # of the route planner, for a kill or the goal

# What a plan is for. All but the first two are followed by a player's or a continent's number.
cdef enum Aim:
    NO_AIM = 0
    REACH_GOAL = 1
    KILL = 2
    TAKE_CONTINENT = 10
    BREAK_CONTINENT = 138
    SWEEP = 511  # through all thinly held land
    AIMS = 512


cdef struct PlanStep:
    int16_t kind
    int16_t source
    int16_t target
    float ahead  # armies to place; or, on occupying, those that the plan needs from the target on
    float behind  # and those that it still needs at the source


cdef struct Plan:
    uint64_t key
    int recipe  # its aim, plus AIMS times the planner's attempt
    float chance  # as the route planner sees it
    int length
    PlanStep steps[LONGEST_PLAN]


# The plans of every node on the present path, end to end.
cdef struct Plans:
    int count
    Plan items[MOST_PLANS]
    Route route


cdef bint repeat_plan(Plans* plans, const State* state, int recipe) noexcept nogil
cdef void add_plans(
    Plans* plans, const State* state, bint only_decisive, int attempts
) noexcept nogil
cdef void add_best_kill(Plans* plans, const State* state) noexcept nogil
cdef bint planned_move(const Plan* plan, int step, const State* state, Move* move) noexcept nogil
