"""Claiming territories, trading cards and placing armies."""

from libc.math cimport ceilf

from searchrisk._core.board cimport NOBODY, Board, continent_size
from searchrisk._core.cards cimport set_worth
from searchrisk._core.forecast cimport win_chance
from searchrisk._core.bounds cimport greater, lesser
from searchrisk._core.fuzzy.campaigns cimport choose_campaign, choose_kill
from searchrisk._core.routes cimport Route
from searchrisk._core.fuzzy.survey cimport (
    armies_on,
    card_worth,
    cost_of,
    garrison_of,
    is_mine,
    judge,
    judge_roughly,
    read_continent,
    stake_in,
    strength_of,
    threat_to,
)
from searchrisk._core.legal cimport best_trade, trade_is_forced
from searchrisk._core.rng cimport random_fraction
from searchrisk._core.rules cimport CAPITAL, CLAIM, PLACE
from searchrisk._core.state cimport HOLD_TERRITORIES, PLACING, State, held_in, next_held

INLAND = -1e20
cdef float BLOCKING = 0.3  # the appeal of the last free territory of a rival's continent
cdef float NEIGHBOURLY = 0.05  # of a claim with none but the player's own around it


cdef void read_targets(Survey* survey, int index) noexcept nogil:
    """Takes the readings of what a territory can attack."""
    cdef const Board* board = survey.board
    cdef float cheapest = 1e6, strength = 0
    cdef int room = 0, edge, target, owner
    cdef bint focus = False
    for edge in range(board.exits.start[index], board.exits.start[index + 1]):
        target = board.exits.items[edge]
        if not is_mine(survey, target):
            room += 1
            focus |= board.continent_of[target] == survey.focus
            cheapest = lesser(cheapest, cost_of(survey, target))
            owner = survey.state.territories[target].owner
            strength = greater(strength, strength_of(survey, owner))
    survey.readings.room, survey.readings.focus = room, focus
    survey.readings.opening, survey.readings.strength = cheapest, strength


cdef float appeal_of(Survey* survey, int index, int armies) noexcept nogil:
    """How much the player wants more armies on a territory of its own that has `armies`."""
    read_targets(survey, index)
    if survey.readings.room == 0 and survey.threats[index].foes == 0:
        return INLAND
    survey.readings.stake = stake_in(survey, index)
    survey.readings.shortfall = greater(0, 1 - armies / <float><int>garrison_of(survey, index))
    survey.readings.mass = lesser(1, armies / <float>survey.largest)
    survey.readings.danger = win_chance(
        survey.state.territories[index].defense_dice, <int>survey.threats[index].worst, armies
    )
    return greater(judge_roughly(survey, &survey.mind.place), INLAND / 2)


cdef int most_appealing(Survey* survey) noexcept nogil:
    cdef int index = next_held(survey.state, survey.me, -1), best = index
    cdef float top = INLAND, appeal
    while index >= 0:
        appeal = appeal_of(survey, index, armies_on(survey, index))
        if appeal > top:
            top, best = appeal, index
        index = next_held(survey.state, survey.me, index)
    return best


cdef float claim_appeal(Survey* survey, int continent) noexcept nogil:
    cdef const State* state = survey.state
    cdef int others = continent_size(survey.board, continent) - 1, player
    cdef float appeal = read_continent(survey, continent)
    for player in range(survey.board.players):
        if player != survey.me and held_in(state, continent, player) == others:
            return appeal + BLOCKING
    return appeal


cdef Move choose_claim(Survey* survey) noexcept nogil:
    cdef const Board* board = survey.board
    cdef int best = -1, continent, member, index, neighbours
    cdef float top = 0, wish, appeal
    for continent in range(board.continents):
        if held_in(survey.state, continent, NOBODY) <= 0:
            continue
        wish = claim_appeal(survey, continent)
        for member in range(board.members.start[continent], board.members.start[continent + 1]):
            index = board.members.items[member]
            if survey.state.territories[index].owner == NOBODY:
                neighbours = board.entries.start[index + 1] - board.entries.start[index]
                appeal = wish + NEIGHBOURLY * (
                    random_fraction(survey.rng) - threat_to(survey, index).foes / (neighbours + 1.0)
                )
                if best < 0 or appeal > top:
                    top, best = appeal, index
    return Move(CLAIM, 0, best, 0)


cdef Move choose_capital(Survey* survey) noexcept nogil:
    cdef int index = next_held(survey.state, survey.me, -1), best = index
    while index >= 0:
        if armies_on(survey, index) > armies_on(survey, best):
            best = index
        index = next_held(survey.state, survey.me, index)
    return Move(CAPITAL, 0, best, 0)


cdef inline Move place(const Survey* survey, int index, float armies) noexcept nogil:
    return Move(PLACE, 0, index, <int>lesser(greater(ceilf(armies), 1), survey.state.turn.to_place))


cdef Move supply(const Survey* survey, Route* route) noexcept nogil:
    cdef int best = route.roots[0], root
    for root in route.roots[:route.root_count]:
        if route.stops[root].grant > route.stops[best].grant:
            best = root
    # No dribbling: each call plans afresh.
    return place(survey, best, greater(route.stops[best].grant, survey.state.turn.to_place / 8.0))


cdef int thin_mission_territory(const Survey* survey) noexcept nogil:
    """Where a mission that has all its territories still lacks armies, or -1."""
    if (
        survey.mission.kind != HOLD_TERRITORIES
        or survey.state.territory_count[survey.me] < survey.mission.first
    ):
        return -1
    cdef int index = next_held(survey.state, survey.me, -1)
    while index >= 0 and armies_on(survey, index) >= survey.mission.second:
        index = next_held(survey.state, survey.me, index)
    return index


cdef Move choose_placement(Survey* survey, Campaign* campaign) noexcept nogil:
    cdef int in_hand = survey.state.turn.to_place
    cdef int index = thin_mission_territory(survey)
    if index >= 0:
        return place(survey, index, survey.mission.second - armies_on(survey, index))
    if survey.state.turn.phase == PLACING and choose_campaign(campaign, survey, in_hand):
        return supply(survey, campaign.route)
    index = most_appealing(survey)
    cdef int lacking = <int>garrison_of(survey, index) - armies_on(survey, index)
    return place(survey, index, max(lacking, in_hand // 8) if lacking > 0 else in_hand)


cdef bint choose_trade(Survey* survey, Campaign* campaign, Move* trade) noexcept nogil:
    cdef const State* state = survey.state
    if not best_trade(state, trade):
        return False
    if trade_is_forced(state):
        return True
    cdef float worth = set_worth(state, trade.source, trade.target, trade.armies)
    cdef float loot = survey.readings.cards * card_worth(state)
    survey.readings.payout = worth / greater(survey.readings.set_worth, 1)
    survey.readings.peril = loot / (loot + state.army_count[survey.me] + state.turn.to_place)
    return judge(survey, &survey.mind.trade) > 0.5 or choose_kill(
        campaign, survey, state.turn.to_place + worth
    )
