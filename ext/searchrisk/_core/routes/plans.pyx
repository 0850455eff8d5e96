"""Lines that seed the search: a kill, a continent, a raid or the goal, as one string of moves.

Each step of such a line may look worse than stopping, so a search that follows the evaluator
seldom finds its end. The search plays a plan through, dice and all, and judges it by the result.
"""

from libc.math cimport INFINITY, sqrtf

from searchrisk._core.base.rng cimport scramble
from searchrisk._core.game.board cimport CAPITALS, continent_size
from searchrisk._core.game.cards cimport hand_size
from searchrisk._core.game.goals cimport is_duel, playing_seats, prey_of
from searchrisk._core.game.rules cimport ATTACK, OCCUPY, PLACE, attack_chance
from searchrisk._core.game.sides cimport is_hostile, on_front
from searchrisk._core.game.state cimport (
    HOLD_CONTINENTS,
    OCCUPYING,
    PLACING,
    State,
    held_in,
    holds,
    holds_continent,
    state_key,
)
from searchrisk._core.routes.costs cimport cost_to_take, kill_cost
from searchrisk._core.routes.planner cimport (
    Stop,
    clear_route,
    plan_route,
    want_continent,
    want_goal,
    want_realm,
    want_thin_land,
)

cdef enum:
    SHORTEST_SWEEP = 5  # territories

cdef float LEAST_DECISIVE_CHANCE = 0.15, LEAST_CHANCE = 0.3, FAIR_CHANCE = 0.4
cdef float FORLORN = 0.05, ASSURED = 0.995  # past these, further attempts change little
cdef float ARMY_MERIT = 25  # an army saved is then worth about 0.01 of chance


cdef inline void add_step(Plan* plan, PlanStep step) noexcept nogil:
    if plan.length < LONGEST_PLAN:
        plan.steps[plan.length] = step
        plan.length += 1


cdef void write_placements(Plan* plan, Route* route, int in_hand) noexcept nogil:
    """The stack that is granted most also gets what rounding leaves over."""
    cdef int main = route.roots[0], root, armies
    for root in route.roots[:route.root_count]:
        if route.stops[root].grant > route.stops[main].grant:
            main = root
    add_step(plan, PlanStep(PLACE, 0, main, 0, 0))
    for root in route.roots[:route.root_count]:
        armies = min(<int>(route.stops[root].grant + <float>0.5), in_hand - 1)
        if root != main and armies > 0 and plan.length < LONGEST_PLAN:
            add_step(plan, PlanStep(PLACE, 0, root, armies, 0))
            in_hand -= armies
    plan.steps[0].ahead = in_hand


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
            add_step(plan, PlanStep(ATTACK, stop.parent, target, 0, 0))
        route.stops[stop.parent].load -= stop.load
        ahead = 0
        for child in route.steps[index + 1:route.length]:
            ahead += route.stops[child].load if route.stops[child].parent == target else 0
        stop.load, behind = ahead, route.stops[stop.parent].load
        if index + 1 < route.length:
            add_step(plan, PlanStep(OCCUPY, stop.parent, target, ahead, behind))


cdef float try_route(Route* route, const State* state, int aim, int attempt) noexcept nogil:
    """Returns the route's merit; 0 if it is hopeless."""
    clear_route(route, state)
    route.attempt = attempt
    if aim == REACH_GOAL:
        want_goal(route)
    elif aim == SWEEP:
        if want_thin_land(route, state.turn.to_place) < SHORTEST_SWEEP:
            return 0
    elif aim < TAKE_CONTINENT:
        want_realm(route, aim - KILL)
    else:
        want_continent(route, aim - (TAKE_CONTINENT if aim < BREAK_CONTINENT else BREAK_CONTINENT))
    if not plan_route(route, state.turn.to_place, BREAK_CONTINENT <= aim < SWEEP):
        return 0
    return route.chance + ARMY_MERIT / (route.cost + 20)


cdef bint write_plan(Plans* plans, const State* state, int aim) noexcept nogil:
    """From the last route tried. False if it is unlikely, or so short that any search finds it."""
    cdef Route* route = &plans.route
    cdef Plan* plan = &plans.items[plans.count]
    cdef int in_hand = state.turn.to_place
    if plans.count == MOST_PLANS or (route.length == 1 and in_hand == 0) or (
        route.chance < (LEAST_DECISIVE_CHANCE if aim < TAKE_CONTINENT else LEAST_CHANCE)
    ):
        return False
    plan.recipe, plan.chance, plan.length = aim + AIMS * route.attempt, route.chance, 0
    plan.key = scramble(state_key(state) + plan.recipe)
    if in_hand:
        write_placements(plan, route, in_hand)
    write_conquests(plan, route)
    plans.count += 1
    return True


cdef bint repeat_plan(Plans* plans, const State* state, int recipe) noexcept nogil:
    plans.route.state = NULL
    return (
        try_route(&plans.route, state, recipe % AIMS, recipe // AIMS) > 0
        and write_plan(plans, state, recipe % AIMS)
    )


cdef void add_plan(Plans* plans, const State* state, int aim, int attempts) noexcept nogil:
    cdef float best = 0, merit = 0, chance = 0
    cdef int attempt, best_attempt = 0
    for attempt in range(attempts):
        merit = try_route(&plans.route, state, aim, attempt)
        if merit > best:
            best, best_attempt = merit, attempt
        if merit > 0:
            chance = max(chance, plans.route.chance)
        if attempt + 1 >= FEWEST_ATTEMPTS and not FORLORN < chance < ASSURED:
            break
    if merit < best:
        try_route(&plans.route, state, aim, best_attempt)
    if best > 0:
        write_plan(plans, state, aim)


cdef inline float cost_of_rest(const State* state, int continent, unsigned prey) noexcept nogil:
    cdef float cost = 0
    cdef int member, index
    for member in range(
        state.board.members.start[continent], state.board.members.start[continent + 1]
    ):
        index = state.board.members.items[member]
        if (prey >> state.territories[index].owner) & 1:
            cost += cost_to_take(state, index)
        elif not holds(state, state.turn.mover, index):
            return INFINITY
    return cost


cdef void add_plans(
    Plans* plans, const State* state, bint only_decisive, int attempts
) noexcept nogil:
    """A plan for each aim within reach; with `only_decisive`, just kills and the goal."""
    cdef int mover = state.turn.mover
    cdef float force = state.army_count[mover] - state.territory_count[mover] + state.turn.to_place
    cdef int player, continent, held, owner
    cdef bint fits
    cdef unsigned prey = prey_of(state, mover), victims = prey & playing_seats(state)
    plans.route.state = NULL
    if state.board.rules.goal == CAPITALS or state.missions[mover].kind == HOLD_CONTINENTS:
        add_plan(plans, state, REACH_GOAL, attempts)
    for player in range(state.board.players):
        if (victims >> player) & 1 and kill_cost(state, player) < force + 1:
            # Other turnings matter little where only the start of the route will be played.
            fits = 2 * state.territory_count[player] <= LONGEST_PLAN
            add_plan(plans, state, KILL + player, attempts if fits else 1)
    if not only_decisive and is_duel(state):
        add_plan(plans, state, SWEEP, 1)
    for continent in range(0 if only_decisive else state.board.continents):
        held = held_in(state, continent, mover)
        if state.board.bonus[continent] <= 0 or held == continent_size(state.board, continent):
            continue
        owner = state.territories[
            state.board.members.items[state.board.members.start[continent]]
        ].owner
        if holds_continent(state, continent, owner) and (victims >> owner) & 1:
            add_plan(plans, state, BREAK_CONTINENT + continent, 1)
        if cost_of_rest(state, continent, prey) < (0.9 if held else 0.6) * force:
            add_plan(plans, state, TAKE_CONTINENT + continent, 2)


cdef void add_best_kill(Plans* plans, const State* state) noexcept nogil:
    """The one plan, if any, that is likeliest to decide the game."""
    cdef int first = plans.count, best = -1, index, victim
    cdef float appeal, best_appeal = 0
    cdef const Plan* plan
    add_plans(plans, state, True, FEWEST_ATTEMPTS)
    for index in range(first, plans.count):
        plan = &plans.items[index]
        victim = plan.recipe % AIMS - KILL
        appeal = plan.chance * plan.chance * (hand_size(state, victim) + 1 if victim >= 0 else 100)
        if appeal > best_appeal and plan.chance > FAIR_CHANCE:
            best, best_appeal = index, appeal
    if best > first:
        plans.items[first] = plans.items[best]
    plans.count = first + (best >= 0)


cdef inline int armies_to_occupy(const PlanStep* step, const State* state) noexcept nogil:
    """Each side gets what it needs, and the margin is shared as the spread of their battles is."""
    cdef int most = state.territories[step.source].armies - 1
    cdef float ahead = step.ahead + 1, share
    if step.behind < 0.5:
        return most if step.ahead > 0 or on_front(state, step.target) else state.turn.occupy_min
    if step.ahead == 0:
        return state.turn.occupy_min
    share = sqrtf(step.ahead) / (sqrtf(step.ahead) + sqrtf(step.behind))
    ahead += share * (most - ahead - step.behind)
    return max(state.turn.occupy_min, min(<int>(ahead + <float>0.5), most))


cdef bint planned_move(const Plan* plan, int step, const State* state, Move* move) noexcept nogil:
    """False once the plan is complete, or the dice have spoilt it."""
    if step >= plan.length:
        return False
    cdef const PlanStep* next = &plan.steps[step]
    if next.kind == PLACE:
        move[0] = Move(PLACE, 0, next.target, <int>next.ahead)
        return True
    if next.kind == OCCUPY:
        if state.turn.phase != OCCUPYING:
            return False
        move[0] = Move(OCCUPY, 0, 0, armies_to_occupy(next, state))
        return True
    move[0] = Move(ATTACK, next.source, next.target, 1)
    return state.turn.phase != PLACING and attack_chance(state, move[0]) >= LEAST_DECISIVE_CHANCE
