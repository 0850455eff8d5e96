"""The features of what marching stacks can take in the coming round: land, armies, continents."""

from libc.string cimport memset

from searchrisk._core.base.vectors cimport Lanes, Quad, four_of, quad_clip, quad_max, quad_min
from searchrisk._core.eval.features cimport inputs as feature
from searchrisk._core.eval.features.borders cimport Site
from searchrisk._core.eval.features.marches cimport Marches
from searchrisk._core.eval.features.objectives cimport Claims
from searchrisk._core.eval.features.turn_order cimport Player, beats, hunts, per_spread
from searchrisk._core.game.board cimport NOBODY, OWNERS, Board

cdef float FAR = 1e12


cdef struct Raids:  # a lane for each attacker
    Lanes fresh  # armies to place, with the expected set
    Lanes scale  # how fast the chance of a raid grows with each army
    Lanes land[<int>OWNERS]  # by owner: the chances of taking each territory, summed
    Lanes armies[<int>OWNERS]  # the same, times its armies
    Lanes roaming
    Lanes cheapest
    Lanes break_in  # on the continent at hand: the most armies left after one conquest there


cdef inline void raid_continent(
    Raids* raids, const Observer* observer, const Board* board, int continent, int half
) noexcept nogil:
    cdef Quad none = four_of(0), break_in = four_of(-FAR), roaming = none, beyond, chance
    cdef Quad fresh = raids.fresh.halves[half], scale = raids.scale.halves[half]
    cdef Quad cheapest = raids.cheapest.halves[half]
    cdef const Site* site
    cdef int member, index
    for member in range(board.members.start[continent], board.members.start[continent + 1]):
        index = board.members.items[member]
        site, beyond = &observer.borders.sites[index], observer.marches.beyond[index].halves[half]
        break_in = quad_max(break_in, beyond)
        roaming += quad_max(beyond, none)
        chance = quad_clip(<float>0.5 + (beyond + fresh) * scale, 0, 1)
        raids.land[site.owner].halves[half] += chance
        raids.armies[site.owner].halves[half] += chance * <float>site.armies
        cheapest = quad_min(
            cheapest, site.cost - FAR * quad_min(site.beside.halves[half] - 1, none)
        )
    raids.break_in.halves[half], raids.cheapest.halves[half] = break_in, cheapest
    raids.roaming.halves[half] += roaming


cdef inline void describe_break(
    Features* features, const TurnOrder* order, const Raids* raids, int holder, float bonus
) noexcept nogil:
    cdef float holds = 1, chance
    cdef int row, seat
    for row in range(order.count):
        if hunts(order, row, holder):
            seat = order.players[row].seat
            chance = beats(raids.break_in.of[seat] + raids.fresh.of[seat] - 1, raids.scale.of[seat])
            features.players[row][<int>feature.RAID_REACH] += bonus * chance
            holds *= 1 - chance * (1 if row < holder else <float>0.3)
    features.players[holder][<int>feature.BONUS_AT_RISK] += bonus * (1 - holds)


cdef inline void describe_reach(
    float* out, const TurnOrder* order, const Raids* raids, const State* state, int row
) noexcept nogil:
    cdef int seat = order.players[row].seat, other, rival
    cdef float hostile = state.board.playable + 1 - state.territory_count[seat]
    cdef float land = 0, armies = 0, own_land = 0, own_armies = 0
    for other in range(order.count):
        rival = order.players[other].seat
        if hunts(order, row, other):
            land += raids.land[rival].of[seat]
            armies += raids.armies[rival].of[seat]
        if hunts(order, other, row):
            own_land = max(own_land, raids.land[seat].of[rival])
            own_armies = max(own_armies, raids.armies[seat].of[rival])
    out[<int>feature.ROAMING] = 4 * raids.roaming.of[seat] * order.per_power / hostile
    out[<int>feature.CHEAPEST_CONQUEST] = 2 - 3 / max(raids.cheapest.of[seat], <float>1)
    out[<int>feature.LAND_IN_REACH] = 2 * land / hostile
    out[<int>feature.ARMIES_IN_REACH] = 2 * armies * order.per_power / order.count
    out[<int>feature.LAND_IN_DANGER] = own_land * order.per_territory
    out[<int>feature.ARMIES_IN_DANGER] = 2 * own_armies * order.per_power
    out[<int>feature.ARMIES_IN_DANGER_NEXT] = hunts(order, 0, row) * (
        2 * raids.armies[seat].of[order.players[0].seat] * order.per_power
    )


cdef void describe_raids(
    Features* features, const TurnOrder* order, const Observer* observer, const State* state
) noexcept nogil:
    cdef const Board* board = state.board
    cdef const Marches* marches = &observer.marches
    cdef const Claims* claims
    cdef const Player* player
    cdef Raids raids
    cdef Lanes takes, best_take
    cdef Quad lacking, take
    cdef float* out
    cdef float bonus
    cdef int halves = (board.players + 3) >> 2, continent, row, half, seat
    memset(&raids, 0, sizeof(raids))
    for half in range(halves):
        raids.cheapest.halves[half] = four_of(FAR)
        takes.halves[half] = best_take.halves[half] = four_of(0)
    for row in range(order.count):
        player, out = &order.players[row], features.players[row]
        out[<int>feature.BONUS_AT_RISK] = out[<int>feature.RAID_REACH] = 0
        raids.fresh.of[player.seat] = player.fresh + player.set_chance * player.next_set
        raids.scale.of[player.seat] = per_spread(
            raids.fresh.of[player.seat] + marches.main_stack.of[player.seat] / 2
        )
    for continent in range(board.continents):
        claims = &observer.objectives.claims[continent]
        bonus = max(board.bonus[continent], 0) * order.per_income
        for half in range(halves):
            raid_continent(&raids, observer, board, continent, half)
            lacking = claims.cost.halves[half] - raids.break_in.halves[half] - 1
            take = (raids.fresh.halves[half] - lacking + 4) * claims.per_spread.halves[half]
            take = bonus * quad_clip(take, 0, 1)
            takes.halves[half] += take
            best_take.halves[half] = quad_max(best_take.halves[half], take)
        if claims.holder != NOBODY and order.rows[claims.holder] >= 0:
            describe_break(features, order, &raids, order.rows[claims.holder], bonus)
    for row in range(order.count):
        out, seat = features.players[row], order.players[row].seat
        describe_reach(out, order, &raids, state, row)
        out[<int>feature.MAIN_STACK] = 2 * marches.main_stack.of[seat] * order.per_power
        out[<int>feature.SECOND_STACK] = 4 * marches.second_stack.of[seat] * order.per_power
        out[<int>feature.BONUS_IN_MARCH] = min(takes.of[seat], <float>8)
        out[<int>feature.BEST_BONUS_IN_MARCH] = min(best_take.of[seat], <float>8)
