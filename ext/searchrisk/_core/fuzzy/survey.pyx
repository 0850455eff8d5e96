"""Measures the players, the continents and the borders."""

from libc.string cimport memset

from searchrisk._core.board cimport (
    CAPITALS,
    MAX_ARMIES,
    MISSIONS,
    TERRITORY_COUNT,
    continent_size,
)
from searchrisk._core.cards cimport hand_size, usual_set_worth
from searchrisk._core.bounds cimport greater, lesser
from searchrisk._core.goals cimport is_playing, mission_in_force
from searchrisk._core.rules cimport income
from searchrisk._core.state cimport (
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
    return usual_set_worth(state, state.turn.sets_traded) / <float>3


cdef void measure_players(Survey* survey) noexcept nogil:
    cdef const State* state = survey.state
    cdef Readings* readings = &survey.readings
    cdef float card = card_worth(state), all_power = 0, rival_armies = 0
    cdef float armies = state.army_count[survey.me] + state.turn.to_place
    cdef int player
    survey.top_power = 1
    readings.rivals = 0
    for player in range(<int>OWNERS):
        survey.power[player] = survey.conquest_cost[player] = 0
        survey.reinforcement[player] = -1
        if player < survey.board.players and is_playing(state, player):
            survey.reinforcement[player] = income(state, player)
            survey.power[player] = (
                state.army_count[player]
                + TURNS_OF_INCOME * income(state, player)
                + card * hand_size(state, player)
            )
            all_power += survey.power[player]
            if player != survey.me:
                readings.rivals += 1
                rival_armies += state.army_count[player]
                survey.top_power = greater(survey.top_power, survey.power[player])
    survey.power[survey.me] += state.turn.to_place
    readings.dominance = armies / greater(armies + rival_armies, 1)
    readings.standing = survey.power[survey.me] / (survey.power[survey.me] + survey.top_power)
    readings.menace = survey.top_power / (all_power + state.turn.to_place)


cdef void measure_turn(Survey* survey) noexcept nogil:
    cdef const State* state = survey.state
    cdef Readings* readings = &survey.readings
    readings.round = state.turn.round
    readings.cards = hand_size(state, survey.me)
    readings.set_worth = usual_set_worth(state, state.turn.sets_traded)
    readings.escalation = usual_set_worth(state, state.turn.sets_traded + 1) > readings.set_worth
    readings.conquered = state.turn.conquered
    readings.bonus = state.bonus[survey.me]


cdef Threat threat_to(const Survey* survey, int index) noexcept nogil:
    cdef const Board* board = survey.board
    cdef Threat threat = Threat(0, 0, -1, 0)
    cdef int edge, source, owner
    cdef float force
    for edge in range(board.entries.start[index], board.entries.start[index + 1]):
        source = board.entries.items[edge]
        owner = survey.state.territories[source].owner
        if owner != survey.me:
            threat.foes += 1
            if survey.reinforcement[owner] >= 0:
                force = armies_on(survey, source) - 1 + survey.reinforcement[owner]
                threat.second = greater(threat.second, lesser(threat.worst, force))
                if force > threat.worst:
                    threat.worst, threat.source = force, source
    return threat


cdef void add_force(Survey* survey, int index) noexcept nogil:
    """Counts a stack towards its own continent and those that it can attack."""
    cdef const Board* board = survey.board
    cdef int spare = armies_on(survey, index) - 1
    cdef int home = board.continent_of[index], counted = home
    cdef int edge, target
    cdef bint has_target = False
    survey.continent_force[home] += spare
    for edge in range(board.exits.start[index], board.exits.start[index + 1]):
        target = board.exits.items[edge]
        if not is_mine(survey, target):
            has_target = True
            if board.continent_of[target] != home and board.continent_of[target] != counted:
                counted = board.continent_of[target]
                survey.continent_force[counted] += spare
    if has_target:
        survey.spare += spare
        survey.largest = max(survey.largest, spare + 1)


cdef void measure_territories(Survey* survey) noexcept nogil:
    cdef const Board* board = survey.board
    cdef int index, owner
    cdef float cost
    survey.spare, survey.largest = 0, 1
    for index in range(board.continents):
        survey.continent_cost[index] = survey.continent_force[index] = 0
    for index in range(board.territories):
        owner = survey.state.territories[index].owner
        if owner == survey.me:
            survey.threats[index] = threat_to(survey, index)
            if armies_on(survey, index) > 1:
                add_force(survey, index)
        elif not board.impassable[index]:
            cost = cost_of(survey, index)
            survey.continent_cost[board.continent_of[index]] += cost
            survey.conquest_cost[owner] += cost


cdef void measure_goal(Survey* survey) noexcept nogil:
    """Under a goal of so many territories, being able to take the rest is dominance too."""
    cdef int wanted = 0
    survey.mission = Mission(NO_MISSION, 0, 0)
    if survey.board.rules.goal == MISSIONS:
        survey.mission = mission_in_force(survey.state, survey.me)
    if survey.board.rules.goal == TERRITORY_COUNT:
        wanted = survey.board.rules.goal_territories
    elif survey.mission.kind == HOLD_TERRITORIES:
        wanted = survey.mission.first
    cdef int missing = wanted - survey.state.territory_count[survey.me]
    cdef float force = survey.spare + survey.state.turn.to_place
    if missing > 0:
        survey.readings.dominance = greater(
            survey.readings.dominance, force / (force + USUAL_CONQUEST * missing)
        )


cdef float read_continent(Survey* survey, int continent) noexcept nogil:
    """Takes the readings of a continent, and returns how much the player wants it."""
    cdef const Board* board = survey.board
    cdef Readings* readings = &survey.readings
    cdef float cost = survey.continent_cost[continent]
    cdef float force = survey.continent_force[continent] + survey.reinforcement[survey.me]
    readings.size = continent_size(board, continent)
    readings.share = held_in(survey.state, continent, survey.me) / readings.size
    readings.value = board.bonus[continent] / <float>max(1, board.gates[continent])
    readings.effort = cost / (cost + force)
    if survey.mission.kind == HOLD_CONTINENTS and continent in (
        survey.mission.first, survey.mission.second
    ):
        readings.value += MISSION_VALUE
    return judge(survey, &survey.mind.ambition)


cdef void choose_focus(Survey* survey) noexcept nogil:
    cdef const Board* board = survey.board
    cdef float best = 0, ambition
    cdef int continent
    survey.focus = -1
    for continent in range(board.continents):
        if (
            survey.continent_cost[continent] > 0
            and board.bonus[continent] > 0
            and (survey.continent_force[continent] or held_in(survey.state, continent, survey.me))
        ):
            ambition = read_continent(survey, continent)
            if ambition > best:
                best, survey.focus = ambition, continent


cdef void take_survey(Survey* survey, const State* state, Rng* rng) noexcept nogil:
    cdef int stake
    survey.state, survey.board, survey.rng = state, state.board, rng
    survey.me = state.turn.mover
    for stake in range(<int>STAKES):
        survey.garrison_level[stake] = -1
    measure_turn(survey)
    measure_players(survey)
    measure_territories(survey)
    measure_goal(survey)
    choose_focus(survey)


cdef int stake_in(const Survey* survey, int index) noexcept nogil:
    """The largest bonus of the player's that a territory is part of, or stands in front of."""
    cdef const Board* board = survey.board
    cdef int stake = 0, edge, continent = board.continent_of[index]
    if board.rules.goal == CAPITALS and survey.state.turn.capitals[survey.me] == index:
        return CAPITAL_STAKE
    if survey.state.bonus[survey.me] <= 0:
        return 0
    if holds_continent(survey.state, continent, survey.me):
        return max(0, board.bonus[continent])
    for edge in range(board.exits.start[index], board.exits.start[index + 1]):
        continent = board.continent_of[board.exits.items[edge]]
        # A gate that others can reach anyway has to be held itself.
        if (
            holds_continent(survey.state, continent, survey.me)
            and survey.threats[board.exits.items[edge]].foes <= (not is_mine(survey, index))
        ):
            stake = max(stake, board.bonus[continent])
    return stake


cdef float garrison_against(Survey* survey, int index, float threat) noexcept nogil:
    """The armies that the player wants on a territory; at least 1."""
    cdef float least = survey.mission.second if survey.mission.kind == HOLD_TERRITORIES else 1
    if threat <= 0:
        return greater(least, 1)
    cdef int stake = min(stake_in(survey, index), STAKES - 1)
    cdef float reading = survey.readings.stake
    if survey.garrison_level[stake] < 0:
        survey.readings.stake = stake
        survey.garrison_level[stake] = 2 * greater(judge(survey, &survey.mind.garrison), 0)
        survey.readings.stake = reading
    return lesser(greater(greater(least, 1), survey.garrison_level[stake] * threat), MAX_ARMIES)


def reading_names():
    """The inputs of the rules, in the order of their array."""
    cdef Readings readings
    memset(&readings, 0, sizeof(Readings))
    return tuple(<object>readings)
