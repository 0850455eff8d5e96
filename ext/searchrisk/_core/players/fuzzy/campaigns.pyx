"""Aims that take a string of battles: winning outright, a kill, a continent, a raid.

A route is planned only if the rules would want the campaign at its best: certain, with no detour.
"""

from searchrisk._core.base.bounds cimport greater, lesser
from searchrisk._core.game.board cimport CAPITALS, Board
from searchrisk._core.game.cards cimport hand_size
from searchrisk._core.game.sides cimport are_foes
from searchrisk._core.game.state cimport DESTROY, HOLD_CONTINENTS, State, holds_continent, next_held
from searchrisk._core.players.fuzzy.inference cimport Controller
from searchrisk._core.players.fuzzy.situation cimport (
    card_worth,
    garrison_against,
    is_mine,
    is_prey,
    judge,
    read_continent,
    strength_of,
)
from searchrisk._core.routes.planner cimport (
    Stop,
    clear_route,
    plan_route,
    want_continent,
    want_goal,
    want_realm,
)

cdef float WILLING = 0.5
cdef float VICTORY = 1e9  # the gain of a campaign that wins the game
cdef float MOST_PROFIT = 10


cdef inline bint is_willing(
    const Campaign* campaign, Situation* situation, const Controller* decision
) noexcept nogil:
    return judge(situation, decision) > campaign.will


cdef inline void read_plan(
    const Campaign* campaign, Situation* situation, float gain, float cost, float chance
) noexcept nogil:
    situation.readings.chance = chance
    situation.readings.profit = lesser(gain / cost, MOST_PROFIT)
    situation.readings.outlay = cost / (situation.state.army_count[situation.me] + campaign.in_hand)


cdef bint spares_friends(const Route* route, const Situation* situation) noexcept nogil:
    """Whether it takes only what the player would attack, and from the player's own stacks."""
    cdef int target
    for target in route.steps[:route.length]:
        if not is_mine(situation, route.stops[target].root) or not (
            is_prey(situation, target) or is_mine(situation, target)  # as when it is being occupied
        ):
            return False
    return True


cdef void weigh_draft(
    Campaign* campaign, Situation* situation, const Controller* decision, float gain
) noexcept nogil:
    if not spares_friends(campaign.draft, situation):
        return
    read_plan(campaign, situation, gain, campaign.draft.cost, campaign.draft.chance)
    cdef float will = judge(situation, decision)
    if will > campaign.will:
        campaign.will = will
        campaign.route, campaign.draft = campaign.draft, campaign.route
        campaign.all_in = decision == &situation.mind.hunt


cdef void clear_guarded_route(Route* route, Situation* situation) noexcept nogil:
    """Starts a plan that leaves each territory its garrison."""
    cdef int index = next_held(situation.state, situation.me, -1)
    cdef Stop* stop
    if not clear_route(route, situation.state):
        return  # the garrisons are already set aside
    while index >= 0:
        stop = &route.stops[index]
        if stop.budget > 0:
            # The worst neighbour is often the one to be attacked.
            stop.budget -= garrison_against(situation, index, situation.threats[index].second) - 1
            stop.spare = stop.budget = greater(stop.budget, 0)
        index = next_held(situation.state, situation.me, index)


cdef void consider_goal(Campaign* campaign, Situation* situation) noexcept nogil:
    """The capitals, or the continents of a mission, are hunted like a last rival."""
    if situation.board.rules.goal != CAPITALS and situation.mission.kind != HOLD_CONTINENTS:
        return
    clear_route(campaign.draft, situation.state)
    want_goal(campaign.draft)
    if plan_route(campaign.draft, campaign.in_hand, False):
        situation.readings.strength, situation.readings.chain = 1, 0
        weigh_draft(campaign, situation, &situation.mind.hunt, VICTORY)


cdef void consider_kill(Campaign* campaign, Situation* situation, int victim) noexcept nogil:
    cdef const State* state = situation.state
    cdef int cards = hand_size(state, victim)
    cdef float gain = cards * card_worth(state) + state.board.rules.kill_bonus
    cdef float cost = situation.conquest_cost[victim]
    if cost > <float>1.1 * (situation.spare + campaign.in_hand):
        return
    if situation.readings.rivals == 1 or (
        situation.mission.kind == DESTROY and situation.mission.first == victim
    ):
        gain = VICTORY
    situation.readings.strength = strength_of(situation, victim)
    situation.readings.chain = (
        cards > 0 and cards + situation.readings.cards >= situation.board.rules.cash_after_kill
    )
    read_plan(campaign, situation, gain, cost, 1)
    if not is_willing(campaign, situation, &situation.mind.hunt):
        return
    clear_route(campaign.draft, situation.state)
    want_realm(campaign.draft, victim)
    if plan_route(campaign.draft, campaign.in_hand, False):
        weigh_draft(campaign, situation, &situation.mind.hunt, gain)


cdef float threat_to_continent(const Situation* situation, int continent) noexcept nogil:
    """The armies that could attack its gates from outside."""
    cdef const Board* board = situation.board
    cdef float total = 0, worst
    cdef int member, index, edge, source, owner
    for member in range(board.members.start[continent], board.members.start[continent + 1]):
        index, worst = board.members.items[member], 0
        for edge in range(board.entries.start[index], board.entries.start[index + 1]):
            source = board.entries.items[edge]
            owner = situation.state.territories[source].owner
            if board.continent_of[source] != continent and are_foes(board, situation.me, owner):
                worst = greater(
                    worst,
                    situation.state.territories[source].armies + situation.reinforcement[owner]
                )
        total += worst
    return total


cdef void consider_continent(
    Campaign* campaign, Situation* situation, int continent
) noexcept nogil:
    cdef float cost = situation.continent_cost[continent], gain = situation.board.bonus[continent]
    cdef float left
    if cost == 0 or gain <= 0 or cost > situation.continent_force[continent] + campaign.in_hand + 1:
        return
    read_continent(situation, continent)
    situation.readings.focus = continent == situation.focus
    situation.readings.reserve = 1
    read_plan(campaign, situation, gain, cost, 1)
    if not is_willing(campaign, situation, &situation.mind.conquer):
        return
    clear_guarded_route(campaign.draft, situation)
    want_continent(campaign.draft, continent)
    if plan_route(campaign.draft, campaign.in_hand, False):
        left = greater(campaign.draft.leftover, 0) + 1
        situation.readings.reserve = left / (left + threat_to_continent(situation, continent))
        weigh_draft(campaign, situation, &situation.mind.conquer, gain)


cdef void consider_raid(Campaign* campaign, Situation* situation, int continent) noexcept nogil:
    cdef const Board* board = situation.board
    cdef float gain = board.bonus[continent]
    if gain <= 0 or situation.continent_cost[continent] == 0:
        return
    cdef int owner = situation.state.territories[
        board.members.items[board.members.start[continent]]
    ].owner
    if situation.reinforcement[owner] < 0 or not holds_continent(situation.state, continent, owner):
        return
    situation.readings.strength = strength_of(situation, owner)
    read_plan(campaign, situation, gain, 2, 1)
    if not is_willing(campaign, situation, &situation.mind.raid):
        return
    clear_guarded_route(campaign.draft, situation)
    want_continent(campaign.draft, continent)
    if plan_route(campaign.draft, campaign.in_hand, True):
        weigh_draft(campaign, situation, &situation.mind.raid, gain)


cdef bint choose_kill(Campaign* campaign, Situation* situation, float in_hand) noexcept nogil:
    """Whether the player goes for a kill or the game, with `in_hand` armies still to place."""
    cdef int player
    campaign.will, campaign.in_hand = WILLING, in_hand
    campaign.route.state = campaign.draft.state = NULL
    consider_goal(campaign, situation)
    for player in range(situation.board.players):
        if (situation.prey >> player) & 1 and situation.reinforcement[player] >= 0:
            consider_kill(campaign, situation, player)
    return campaign.will > WILLING


cdef bint choose_campaign(Campaign* campaign, Situation* situation, float in_hand) noexcept nogil:
    """Whether the player wants any campaign. A kill comes before all else."""
    cdef int continent
    if choose_kill(campaign, situation, in_hand):
        return True
    campaign.route.state = campaign.draft.state = NULL  # from here on, garrisons stay behind
    for continent in range(situation.board.continents):
        consider_continent(campaign, situation, continent)
        consider_raid(campaign, situation, continent)
    return campaign.will > WILLING
