"""Claiming territories, trading cards and placing armies."""

from libc.math cimport ceilf
from libc.stdint cimport uint64_t

from searchrisk._core.base.bounds cimport greater, lesser
from searchrisk._core.base.rng cimport random_fraction
from searchrisk._core.battle.forecast cimport win_chance
from searchrisk._core.game.board cimport NOBODY, Board, continent_size, next_bit
from searchrisk._core.game.cards cimport set_worth
from searchrisk._core.game.legal cimport best_trade, trade_is_forced
from searchrisk._core.game.rules cimport CAPITAL, CLAIM, PLACE
from searchrisk._core.game.sides cimport are_foes, can_attack, friendly_land
from searchrisk._core.game.state cimport HOLD_TERRITORIES, PLACING, State, held_in, next_held
from searchrisk._core.players.fuzzy.campaigns cimport choose_campaign, choose_kill
from searchrisk._core.players.fuzzy.situation cimport (
    armies_on,
    card_worth,
    cost_of,
    garrison_of,
    is_mine,
    is_prey,
    judge,
    judge_roughly,
    read_continent,
    stake_in,
    strength_of,
    threat_to,
)
from searchrisk._core.routes.planner cimport Route

INLAND = -1e20
cdef float BLOCKING = 0.3  # the appeal of the last free territory of a rival's continent
cdef float NEIGHBOURLY = 0.05  # of a claim with none but the player's own around it


cdef void read_targets(Situation* situation, int index) noexcept nogil:
    """Takes the readings of what a territory can attack."""
    cdef const Board* board = situation.board
    cdef float cheapest = 1e6, strength = 0
    cdef int room = 0, edge, target, owner
    cdef bint focus = False
    for edge in range(board.exits.start[index], board.exits.start[index + 1]):
        target = board.exits.items[edge]
        if is_prey(situation, target):
            room += 1
            focus |= board.continent_of[target] == situation.focus
            cheapest = lesser(cheapest, cost_of(situation, target))
            owner = situation.state.territories[target].owner
            strength = greater(strength, strength_of(situation, owner))
    situation.readings.room, situation.readings.focus = room, focus
    situation.readings.opening, situation.readings.strength = cheapest, strength


cdef float appeal_of(Situation* situation, int index, int armies) noexcept nogil:
    """How much the player wants more armies on a territory of its own that has `armies`."""
    read_targets(situation, index)
    if situation.readings.room == 0 and situation.threats[index].foes == 0:
        return INLAND
    situation.readings.stake = stake_in(situation, index)
    situation.readings.shortfall = greater(
        0, 1 - armies / <float><int>garrison_of(situation, index)
    )
    situation.readings.mass = lesser(1, armies / <float>situation.largest)
    situation.readings.danger = win_chance(
        situation.state.territories[index].battle, <int>situation.threats[index].worst, armies
    )
    return greater(judge_roughly(situation, &situation.mind.place), INLAND / 2)


cdef int strongest_front(const Situation* situation, int otherwise) noexcept nogil:
    """The largest stack on the player's side that can attack."""
    cdef const uint64_t* land = friendly_land(situation.state, situation.me)
    cdef int index = next_bit(land, situation.board.words, -1), best = otherwise, most = 0
    while index >= 0:
        if armies_on(situation, index) > most and can_attack(situation.state, index):
            best, most = index, armies_on(situation, index)
        index = next_bit(land, situation.board.words, index)
    return best


cdef int most_appealing(Situation* situation) noexcept nogil:
    cdef int index = next_held(situation.state, situation.me, -1), best = index
    cdef float top = INLAND, appeal
    while index >= 0:
        appeal = appeal_of(situation, index, armies_on(situation, index))
        if appeal > top:
            top, best = appeal, index
        index = next_held(situation.state, situation.me, index)
    if top == INLAND and situation.board.has_teams and situation.state.turn.phase == PLACING:
        return strongest_front(situation, best)  # teammates stand between the player and all foes
    return best


cdef float claim_appeal(Situation* situation, int continent) noexcept nogil:
    cdef const State* state = situation.state
    cdef int others = continent_size(situation.board, continent) - 1, player
    cdef float appeal = read_continent(situation, continent)
    for player in range(situation.board.players):
        if are_foes(state.board, situation.me, player) and (
            held_in(state, continent, player) == others
        ):
            return appeal + BLOCKING
    return appeal


cdef Move choose_claim(Situation* situation) noexcept nogil:
    cdef const Board* board = situation.board
    cdef int best = -1, continent, member, index, neighbours
    cdef float top = 0, wish, appeal
    for continent in range(board.continents):
        if held_in(situation.state, continent, NOBODY) <= 0:
            continue
        wish = claim_appeal(situation, continent)
        for member in range(board.members.start[continent], board.members.start[continent + 1]):
            index = board.members.items[member]
            if situation.state.territories[index].owner == NOBODY:
                neighbours = board.entries.start[index + 1] - board.entries.start[index]
                appeal = wish + NEIGHBOURLY * (
                    random_fraction(situation.rng)
                    - threat_to(situation, index).foes / (neighbours + 1.0)
                )
                if best < 0 or appeal > top:
                    top, best = appeal, index
    return Move(CLAIM, 0, best, 0)


cdef Move choose_capital(Situation* situation) noexcept nogil:
    cdef int index = next_held(situation.state, situation.me, -1), best = index
    while index >= 0:
        if armies_on(situation, index) > armies_on(situation, best):
            best = index
        index = next_held(situation.state, situation.me, index)
    return Move(CAPITAL, 0, best, 0)


cdef inline Move place(const Situation* situation, int index, float armies) noexcept nogil:
    return Move(
        PLACE, 0, index, <int>lesser(greater(ceilf(armies), 1), situation.state.turn.to_place)
    )


cdef Move supply(const Situation* situation, Route* route) noexcept nogil:
    cdef int best = route.roots[0], root
    for root in route.roots[:route.root_count]:
        if route.stops[root].grant > route.stops[best].grant:
            best = root
    # No dribbling: each call plans afresh.
    return place(
        situation, best, greater(route.stops[best].grant, situation.state.turn.to_place / 8.0)
    )


cdef int thin_mission_territory(const Situation* situation) noexcept nogil:
    """Where a mission that has all its territories still lacks armies, or -1."""
    if (
        situation.mission.kind != HOLD_TERRITORIES
        or situation.state.territory_count[situation.me] < situation.mission.first
    ):
        return -1
    cdef int index = next_held(situation.state, situation.me, -1)
    while index >= 0 and armies_on(situation, index) >= situation.mission.second:
        index = next_held(situation.state, situation.me, index)
    return index


cdef Move choose_placement(Situation* situation, Campaign* campaign) noexcept nogil:
    cdef int in_hand = situation.state.turn.to_place
    cdef int index = thin_mission_territory(situation)
    if index >= 0:
        return place(situation, index, situation.mission.second - armies_on(situation, index))
    if situation.state.turn.phase == PLACING and choose_campaign(campaign, situation, in_hand):
        return supply(situation, campaign.route)
    index = most_appealing(situation)
    if not is_mine(situation, index):
        return place(situation, index, in_hand)
    cdef int lacking = <int>garrison_of(situation, index) - armies_on(situation, index)
    return place(situation, index, max(lacking, in_hand // 8) if lacking > 0 else in_hand)


cdef bint choose_trade(Situation* situation, Campaign* campaign, Move* trade) noexcept nogil:
    cdef const State* state = situation.state
    if not best_trade(state, trade):
        return False
    if trade_is_forced(state):
        return True
    cdef float worth = set_worth(state, trade.source, trade.target, trade.armies)
    cdef float loot = situation.readings.cards * card_worth(state)
    situation.readings.payout = worth / greater(situation.readings.set_worth, 1)
    situation.readings.peril = loot / (loot + state.army_count[situation.me] + state.turn.to_place)
    return judge(situation, &situation.mind.trade) > 0.5 or choose_kill(
        campaign, situation, state.turn.to_place + worth
    )
