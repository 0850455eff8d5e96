# distutils: extra_compile_args = -ffinite-math-only -fno-signed-zeros -fsingle-precision-constant
"""Estimates of what continents and the goal would cost, from a survey."""

from libc.stdint cimport int16_t
from libc.string cimport memcpy

from searchrisk._core.eval.features.borders cimport (
    CERTAIN,
    FRONT_ARMIES,
    LOSS_CHANCE,
    REGION_WORDS,
    USUAL_PUSH,
    Region,
    Site,
)
from searchrisk._core.game.board cimport (
    CAPITALS,
    MAX_ARMIES,
    NOBODY,
    OWNERS,
    TERRITORY_COUNT,
    WORLD,
    Board,
    continent_size,
    flip_bit,
    is_contender,
    lowest_bit,
)
from searchrisk._core.game.goals cimport count_garrisons, mission_in_force
from searchrisk._core.game.sides cimport are_foes, is_hostile
from searchrisk._core.game.state cimport (
    DESTROY,
    HOLD_CONTINENTS,
    HOLD_TERRITORIES,
    Mission,
    Territory,
    held_in,
)
from searchrisk._core.routes.costs cimport conquest_cost, cost_to_take, kill_cost

cdef float DETOUR = 4  # armies spent on the way to a place that one does not border
cdef float DISTANT_HELP = 0.4  # how much armies on other fronts count towards an objective


cdef inline int weakest_outpost(const Borders* borders, const Board* board, int gate) noexcept nogil:
    """The fewest armies that shield a gate from outside its continent."""
    cdef int least = MAX_ARMIES, edge, outside
    for edge in range(board.entries.start[gate], board.entries.start[gate + 1]):
        outside = board.entries.items[edge]
        if board.continent_of[outside] != board.continent_of[gate]:
            least = min(least, borders.sites[outside].armies + 1)
    return least


cdef inline void judge_gates(
    Claims* claims, const Borders* borders, const Board* board, int continent
) noexcept nogil:
    cdef int worst = -1
    cdef int member, loss, index, outpost
    cdef const Site* site
    claims.hold_chance, claims.weakest_gate, claims.thinnest_wall = 1, -1, MAX_ARMIES
    for member in range(board.members.start[continent], board.members.start[continent + 1]):
        index = board.members.items[member]
        if board.overlooks.start[index] == board.overlooks.start[index + 1] and (
            borders.sites[index].threat < 0
        ):
            continue
        site = &borders.sites[index]
        outpost = 0 if site.threat >= 0 else weakest_outpost(borders, board, index)
        claims.thinnest_wall = min(claims.thinnest_wall, site.armies + outpost)
        loss = site.tally[<int>LOSS_CHANCE]
        claims.hold_chance *= 1 - loss * <float>(1.0 / CERTAIN)
        if site.threat >= 0 and loss > worst:
            worst, claims.weakest_gate = loss, index


cdef inline void judge_claims(
    Claims* claims, const Borders* borders, const State* state, int continent
) noexcept nogil:
    cdef const Board* board = state.board
    cdef const Region* region = &borders.regions[continent]
    cdef const int16_t* counts = state.continent_count + continent * OWNERS
    cdef int size = continent_size(board, continent)
    cdef float bonus = max(board.bonus[continent], 0) if size else 0
    cdef float per_territory = <float>1 / max(size, 1)
    cdef float per_army = conquest_cost(state, 1, 0), per_conquest = conquest_cost(state, 0, 1)
    cdef float all_armies = 0
    cdef float held, land, force, cost, lead
    cdef float[<int>MAX_PLAYERS] by_land, by_force, shortfall, per_spread
    cdef int player
    claims.holder = NOBODY
    for player in range(board.players):
        all_armies += region.armies[player]
        if counts[player] == size and size:
            claims.holder = player
    all_armies += counts[<int>NOBODY]  # during the draft, as if each will hold one
    for player in range(<int>MAX_PLAYERS):
        held = counts[player]
        land = held * per_territory
        force = region.armies[player] - held + <float>0.7 * region.outside[player]
        cost = per_army * (all_armies - region.armies[player]) + per_conquest * (size - held)
        shortfall[player] = cost - force + DETOUR * (held + region.outside[player] == 0)
        per_spread[player] = (held < size) / (6 + <float>0.8 * cost)
        force += USUAL_PUSH * min(held, <float>1)
        lead = force / (force + cost + <float>1e-3)
        by_land[player] = bonus * land * land * land
        by_force[player] = bonus * lead * lead * lead
    memcpy(claims.by_land, by_land, sizeof(by_land))
    memcpy(claims.by_force, by_force, sizeof(by_force))
    memcpy(claims.shortfall, shortfall, sizeof(shortfall))
    memcpy(claims.per_spread, per_spread, sizeof(per_spread))
    claims.quality = <float>4 / ((1 + board.gates[continent]) * (2 + <float>0.25 * size))
    if claims.holder != NOBODY:
        judge_gates(claims, borders, board, continent)


cdef void update_claims(Objectives* objectives, Borders* borders, const State* state) noexcept nogil:
    cdef int word, continent
    for word in range(<int>REGION_WORDS):
        while borders.stale_regions[word]:
            continent = word << 6 | lowest_bit(borders.stale_regions[word])
            flip_bit(borders.stale_regions, continent)
            judge_claims(&objectives.claims[continent], borders, state, continent)


cdef inline float with_distant_help(
    const Borders* borders, int player, float cost, float shortfall
) noexcept nogil:
    cdef float front = borders.tally[player][<int>FRONT_ARMIES]
    return max(cost - front, shortfall - DISTANT_HELP * max(front - cost + shortfall, <float>0))


cdef inline GoalDistance conquest_distance(
    const Borders* borders, const State* state, int player, int held, int wanted, bint everyone
) noexcept nogil:
    """For holding `wanted` territories, or else for beating every opponent."""
    cdef float armies = 0, territories = 0, missing, usual, cost
    cdef int other
    for other in range(state.board.players):
        if are_foes(state.board, player, other) and (is_contender(state.board, other) or not everyone):
            armies += state.army_count[other]
            territories += state.territory_count[other]
    missing = territories if everyone else max(wanted - held, 1)
    if not everyone:
        # An attacker who needs only some territories passes the large stacks by.
        usual = armies / max(territories, <float>1)
        usual -= max(usual - <float>1.5, <float>0) * max(1 - missing / max(territories, 1), 0)
        armies = missing * usual
    cost = conquest_cost(state, armies, missing)
    return GoalDistance(
        held / max(held + missing, <float>1),
        cost,
        cost - <float>0.75 * borders.tally[player][<int>FRONT_ARMIES],
    )


cdef inline GoalDistance capitals_distance(
    const Borders* borders, const State* state, int player
) noexcept nogil:
    cdef const Board* board = state.board
    cdef float cost = 0, shortfall = 0, price
    cdef int capitals = 0, held = 0
    cdef int other, capital, edge, stack
    cdef const Territory* territory
    for other in range(board.players):
        capital = state.turn.capitals[other]
        if capital < 0:
            continue
        capitals += 1
        territory = &state.territories[capital]
        if not is_hostile(state, player, capital):
            held += 1
            continue
        price = cost_to_take(state, capital)
        stack = 0
        for edge in range(board.entries.start[capital], board.entries.start[capital + 1]):
            territory = &state.territories[board.entries.items[edge]]
            stack = max(stack, territory.armies if territory.owner == player else 0)
        if stack == 0:
            price += DETOUR
        cost += price
        shortfall += max(price + 1 - stack, <float>0)
    if capitals < 2:
        return conquest_distance(borders, state, player, state.territory_count[player], 0, True)
    return GoalDistance(
        <float>held / capitals, cost, with_distant_help(borders, player, cost, shortfall)
    )


cdef inline GoalDistance continents_distance(
    const Objectives* objectives, const Borders* borders, const State* state, int player, Mission task
) noexcept nogil:
    cdef int[2] continents = [task.first, task.second]
    cdef float cost = 0, shortfall = 0, hostile
    cdef int held = 0, size = 0
    cdef int continent, other, missing
    for continent in continents:
        held += held_in(state, continent, player)
        size += continent_size(state.board, continent)
        missing = continent_size(state.board, continent) - held_in(state, continent, player)
        hostile = -borders.regions[continent].armies[player]
        for other in range(state.board.players):
            hostile += borders.regions[continent].armies[other]
        cost += conquest_cost(state, hostile, missing)
        shortfall += max(objectives.claims[continent].shortfall[player], <float>0)
    return GoalDistance(
        <float>held / max(size, 1), cost, with_distant_help(borders, player, cost, shortfall)
    )


cdef GoalDistance goal_distance(
    const Objectives* objectives, const Borders* borders, const Marches* marches, const State* state,
    int player,
) noexcept nogil:
    """A mission that cannot be seen is taken to be the one for territories."""
    cdef int goal = state.board.rules.goal
    cdef int held = state.territory_count[player]
    cdef int wanted = state.board.rules.goal_territories
    cdef Mission mission
    if goal == WORLD or goal == TERRITORY_COUNT:
        return conquest_distance(borders, state, player, held, wanted, goal == WORLD)
    if goal == CAPITALS:
        return capitals_distance(borders, state, player)
    mission = mission_in_force(state, player)
    if mission.kind == HOLD_CONTINENTS:
        return continents_distance(objectives, borders, state, player, mission)
    if mission.kind == DESTROY:
        return GoalDistance(
            held / <float>(held + 2 * state.territory_count[mission.first]),
            kill_cost(state, mission.first),
            marches.kill_price[mission.first].of[player],
        )
    if mission.kind == HOLD_TERRITORIES:
        wanted = mission.first
        held = (min(held, wanted) + count_garrisons(state, player, mission.second) + 1) // 2
    return conquest_distance(borders, state, player, held, wanted, False)
