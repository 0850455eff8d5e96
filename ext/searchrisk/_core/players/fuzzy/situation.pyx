"""Measures the players, the continents and the borders."""

from libc.string cimport memset

from searchrisk._core.base.bounds cimport greater, lesser
from searchrisk._core.game.board cimport (
    CAPITALS,
    MAX_ARMIES,
    MISSIONS,
    TERRITORY_COUNT,
    continent_size,
    lowest_bit,
)
from searchrisk._core.game.cards cimport hand_size, next_set_worth, sets_behind, usual_set_worth
from searchrisk._core.game.goals cimport (
    is_playing,
    mission_in_force,
    prey_of,
    side_armies,
    side_territories,
)
from searchrisk._core.game.rules cimport income
from searchrisk._core.game.sides cimport are_foes, may_attack_from
from searchrisk._core.game.state cimport (
    HOLD_CONTINENTS,
    HOLD_TERRITORIES,
    NO_MISSION,
    held_in,
    holds_continent,
)

cdef float TURNS_OF_INCOME = 3  # that count towards a player's power
cdef float USUAL_CONQUEST = 4  # armies, for a territory that has not been picked yet
cdef float MISSION_VALUE = 2


cdef float card_worth(const State* state) noexcept nogil:
    return next_set_worth(state, state.turn.mover) / <float>3


cdef void measure_players(Situation* situation) noexcept nogil:
    cdef const State* state = situation.state
    cdef Readings* readings = &situation.readings
    cdef float card = card_worth(state), all_power = 0, rival_armies = 0
    cdef float armies = side_armies(state, situation.me) + state.turn.to_place
    cdef int player
    situation.top_power = 1
    readings.rivals = 0
    for player in range(<int>OWNERS):
        situation.power[player] = situation.conquest_cost[player] = 0
        situation.reinforcement[player] = -1
        if player < situation.board.players and is_playing(state, player):
            situation.reinforcement[player] = income(state, player)
            situation.power[player] = (
                state.army_count[player]
                + TURNS_OF_INCOME * income(state, player)
                + card * hand_size(state, player)
            )
            all_power += situation.power[player]
            if are_foes(situation.state.board, situation.me, player):
                readings.rivals += 1
                rival_armies += state.army_count[player]
                situation.top_power = greater(situation.top_power, situation.power[player])
    situation.power[situation.me] += state.turn.to_place
    readings.dominance = armies / greater(armies + rival_armies, 1)
    readings.standing = (
        situation.power[situation.me] / (situation.power[situation.me] + situation.top_power)
    )
    readings.menace = situation.top_power / (all_power + state.turn.to_place)


cdef void measure_turn(Situation* situation) noexcept nogil:
    cdef const State* state = situation.state
    cdef Readings* readings = &situation.readings
    cdef int sets = sets_behind(state, situation.me)
    readings.round = state.turn.round
    readings.cards = hand_size(state, situation.me)
    readings.set_worth = usual_set_worth(state, sets)
    readings.escalation = usual_set_worth(state, sets + 1) > readings.set_worth
    readings.conquered = state.turn.conquered
    readings.bonus = state.bonus[situation.me]


cdef Threat threat_to(const Situation* situation, int index) noexcept nogil:
    cdef const Board* board = situation.board
    cdef Threat threat = Threat(0, 0, -1, 0)
    cdef int edge, source, owner
    cdef float force
    for edge in range(board.entries.start[index], board.entries.start[index + 1]):
        source = board.entries.items[edge]
        owner = situation.state.territories[source].owner
        if are_foes(board, situation.me, owner):
            threat.foes += 1
            if situation.reinforcement[owner] >= 0:
                force = armies_on(situation, source) - 1 + situation.reinforcement[owner]
                threat.second = greater(threat.second, lesser(threat.worst, force))
                if force > threat.worst:
                    threat.worst, threat.source = force, source
    return threat


cdef void add_force(Situation* situation, int index) noexcept nogil:
    """Counts a stack towards its own continent and those that it can attack."""
    cdef const Board* board = situation.board
    cdef int spare = armies_on(situation, index) - 1
    cdef int home = board.continent_of[index], counted = home
    cdef int edge, target
    cdef bint has_target = False
    situation.continent_force[home] += spare
    for edge in range(board.exits.start[index], board.exits.start[index + 1]):
        target = board.exits.items[edge]
        if is_prey(situation, target):
            has_target = True
            if board.continent_of[target] != home and board.continent_of[target] != counted:
                counted = board.continent_of[target]
                situation.continent_force[counted] += spare
    if has_target:
        situation.spare += spare * may_attack_from(situation.state, index)
        situation.largest = max(situation.largest, spare + 1)


cdef void measure_territories(Situation* situation) noexcept nogil:
    cdef const Board* board = situation.board
    cdef int index, owner
    cdef float cost
    situation.spare, situation.largest = 0, 1
    for index in range(board.continents):
        situation.continent_cost[index] = situation.continent_force[index] = 0
    for index in range(board.territories):
        owner = situation.state.territories[index].owner
        if owner == situation.me:
            situation.threats[index] = threat_to(situation, index)
            if armies_on(situation, index) > 1:
                add_force(situation, index)
        elif not board.impassable[index]:
            cost = cost_of(situation, index)
            situation.continent_cost[board.continent_of[index]] += cost
            situation.conquest_cost[owner] += cost


cdef void measure_goal(Situation* situation) noexcept nogil:
    """Under a goal of so many territories, being able to take the rest is dominance too."""
    cdef int missing = 0
    situation.mission = Mission(NO_MISSION, 0, 0, 0)
    if situation.board.rules.goal == MISSIONS:
        situation.mission = mission_in_force(situation.state, situation.me)
    if situation.board.rules.goal == TERRITORY_COUNT:
        missing = situation.board.rules.goal_territories
        missing -= side_territories(situation.state, situation.me)
    elif situation.mission.kind == HOLD_TERRITORIES:
        missing = situation.mission.first - situation.state.territory_count[situation.me]
    cdef float force = situation.spare + situation.state.turn.to_place
    if missing > 0:
        situation.readings.dominance = greater(
            situation.readings.dominance, force / (force + USUAL_CONQUEST * missing)
        )


cdef float read_continent(Situation* situation, int continent) noexcept nogil:
    """Takes the readings of a continent, and returns how much the player wants it."""
    cdef const Board* board = situation.board
    cdef Readings* readings = &situation.readings
    cdef float cost = situation.continent_cost[continent]
    cdef float force = situation.continent_force[continent] + situation.reinforcement[situation.me]
    readings.size = continent_size(board, continent)
    readings.share = held_in(situation.state, continent, situation.me) / readings.size
    readings.value = board.bonus[continent] / <float>max(1, board.gates[continent])
    readings.effort = cost / (cost + force)
    if situation.mission.kind == HOLD_CONTINENTS and continent in (
        situation.mission.first, situation.mission.second
    ):
        readings.value += MISSION_VALUE
    return judge(situation, &situation.mind.ambition)


cdef bint is_to_be_had(const Situation* situation, int continent) noexcept nogil:
    """Not while a teammate, or a partner in a truce, holds part of it."""
    cdef unsigned friends = 0xFF & ~situation.prey & ~(1u << situation.me)
    while friends:
        if held_in(situation.state, continent, lowest_bit(friends)):
            return False
        friends &= friends - 1
    return True


cdef void choose_focus(Situation* situation) noexcept nogil:
    cdef const Board* board = situation.board
    cdef float best = 0, ambition
    cdef int continent
    situation.focus = -1
    for continent in range(board.continents):
        if (
            situation.continent_cost[continent] > 0
            and board.bonus[continent] > 0
            and is_to_be_had(situation, continent)
            and (
                situation.continent_force[continent]
                or held_in(situation.state, continent, situation.me)
            )
        ):
            ambition = read_continent(situation, continent)
            if ambition > best:
                best, situation.focus = ambition, continent


cdef void read_situation(Situation* situation, const State* state, Rng* rng) noexcept nogil:
    cdef int stake
    situation.state, situation.board, situation.rng = state, state.board, rng
    situation.me = state.turn.mover
    situation.prey = prey_of(state, situation.me)
    for stake in range(<int>STAKES):
        situation.garrison_level[stake] = -1
    measure_turn(situation)
    measure_players(situation)
    measure_territories(situation)
    measure_goal(situation)
    choose_focus(situation)


cdef int stake_in(const Situation* situation, int index) noexcept nogil:
    """The largest bonus of the player's that a territory is part of, or stands in front of."""
    cdef const Board* board = situation.board
    cdef int stake = 0, edge, continent = board.continent_of[index]
    if board.rules.goal == CAPITALS and situation.state.turn.capitals[situation.me] == index:
        return CAPITAL_STAKE
    if situation.state.bonus[situation.me] <= 0:
        return 0
    if holds_continent(situation.state, continent, situation.me):
        return max(0, board.bonus[continent])
    for edge in range(board.exits.start[index], board.exits.start[index + 1]):
        continent = board.continent_of[board.exits.items[edge]]
        # A gate that others can reach anyway has to be held itself.
        if (
            holds_continent(situation.state, continent, situation.me)
            and situation.threats[board.exits.items[edge]].foes <= (not is_mine(situation, index))
        ):
            stake = max(stake, board.bonus[continent])
    return stake


cdef float garrison_against(Situation* situation, int index, float threat) noexcept nogil:
    """The armies that the player wants on a territory; at least 1."""
    cdef float least = situation.mission.second if situation.mission.kind == HOLD_TERRITORIES else 1
    if threat <= 0:
        return greater(least, 1)
    cdef int stake = min(stake_in(situation, index), STAKES - 1)
    cdef float reading = situation.readings.stake
    if situation.garrison_level[stake] < 0:
        situation.readings.stake = stake
        situation.garrison_level[stake] = 2 * greater(judge(situation, &situation.mind.garrison), 0)
        situation.readings.stake = reading
    return lesser(greater(greater(least, 1), situation.garrison_level[stake] * threat), MAX_ARMIES)


def reading_names():
    """The inputs of the rules, in the order of their array."""
    cdef Readings readings
    memset(&readings, 0, sizeof(Readings))
    return tuple(<object>readings)
