"""The features of the goal: how near each player is to winning the game."""

from searchrisk._core.eval.features cimport inputs as feature
from searchrisk._core.eval.features.borders cimport (
    CERTAIN,
    FRONT_ARMIES,
    LOSS_CHANCE,
    Borders,
    Site,
)
from searchrisk._core.eval.features.turn_order cimport (
    Player,
    campaign_chance,
    per_spread,
    reinforcement,
)
from searchrisk._core.eval.hunches cimport likelihood_of_progress
from searchrisk._core.game.board cimport (
    CAPITALS,
    MISSIONS,
    NO_CONTINENT,
    WORLD,
    Board,
    continent_size,
    is_contender,
)
from searchrisk._core.game.goals cimport (
    count_garrisons,
    mission_in_force,
    side_territories,
    with_nearest,
)
from searchrisk._core.game.sides cimport are_foes, is_hostile
from searchrisk._core.game.state cimport (
    DESTROY,
    HOLD_CONTINENTS,
    HOLD_TERRITORIES,
    NO_MISSION,
    Mission,
    held_in,
    holds,
)
from searchrisk._core.routes.costs cimport conquest_cost, kill_cost

cdef float DISTANT_HELP = 0.4  # how much armies on other fronts count towards an objective
cdef float DETOUR = 3  # armies spent on the way from one capital to the next


cdef struct GoalDistance:
    float progress  # from 0 to 1
    float cost  # armies that reaching the goal would use up
    float shortfall  # how many of them are not there yet; negative with some to spare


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
        if are_foes(state.board, player, other) and (
            is_contender(state.board, other) or not everyone
        ):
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
    const Observer* observer, const State* state, int player
) noexcept nogil:
    """The mean of two ways: one stack takes them all, or each falls to the stack nearest to it."""
    cdef float cost = 0, each = 0, best = -1e12, arrival, price
    cdef int capitals = 0, held = 0, other, capital
    for other in range(state.board.players):
        capital = state.turn.capitals[other]
        capitals += capital >= 0
        if capital >= 0 and is_hostile(state, player, capital):
            arrival = observer.marches.arrival[capital].of[player]
            price = observer.borders.sites[capital].cost
            cost, best = cost + price + DETOUR, max(best, arrival)
            each += max(price - arrival, <float>0)
        else:
            held += capital >= 0
    if capitals < 2 or held == capitals:
        held = state.territory_count[player]
        return conquest_distance(&observer.borders, state, player, held, 0, True)
    cost -= DETOUR
    return GoalDistance(<float>held / capitals, cost, (each + cost - best) / 2)


cdef inline GoalDistance continents_distance(
    const Observer* observer, const State* state, int player, Mission mission
) noexcept nogil:
    mission = with_nearest(state, player, mission)
    cdef int[3] continents = [mission.first, mission.third, 0]
    cdef int count = 1 + (mission.third != NO_CONTINENT)
    cdef float cost = 0, shortfall = 0
    cdef int held = 0, size = 0, continent
    continents[count] = mission.second
    for continent in continents[:count + (mission.first != mission.second)]:
        held += held_in(state, continent, player)
        size += continent_size(state.board, continent)
        cost += observer.objectives.claims[continent].cost.of[player]
        shortfall += max(observer.objectives.claims[continent].shortfall[player], <float>0)
    shortfall = with_distant_help(&observer.borders, player, cost, shortfall)
    return GoalDistance(<float>held / max(size, 1), cost, shortfall)


cdef inline GoalDistance kill_distance(
    const Observer* observer, const State* state, int player, int victim
) noexcept nogil:
    cdef float held = state.territory_count[player]
    return GoalDistance(
        held / max(held + 2 * state.territory_count[victim], <float>1),
        kill_cost(state, victim),
        observer.prices.now[victim].of[player],
    )


cdef inline GoalDistance goal_distance(
    const Observer* observer, const State* state, int player, Mission mission
) noexcept nogil:
    """A mission that cannot be seen is taken to be the one for territories."""
    cdef int goal = state.board.rules.goal
    cdef int held = state.territory_count[player] if goal == MISSIONS else (
        side_territories(state, player)
    )
    cdef int wanted = state.board.rules.goal_territories
    if goal == CAPITALS:
        return capitals_distance(observer, state, player)
    if goal == MISSIONS and mission.kind == HOLD_CONTINENTS:
        return continents_distance(observer, state, player, state.missions[player])
    if goal == MISSIONS and mission.kind == DESTROY:
        return kill_distance(observer, state, player, mission.first)
    if goal == MISSIONS and mission.kind == HOLD_TERRITORIES:
        wanted = mission.first
        held = (min(held, wanted) + count_garrisons(state, player, mission.second) + 1) // 2
    return conquest_distance(&observer.borders, state, player, held, wanted, goal == WORLD)


cdef inline float finish_chance(
    const TurnOrder* order, const Player* player, float cost, float shortfall
) noexcept nogil:
    if order.drafting:
        return 0
    return campaign_chance(player, player.fresh - shortfall, order.set_worth, per_spread(cost))


cdef void describe_hidden_mission(
    float* out, const TurnOrder* order, const Observer* observer, const State* state, int row
) noexcept nogil:
    """Over the missions for continents and kills that the player may hold."""
    cdef const Board* board = state.board
    cdef const Player* player = &order.players[row]
    cdef const int* card
    cdef GoalDistance goal
    cdef float total = 0, likely = 0, progress = 0, finish, weight
    cdef float weights = order.count + 2  # of the missions for kills and for land
    cdef int index
    for index in range(board.missions.continent_cards):
        card = board.missions.continents[index]
        goal = continents_distance(
            observer, state, player.seat, Mission(HOLD_CONTINENTS, card[0], card[1], card[2])
        )
        if goal.progress < 1:  # or the game would be over
            finish = finish_chance(order, player, goal.cost, goal.shortfall)
            weight = likelihood_of_progress(state, player.seat, goal.progress)
            total, likely, weights = total + finish, likely + weight * finish, weights + weight
            progress += weight * goal.progress * goal.progress
    for index in range(order.count):
        if are_foes(board, player.seat, order.players[index].seat):
            goal = kill_distance(observer, state, player.seat, order.players[index].seat)
            finish = finish_chance(order, player, goal.cost, goal.shortfall)
            total, likely = total + finish, likely + finish
    out[<int>feature.HIDDEN_FINISH] = 4 * total / (board.missions.continent_cards + order.count + 2)
    out[<int>feature.LIKELY_FINISH] = 4 * likely / weights
    out[<int>feature.LIKELY_PROGRESS] = 4 * progress / weights


cdef inline void describe_capital(
    float* out, const TurnOrder* order, const Observer* observer, const State* state, int seat
) noexcept nogil:
    cdef int capital = state.turn.capitals[seat], row
    cdef const Player* rival
    cdef float danger = 0
    out[<int>feature.CAPITAL_SAFETY] = out[<int>feature.CAPITAL_GARRISON] = 0
    out[<int>feature.CAPITAL_DANGER] = out[<int>feature.CAPITALS_HELD] = 0
    if capital < 0:
        return
    for row in range(state.board.players):
        if state.turn.capitals[row] >= 0:
            out[<int>feature.CAPITALS_HELD] += <float>0.5 * holds(
                state, seat, state.turn.capitals[row]
            )
    if not holds(state, seat, capital):
        return
    cdef const Site* site = &observer.borders.sites[capital]
    for row in range(order.count):
        rival = &order.players[row]
        if (rival.prey >> seat) & 1:
            danger = max(danger, finish_chance(
                order, rival, site.cost, -observer.marches.beyond[capital].of[rival.seat]
            ))
    out[<int>feature.CAPITAL_SAFETY] = 1 - site.tally[<int>LOSS_CHANCE] * <float>(0.7 / CERTAIN)
    out[<int>feature.CAPITAL_GARRISON] = 2 * site.armies * order.per_power
    out[<int>feature.CAPITAL_DANGER] = danger


cdef void describe_goals(
    Features* features, const TurnOrder* order, const Observer* observer, const State* state
) noexcept nogil:
    cdef const Player* player
    cdef GoalDistance goal
    cdef Mission mission
    cdef float* out
    cdef float force, finish
    cdef int row
    for row in range(order.count):
        features.players[row][<int>feature.HUNTED] = 0
    for row in range(order.count):
        player, out = &order.players[row], features.players[row]
        mission = mission_in_force(state, player.seat)
        goal = goal_distance(observer, state, player.seat, mission)
        force = max(goal.cost - goal.shortfall + reinforcement(order, player), <float>0)
        finish = finish_chance(order, player, goal.cost, goal.shortfall)
        out[<int>feature.GOAL_PROGRESS] = goal.progress
        out[<int>feature.GOAL_REACH] = 2 * force / (force + goal.cost + 1)
        out[<int>feature.FINISH_CHANCE] = finish
        out[<int>feature.FINISHES_NOW] = (row == 0) * finish * finish * out[<int>feature.GOAL_REACH]
        out[<int>feature.HUNTS_PLAYER] = mission.kind == DESTROY
        out[<int>feature.SEEKS_CONTINENTS] = mission.kind == HOLD_CONTINENTS
        out[<int>feature.SEEKS_LAND] = mission.kind == HOLD_TERRITORIES
        out[<int>feature.HIDDEN_FINISH] = 0
        out[<int>feature.LIKELY_FINISH] = out[<int>feature.LIKELY_PROGRESS] = 0
        if state.board.rules.goal == MISSIONS and mission.kind == NO_MISSION:
            describe_hidden_mission(out, order, observer, state, row)
        if mission.kind == DESTROY and order.rows[mission.first] >= 0:
            features.players[order.rows[mission.first]][<int>feature.HUNTED] += (
                out[<int>feature.GOAL_REACH]
            )
        describe_capital(out, order, observer, state, player.seat)
