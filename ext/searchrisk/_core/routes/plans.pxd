from libc.stdint cimport uint64_t

from searchrisk._core.game.board cimport TERRITORY_COUNT
from searchrisk._core.game.goals cimport mission_in_force, side_territories
from searchrisk._core.game.rules cimport Move
from searchrisk._core.game.state cimport HOLD_TERRITORIES, PLACING, Mission, State
from searchrisk._core.routes.planner cimport Route

cdef enum:
    LONGEST_PLAN = 128  # moves; of a longer one, the start is played
    FEWEST_ATTEMPTS = 3  # of the route planner, where one may not do

# What a plan is for. The last three are followed by a player's or a continent's number.
cdef enum Aim:
    NO_AIM = 0
    REACH_GOAL = 1
    SWEEP = 2  # through all thinly held land
    KILL = 3
    TAKE_CONTINENT = 11
    BREAK_CONTINENT = 139
    AIMS = 512


cdef struct PlanStep:
    Move move
    float ahead  # on occupying, the armies that the plan needs from the target on
    float behind  # the armies that stay at the source, or in hand


cdef struct Plan:
    uint64_t key  # set by the search
    int length
    int binding  # so many steps at its start are made whatever the search thinks of them
    bint is_asked  # by the caller, who may have chosen to trade after placing
    PlanStep steps[LONGEST_PLAN]


cdef bint make_plan(
    Plan* plan, Route* route, const State* state, int aim, int first, int end
) noexcept nogil
cdef PlanStep step_for(const State* state, Move move) noexcept nogil
cdef bint fit_step(const PlanStep* step, const State* state, Move* move) noexcept nogil


cdef inline void add_step(Plan* plan, PlanStep step) noexcept nogil:
    if plan.length < LONGEST_PLAN:
        plan.steps[plan.length] = step
        plan.length += 1


cdef inline int armies_in_hand(const State* state) noexcept nogil:
    return state.turn.to_place if state.turn.phase == PLACING else 0


cdef inline int land_lacking(const State* state) noexcept nogil:
    """The territories that the mover still needs, if the goal is a number of them; else 0."""
    cdef int mover = state.turn.mover
    if state.board.rules.goal == TERRITORY_COUNT:
        return state.board.rules.goal_territories - side_territories(state, mover)
    cdef Mission mission = mission_in_force(state, mover)
    return mission.first - state.territory_count[mover] if mission.kind == HOLD_TERRITORIES else 0


cdef inline bint is_decisive(int aim) noexcept nogil:
    return aim == REACH_GOAL or KILL <= aim < TAKE_CONTINENT
