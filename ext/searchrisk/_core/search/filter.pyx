"""The move filter: a tiny network that rates a move by its surroundings, without making it.

It costs about a twentieth of an evaluation. bench/train_filter.py teaches it the choices of a long
search, and writes its weights.
"""

from libc.string cimport memcpy, memset

from searchrisk._core.base.logarithm cimport quick_log
from searchrisk._core.base.vectors cimport Quad, four_of, quad_max
from searchrisk._core.battle.forecast cimport win_chance
from searchrisk._core.game.board cimport (
    CAPITALS,
    NO_CARDS,
    Board,
    continent_size,
    count_bits,
)
from searchrisk._core.game.cards cimport hand_size, next_set_worth, set_worth
from searchrisk._core.game.goals cimport is_duel, mission_in_force, playing_seats, prey_of
from searchrisk._core.game.rules cimport income
from searchrisk._core.game.sides cimport can_attack
from searchrisk._core.game.state cimport (
    DESTROY,
    HOLD_CONTINENTS,
    OCCUPYING,
    Mission,
    Territory,
    held_in,
    holds,
    holds_continent,
    next_held,
)
from searchrisk._core.routes.plans cimport (
    BREAK_CONTINENT,
    KILL,
    REACH_GOAL,
    SWEEP,
    TAKE_CONTINENT,
    armies_in_hand,
    land_lacking,
)

from importlib.resources import files

cdef enum:  # where each group of eight inputs starts
    TABLE = 0
    SOURCE = 8
    TARGET = 16
    MOVE = 24

cdef struct Weights:
    Quad hidden[<int>FILTER_INPUTS][4]
    Quad bias[4]
    Quad output[4]
    float offset

cdef Weights[<int>OPTION_KINDS] WEIGHTS


def load_weights(bytes weights not None):
    """Little-endian float32s: for each kind of option, the fields of `Weights`."""
    if <size_t>len(weights) != sizeof(WEIGHTS):
        raise ValueError("the weights do not fit the move filter")
    memcpy(WEIGHTS, <const char*>weights, sizeof(WEIGHTS))


load_weights(files("searchrisk").joinpath("search/filter.weights").read_bytes())


cdef float rate(Filter* filter, int kind) noexcept nogil:
    cdef const Weights* weights = &WEIGHTS[kind]
    cdef Quad[4] units
    cdef Quad total = four_of(0)
    cdef float[4] lanes
    cdef int index, quad
    filter.kind = kind
    for quad in range(4):
        units[quad] = weights.bias[quad]
    for index in range(<int>FILTER_INPUTS):
        for quad in range(4):
            units[quad] += weights.hidden[index][quad] * filter.inputs[index]
    for quad in range(4):
        total += quad_max(units[quad], four_of(0)) * weights.output[quad]
    (<Quad*>lanes)[0] = total
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]) + weights.offset


cdef inline float size_of(float armies) noexcept nogil:
    return quick_log(1 + armies) * <float>0.4


cdef inline float against(float one, float other) noexcept nogil:
    return one / (one + other + <float>0.5)


cdef void start_filter(Filter* filter, const State* state) noexcept nogil:
    cdef int mover = state.turn.mover, index = next_held(state, mover, -1), seat
    cdef float own = state.army_count[mover] + armies_in_hand(state) + 1, strongest = 0
    cdef float* out = filter.inputs + TABLE
    filter.state, filter.prey = state, prey_of(state, mover)
    filter.largest, filter.per_army = 1, 1 / own
    while index >= 0:
        if state.territories[index].armies > filter.largest and can_attack(state, index):
            filter.largest = state.territories[index].armies
        index = next_held(state, mover, index)
    for seat in range(state.board.players):
        if (filter.prey >> seat) & 1:
            strongest = max(strongest, <float>state.army_count[seat])
    out[0] = state.turn.conquered or state.board.rules.cards == NO_CARDS
    out[1] = is_duel(state)
    out[2] = count_bits(playing_seats(state)) * <float>0.2
    out[3] = against(next_set_worth(state, mover), own)
    out[4] = min(hand_size(state, mover), 8) * <float>0.25
    out[5] = 2 * against(own, strongest) - 1
    out[6] = 4 / (<float>3 + land_lacking(state)) if land_lacking(state) > 0 else 0
    out[7] = 3 * against(income(state, mover), own)


cdef inline bint is_goal(const State* state, int index) noexcept nogil:
    """Whether the territory is a capital, or one that the mover's mission asks for."""
    cdef Mission mission = mission_in_force(state, state.turn.mover)
    cdef int seat
    if mission.kind == HOLD_CONTINENTS:
        return state.board.continent_of[index] in (mission.first, mission.second)
    if mission.kind == DESTROY:
        return holds(state, mission.first, index)
    for seat in range(state.board.players if state.board.rules.goal == CAPITALS else 0):
        if state.turn.capitals[seat] == index:
            return True
    return False


cdef inline float claim_on(const State* state, int index) noexcept nogil:
    """The mover's share of the territory's continent, counting that territory in."""
    cdef int continent = state.board.continent_of[index], mover = state.turn.mover
    return (held_in(state, continent, mover) + (not holds(state, mover, index))) / <float>(
        continent_size(state.board, continent)
    )


cdef inline float bonus_of(const State* state, int continent) noexcept nogil:
    return size_of(max(state.board.bonus[continent], 0))


cdef inline float bonus_broken(const State* state, int index) noexcept nogil:
    cdef int continent = state.board.continent_of[index]
    return bonus_of(state, continent) if (
        holds_continent(state, continent, state.territories[index].owner)
    ) else 0


cdef void look_at(const Filter* filter, int index, int ignored, Site* site) noexcept nogil:
    """`ignored` is a neighbour that counts as taken, or -1."""
    cdef const State* state = filter.state
    cdef const Board* board = state.board
    cdef int armies = state.territories[index].armies, least = 0, foes = 0, edge, there
    cdef float claim = claim_on(state, index)
    cdef const Territory* neighbour
    site.index, site.threat, site.weakest = index, 0, -1
    for edge in range(board.exits.start[index], board.exits.start[index + 1]):
        there = board.exits.items[edge]
        neighbour = &state.territories[there]
        if (filter.prey >> neighbour.owner) & 1 and there != ignored:
            foes += 1
            site.threat = max(site.threat, neighbour.armies)
            if site.weakest < 0 or neighbour.armies < least:
                site.weakest, least = there, neighbour.armies
    site.inputs[0] = size_of(armies)
    site.inputs[1] = 2 * against(site.threat, armies)
    site.inputs[2] = <float>1 / least if least else 0
    site.inputs[3] = min(foes, 6) * <float>0.3
    site.inputs[4] = claim * claim
    site.inputs[5] = claim * claim * claim * claim * bonus_of(state, board.continent_of[index])
    site.inputs[6] = is_goal(state, index)
    site.inputs[7] = board.overlooks.start[index] < board.overlooks.start[index + 1]


cdef inline float* set_sites(Filter* filter, const Site* source, const Site* target) noexcept nogil:
    """Clears all that belongs to one move, and returns where its own inputs go."""
    memset(filter.inputs + SOURCE, 0, (FILTER_INPUTS - SOURCE) * sizeof(float))
    if source != NULL:
        memcpy(filter.inputs + SOURCE, source.inputs, sizeof(source.inputs))
    if target != NULL:
        memcpy(filter.inputs + TARGET, target.inputs, sizeof(target.inputs))
    return filter.inputs + MOVE


cdef inline float onward_chance(const State* state, const Site* site, int stack) noexcept nogil:
    if site.weakest < 0:
        return 0
    return win_chance(
        state.territories[site.weakest].battle, stack - 1, state.territories[site.weakest].armies
    )


cdef float rate_placement(Filter* filter, const Site* site, int armies) noexcept nogil:
    cdef const State* state = filter.state
    cdef const Board* board = state.board
    cdef int stack = state.territories[site.index].armies, edge, there
    cdef float* out = set_sites(filter, site, NULL)
    cdef float* prizes = filter.inputs + TARGET
    cdef float chance, claim
    for edge in range(board.exits.start[site.index], board.exits.start[site.index + 1]):
        there = board.exits.items[edge]
        if (filter.prey >> state.territories[there].owner) & 1:
            chance = win_chance(
                state.territories[there].battle, stack + armies - 1, state.territories[there].armies
            )
            claim = claim_on(state, there)
            prizes[0] += chance * <float>0.3
            prizes[1] = max(prizes[1], chance * claim * claim)
            prizes[2] = max(prizes[2], chance * (claim == 1))
            prizes[3] = max(prizes[3], chance * bonus_broken(state, there))
            prizes[4] = max(
                prizes[4], 2 * chance / (1 + state.territory_count[state.territories[there].owner])
            )
            prizes[5] = max(prizes[5], chance * is_goal(state, there))
            prizes[6] = max(prizes[6], chance * size_of(state.territories[there].armies))
    out[0] = onward_chance(state, site, stack)
    out[1] = onward_chance(state, site, stack + armies)
    out[2] = min(<float>stack / filter.largest, <float>1.5)
    out[3] = size_of(armies)
    out[4] = 2 * against(site.threat, stack + armies)
    out[5] = 2 * (stack + armies) * filter.per_army
    out[6] = stack >= filter.largest
    out[7] = not holds(state, state.turn.mover, site.index)
    return rate(filter, PLACEMENT)


cdef float rate_trade(Filter* filter, Move trade) noexcept nogil:
    cdef float worth = set_worth(filter.state, trade.source, trade.target, trade.armies)
    cdef float* out = set_sites(filter, NULL, NULL)
    out[0] = size_of(worth)
    out[1] = 2 * against(worth * filter.per_army, 1)
    out[2] = filter.state.board.rules.cards * <float>0.5
    return rate(filter, TRADING)


cdef float rate_attack(Filter* filter, Move attack, float chance) noexcept nogil:
    cdef const State* state = filter.state
    cdef int stack = state.territories[attack.source].armies
    cdef int defenders = state.territories[attack.target].armies
    cdef int victim = state.territories[attack.target].owner
    cdef Site source, target
    look_at(filter, attack.source, attack.target, &source)
    look_at(filter, attack.target, -1, &target)
    target.inputs[1] = 2 * against(target.threat, max(stack - defenders - 1, 1))
    cdef float* out = set_sites(filter, &source, &target)
    out[0] = chance
    out[1] = onward_chance(state, &target, max(stack - defenders - 1, 1))
    out[2] = min(4 * defenders * filter.per_army, <float>2)
    out[3] = bonus_broken(state, attack.target)
    out[4] = (1 + min(hand_size(state, victim), 8) * <float>0.3) / state.territory_count[victim]
    out[5] = 2 * against(state.army_count[victim] * filter.per_army, <float>0.5)
    out[6] = <float>stack / filter.largest
    out[7] = claim_on(state, attack.target) == 1
    return rate(filter, ASSAULT)


cdef float rate_transfer(
    Filter* filter, const Site* source, const Site* target, int armies, int most
) noexcept nogil:
    """An occupation, or a fortification, with some of the `most` that could go."""
    cdef const State* state = filter.state
    cdef int left = state.territories[source.index].armies - armies
    cdef int there = state.territories[target.index].armies + armies
    cdef float* out = set_sites(filter, source, target)
    out[0] = <float>armies / most
    out[1] = 3 * armies * filter.per_army
    out[2] = 2 * against(source.threat, left)
    out[3] = 2 * against(target.threat, there)
    out[4] = onward_chance(state, source, left)
    out[5] = onward_chance(state, target, there)
    out[6] = min(<float>there / filter.largest, <float>2)
    out[7] = 2 * min(left - 1, armies - 1) / <float>most
    return rate(filter, OCCUPATION if state.turn.phase == OCCUPYING else FORTIFICATION)


cdef float rate_plan(Filter* filter, int aim, float cost, int territories) noexcept nogil:
    """From a rough `cost` of the `territories` that it wants, before any route is planned."""
    cdef const State* state = filter.state
    cdef int mover = state.turn.mover, in_hand = armies_in_hand(state), continent
    cdef Mission mission = mission_in_force(state, mover)
    cdef float* out = set_sites(filter, NULL, NULL)
    cdef float* kind = filter.inputs + SOURCE
    cdef float* prize = filter.inputs + TARGET
    kind[0], kind[1] = aim == REACH_GOAL, aim == SWEEP
    if KILL <= aim < TAKE_CONTINENT:
        kind[2] = 1
        prize[0] = min(hand_size(state, aim - KILL), 8) * <float>0.3
        prize[1] = hand_size(state, aim - KILL) + hand_size(state, mover) >= (
            state.board.rules.cash_after_kill
        )
        prize[2] = 2 * against(prize[0] * next_set_worth(state, mover), cost)
        prize[3] = is_duel(state) or mission.kind == DESTROY and mission.first == aim - KILL
    elif aim >= TAKE_CONTINENT:
        kind[3 + (aim >= BREAK_CONTINENT)] = 1
        continent = aim - (BREAK_CONTINENT if aim >= BREAK_CONTINENT else TAKE_CONTINENT)
        prize[4] = bonus_of(state, continent)
        prize[5] = <float>held_in(state, continent, mover) / continent_size(state.board, continent)
        prize[6] = size_of(state.board.gates[continent])
        prize[7] = 2 * against(max(state.board.bonus[continent], 0), cost / 4)
    out[0] = min(cost * filter.per_army, <float>2)
    out[1] = 2 * against(cost, filter.largest + in_hand)
    out[2] = size_of(cost)
    out[3] = size_of(territories)
    out[4] = size_of(in_hand)
    out[5] = territories == 1
    out[6] = 2 * against(cost, state.army_count[mover] - state.territory_count[mover] + in_hand)
    out[7] = state.turn.phase == OCCUPYING
    return rate(filter, CAMPAIGN)
