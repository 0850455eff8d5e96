"""Estimates of what each continent would cost to take, and how well it is held."""

from libc.stdint cimport int16_t, int64_t
from libc.string cimport memcpy

from searchrisk._core.eval.features.borders cimport (
    CERTAIN,
    LOSS_CHANCE,
    REGION_WORDS,
    USUAL_PUSH,
    Region,
    Site,
)
from searchrisk._core.game.board cimport (
    MAX_ARMIES,
    NOBODY,
    OWNERS,
    Board,
    continent_size,
    flip_bit,
    lowest_bit,
)
from searchrisk._core.routes.costs cimport conquest_cost

cdef float DETOUR = 4  # armies spent on the way to a place that one does not border


cdef inline int weakest_outpost(
    const Borders* borders, const Board* board, int gate
) noexcept nogil:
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
    cdef int64_t worst = -1, weakness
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
        # Ties go by all that is read from the gate, and never by the order of the territories.
        weakness = ((<int64_t>loss << 22) + MAX_ARMIES + site.threat - site.armies) << 21
        weakness = (weakness + site.armies) << 4 | site.menace << 1
        weakness |= site.battle != board.rules.battle
        if site.threat >= 0 and weakness > worst:
            worst, claims.weakest_gate = weakness, index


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
    cdef float[<int>MAX_PLAYERS] by_land, by_force, shortfall, costs, per_spread
    cdef unsigned present = 0
    cdef float is_open
    cdef int player
    claims.holder = NOBODY
    for player in range(board.players):
        all_armies += region.armies[player]
        present |= <unsigned>(counts[player] > 0) << player
        if counts[player] == size and size:
            claims.holder = player
    all_armies += counts[<int>NOBODY]  # during the draft, as if each will hold one
    for player in range(<int>MAX_PLAYERS):
        held = counts[player]
        is_open = present & ~(borders.prey[player] | 1u << player) == 0  # no ally stands there
        land = held * per_territory
        force = region.armies[player] - held + <float>0.7 * region.outside[player]
        cost = per_army * (all_armies - region.armies[player]) + per_conquest * (size - held)
        shortfall[player] = cost - force + DETOUR * (held + region.outside[player] == 0)
        costs[player] = cost
        per_spread[player] = is_open * (held < size) / (6 + <float>0.8 * cost)
        force += USUAL_PUSH * min(held, <float>1)
        lead = force / (force + cost + <float>1e-3)
        by_land[player] = is_open * bonus * land * land * land
        by_force[player] = is_open * bonus * lead * lead * lead
    memcpy(claims.by_land, by_land, sizeof(by_land))
    memcpy(claims.by_force, by_force, sizeof(by_force))
    memcpy(claims.shortfall, shortfall, sizeof(shortfall))
    memcpy(claims.cost.of, costs, sizeof(costs))
    memcpy(claims.per_spread.of, per_spread, sizeof(per_spread))
    claims.quality = <float>4 / ((1 + board.gates[continent]) * (2 + <float>0.25 * size))
    if claims.holder != NOBODY:
        judge_gates(claims, borders, board, continent)


cdef void update_claims(
    Objectives* objectives, Borders* borders, const State* state
) noexcept nogil:
    cdef int word, continent
    for word in range(<int>REGION_WORDS):
        while borders.stale_regions[word]:
            continent = word << 6 | lowest_bit(borders.stale_regions[word])
            flip_bit(borders.stale_regions, continent)
            judge_claims(&objectives.claims[continent], borders, state, continent)
