"""Aims that take a string of battles: winning outright, a kill, a continent, a raid.

A route is planned only if the rules would want the campaign at its best: certain, with no detour.
"""

from searchrisk._core.board cimport CAPITALS, Board
from searchrisk._core.cards cimport hand_size
from searchrisk._core.bounds cimport greater, lesser
from searchrisk._core.fuzzy.inference cimport Controller
from searchrisk._core.routes cimport (
    Stop,
    clear_route,
    plan_route,
    want_continent,
    want_goal,
    want_realm,
)
from searchrisk._core.fuzzy.survey cimport (
    card_worth,
    garrison_against,
    judge,
    read_continent,
    strength_of,
)
from searchrisk._core.state cimport DESTROY, HOLD_CONTINENTS, State, holds_continent, next_held

cdef float WILLING = 0.5
cdef float VICTORY = 1e9  # the gain of a campaign that wins the game
cdef float MOST_PROFIT = 10


cdef inline bint is_willing(
    const Campaign* campaign, Survey* survey, const Controller* decision
) noexcept nogil:
    return judge(survey, decision) > campaign.will


cdef inline void read_plan(
    const Campaign* campaign, Survey* survey, float gain, float cost, float chance
) noexcept nogil:
    survey.readings.chance = chance
    survey.readings.profit = lesser(gain / cost, MOST_PROFIT)
    survey.readings.outlay = cost / (survey.state.army_count[survey.me] + campaign.in_hand)


cdef void weigh_draft(
    Campaign* campaign, Survey* survey, const Controller* decision, float gain
) noexcept nogil:
    read_plan(campaign, survey, gain, campaign.draft.cost, campaign.draft.chance)
    cdef float will = judge(survey, decision)
    if will > campaign.will:
        campaign.will = will
        campaign.route, campaign.draft = campaign.draft, campaign.route
        campaign.all_in = decision == &survey.mind.hunt


cdef void clear_guarded_route(Route* route, Survey* survey) noexcept nogil:
    """Starts a plan that leaves each territory its garrison."""
    cdef int index = next_held(survey.state, survey.me, -1)
    cdef Stop* stop
    if not clear_route(route, survey.state):
        return  # the garrisons are already set aside
    while index >= 0:
        stop = &route.stops[index]
        if stop.budget > 0:
            # The worst neighbour is often the one to be attacked.
            stop.budget -= garrison_against(survey, index, survey.threats[index].second) - 1
            stop.spare = stop.budget = greater(stop.budget, 0)
        index = next_held(survey.state, survey.me, index)


cdef void consider_goal(Campaign* campaign, Survey* survey) noexcept nogil:
    """The capitals, or the continents of a mission, are hunted like a last rival."""
    if survey.board.rules.goal != CAPITALS and survey.mission.kind != HOLD_CONTINENTS:
        return
    clear_route(campaign.draft, survey.state)
    want_goal(campaign.draft)
    if plan_route(campaign.draft, campaign.in_hand, False):
        survey.readings.strength, survey.readings.chain = 1, 0
        weigh_draft(campaign, survey, &survey.mind.hunt, VICTORY)


cdef void consider_kill(Campaign* campaign, Survey* survey, int victim) noexcept nogil:
    cdef const State* state = survey.state
    cdef int cards = hand_size(state, victim)
    cdef float gain = cards * card_worth(state), cost = survey.conquest_cost[victim]
    if cost > <float>1.1 * (survey.spare + campaign.in_hand):
        return
    if survey.readings.rivals == 1 or (
        survey.mission.kind == DESTROY and survey.mission.first == victim
    ):
        gain = VICTORY
    survey.readings.strength = strength_of(survey, victim)
    survey.readings.chain = (
        cards > 0 and cards + survey.readings.cards >= survey.board.rules.cash_after_kill
    )
    read_plan(campaign, survey, gain, cost, 1)
    if not is_willing(campaign, survey, &survey.mind.hunt):
        return
    clear_route(campaign.draft, survey.state)
    want_realm(campaign.draft, victim)
    if plan_route(campaign.draft, campaign.in_hand, False):
        weigh_draft(campaign, survey, &survey.mind.hunt, gain)


cdef float threat_to_continent(const Survey* survey, int continent) noexcept nogil:
    """The armies that could attack its gates from outside."""
    cdef const Board* board = survey.board
    cdef float total = 0, worst
    cdef int member, index, edge, source, owner
    for member in range(board.members.start[continent], board.members.start[continent + 1]):
        index, worst = board.members.items[member], 0
        for edge in range(board.entries.start[index], board.entries.start[index + 1]):
            source = board.entries.items[edge]
            owner = survey.state.territories[source].owner
            if board.continent_of[source] != continent and owner != survey.me:
                worst = greater(
                    worst, survey.state.territories[source].armies + survey.reinforcement[owner]
                )
        total += worst
    return total


cdef void consider_continent(Campaign* campaign, Survey* survey, int continent) noexcept nogil:
    cdef float cost = survey.continent_cost[continent], gain = survey.board.bonus[continent]
    cdef float left
    if cost == 0 or gain <= 0 or cost > survey.continent_force[continent] + campaign.in_hand + 1:
        return
    read_continent(survey, continent)
    survey.readings.focus = continent == survey.focus
    survey.readings.reserve = 1
    read_plan(campaign, survey, gain, cost, 1)
    if not is_willing(campaign, survey, &survey.mind.conquer):
        return
    clear_guarded_route(campaign.draft, survey)
    want_continent(campaign.draft, continent)
    if plan_route(campaign.draft, campaign.in_hand, False):
        left = greater(campaign.draft.leftover, 0) + 1
        survey.readings.reserve = left / (left + threat_to_continent(survey, continent))
        weigh_draft(campaign, survey, &survey.mind.conquer, gain)


cdef void consider_raid(Campaign* campaign, Survey* survey, int continent) noexcept nogil:
    cdef const Board* board = survey.board
    cdef float gain = board.bonus[continent]
    if gain <= 0 or survey.continent_cost[continent] == 0:
        return
    cdef int owner = survey.state.territories[
        board.members.items[board.members.start[continent]]
    ].owner
    if survey.reinforcement[owner] < 0 or not holds_continent(survey.state, continent, owner):
        return
    survey.readings.strength = strength_of(survey, owner)
    read_plan(campaign, survey, gain, 2, 1)
    if not is_willing(campaign, survey, &survey.mind.raid):
        return
    clear_guarded_route(campaign.draft, survey)
    want_continent(campaign.draft, continent)
    if plan_route(campaign.draft, campaign.in_hand, True):
        weigh_draft(campaign, survey, &survey.mind.raid, gain)


cdef bint choose_kill(Campaign* campaign, Survey* survey, float in_hand) noexcept nogil:
    """Whether the player goes for a kill or the game, with `in_hand` armies still to place."""
    cdef int player
    campaign.will, campaign.in_hand = WILLING, in_hand
    campaign.route.state = campaign.draft.state = NULL
    consider_goal(campaign, survey)
    for player in range(survey.board.players):
        if player != survey.me and survey.reinforcement[player] >= 0:
            consider_kill(campaign, survey, player)
    return campaign.will > WILLING


cdef bint choose_campaign(Campaign* campaign, Survey* survey, float in_hand) noexcept nogil:
    """Whether the player wants any campaign. A kill comes before all else."""
    cdef int continent
    if choose_kill(campaign, survey, in_hand):
        return True
    campaign.route.state = campaign.draft.state = NULL  # from here on, garrisons stay behind
    for continent in range(survey.board.continents):
        consider_continent(campaign, survey, continent)
        consider_raid(campaign, survey, continent)
    return campaign.will > WILLING
