"""Plans: a kill, a continent, a raid or the goal, as one string of moves.

Each step of such a plan may look worse than stopping, so a search that follows the evaluator
seldom finds its end. The search plays a plan through, dice and all, and judges it by the result.
"""

from libc.math cimport sqrtf

from searchrisk._core.game.legal cimport best_trade, objection, trade_is_due, unmoved_armies
from searchrisk._core.game.rules cimport ATTACK, FORTIFY, OCCUPY, PLACE, TRADE
from searchrisk._core.game.sides cimport is_hostile, on_front
from searchrisk._core.game.state cimport OCCUPYING
from searchrisk._core.routes.planner cimport (
    Stop,
    clear_route,
    plan_route,
    want_cheapest,
    want_continent,
    want_goal,
    want_realm,
    want_thin_land,
)

cdef enum:
    SHORTEST_SWEEP = 5  # territories

cdef float LEAST_CHANCE = 0.1
cdef float FORLORN = 0.05, ASSURED = 0.995  # past these, further attempts change little
cdef float ARMY_MERIT = 25  # an army saved is then worth about 0.01 of chance


cdef void write_placements(Plan* plan, Route* route, int in_hand) noexcept nogil:
    """The stack that is granted most also gets what rounding leaves over."""
    cdef int main = route.roots[0], root, armies, step
    for root in route.roots[:route.root_count]:
        if route.stops[root].grant > route.stops[main].grant:
            main = root
    add_step(plan, PlanStep(Move(PLACE, 0, main, 0), 0, 0))
    for root in route.roots[:route.root_count]:
        armies = min(<int>(route.stops[root].grant + <float>0.5), in_hand - 1)
        if root != main and armies > 0 and plan.length < LONGEST_PLAN:
            add_step(plan, PlanStep(Move(PLACE, 0, root, armies), 0, 0))
            in_hand -= armies
    plan.steps[0].move.armies = in_hand
    for step in range(plan.length - 2, -1, -1):
        plan.steps[step].behind = plan.steps[step + 1].behind + plan.steps[step + 1].move.armies


cdef void write_conquests(Plan* plan, Route* route) noexcept nogil:
    """Uses up the route's loads. The last occupation is left to the search."""
    cdef const State* state = route.state
    cdef Stop* stop
    cdef int index, target, child
    cdef float ahead, behind
    for index in range(min(route.length, LONGEST_PLAN)):
        target = route.steps[index]
        stop = &route.stops[target]
        if is_hostile(state, state.turn.mover, target):
            add_step(plan, PlanStep(Move(ATTACK, stop.parent, target, 1), 0, 0))
        route.stops[stop.parent].load -= stop.load
        ahead = 0
        for child in route.steps[index + 1:route.length]:
            ahead += route.stops[child].load if route.stops[child].parent == target else 0
        stop.load, behind = ahead, route.stops[stop.parent].load
        if index + 1 < route.length:
            add_step(plan, PlanStep(Move(OCCUPY, 0, 0, 0), ahead, behind))


cdef float try_route(Route* route, const State* state, int aim, int attempt) noexcept nogil:
    """Returns the route's merit; 0 if it is hopeless."""
    clear_route(route, state)
    route.attempt = attempt
    if aim == REACH_GOAL and land_lacking(state) > 0:
        if not want_cheapest(route, land_lacking(state)):
            return 0
    elif aim == REACH_GOAL:
        want_goal(route)
    elif aim == SWEEP:
        if want_thin_land(route, armies_in_hand(state)) < SHORTEST_SWEEP:
            return 0
    elif aim < TAKE_CONTINENT:
        want_realm(route, aim - KILL)
    else:
        want_continent(route, aim - (TAKE_CONTINENT if aim < BREAK_CONTINENT else BREAK_CONTINENT))
    if not plan_route(route, armies_in_hand(state), aim >= BREAK_CONTINENT):
        return 0
    return route.chance + ARMY_MERIT / (route.cost + 20)


cdef bint make_plan(
    Plan* plan, Route* route, const State* state, int aim, int first, int end
) noexcept nogil:
    """By the best of the planner's attempts from `first` to `end`. False if that is unlikely."""
    cdef float best = 0, merit = 0, chance = 0
    cdef int attempt, best_attempt = 0
    for attempt in range(first, end):
        merit = try_route(route, state, aim, attempt)
        if merit > best:
            best, best_attempt = merit, attempt
        if merit > 0:
            chance = max(chance, route.chance)
        if attempt + 1 >= first + FEWEST_ATTEMPTS and not FORLORN < chance < ASSURED:
            break
    if merit < best:
        try_route(route, state, aim, best_attempt)
    if best == 0 or route.chance < LEAST_CHANCE:
        return False
    plan.length = plan.binding = plan.is_asked = 0
    if armies_in_hand(state):
        write_placements(plan, route, state.turn.to_place)
    write_conquests(plan, route)
    return True


cdef PlanStep step_for(const State* state, Move move) noexcept nogil:
    """The step that makes this move here, and the like of it where the dice fell otherwise."""
    cdef PlanStep step = PlanStep(move, 0, 0)
    if move.kind == PLACE:
        step.behind = state.turn.to_place - move.armies
    elif move.kind == FORTIFY:
        step.behind = max(unmoved_armies(state, move.source, move.target) - move.armies, 0)
    elif move.kind == OCCUPY:
        step.behind = state.territories[state.turn.occupy_from].armies - 1 - move.armies
        if move.armies > state.turn.occupy_min or step.behind == 0:
            step.ahead = move.armies - 1
    return step


cdef inline int armies_to_occupy(const PlanStep* step, const State* state) noexcept nogil:
    """Each side gets what it needs, and the margin is shared as the spread of their battles is."""
    cdef int most = state.territories[state.turn.occupy_from].armies - 1
    cdef float ahead = step.ahead + 1, share
    if step.behind < 0.5 and (step.ahead > 0 or on_front(state, state.turn.occupy_to)):
        return most
    if step.ahead == 0:
        return state.turn.occupy_min
    share = sqrtf(step.ahead) / (sqrtf(step.ahead) + sqrtf(step.behind))
    ahead += share * (most - ahead - step.behind)
    return max(state.turn.occupy_min, min(<int>(ahead + <float>0.5), most))


cdef inline int share_of(const PlanStep* step, int armies) noexcept nogil:
    """The same part of these armies as the step took of its own."""
    return <int>(armies * (step.move.armies / (step.move.armies + <double>step.behind)) + 0.5)


cdef bint fit_step(const PlanStep* step, const State* state, Move* move) noexcept nogil:
    """The step's move, for the armies that are really there. False if it cannot be made."""
    move[0] = step.move
    if move.kind == PLACE:
        move.armies = max(share_of(step, state.turn.to_place), 1)
    elif move.kind == FORTIFY:
        move.armies = share_of(step, unmoved_armies(state, move.source, move.target))
    elif move.kind == OCCUPY and state.turn.phase == OCCUPYING:
        move.armies = armies_to_occupy(step, state)
    elif move.kind == TRADE and objection(state, move[0]) != NULL:
        return best_trade(state, move)
    return objection(state, move[0]) == NULL and (move.kind == TRADE or not trade_is_due(state))
