# distutils: extra_compile_args = -ffinite-math-only -fno-signed-zeros -fsingle-precision-constant
"""Turns a position into features.

Every position is seen as the start of a turn. One in the middle of a turn is seen as if the mover
stopped there and took any card earned, so that a search can compare stopping with going on.
"""

from searchrisk._core.board cimport (
    CAPITALS,
    CONNECTED,
    MISSIONS,
    NO_CARDS,
    NO_FORTIFY,
    NOBODY,
    ONE_STEP,
    TERRITORY_COUNT,
    UNLIMITED,
    Rules,
)
from searchrisk._core.cards cimport FULL_HAND, usual_set_worth
from searchrisk._core.forecast cimport win_chance
from searchrisk._core.goals cimport mission_in_force
from searchrisk._core.logarithm cimport quick_log
from searchrisk._core.prospects cimport Claims, GoalDistance, goal_distance, update_claims
from searchrisk._core.reach cimport start_reach, update_reach
from searchrisk._core.seating cimport (
    Player,
    Table,
    campaign_chance,
    per_spread,
    reinforcement,
    seat_players,
)
from searchrisk._core.state cimport DESTROY, HOLD_CONTINENTS, HOLD_TERRITORIES
from searchrisk._core.survey cimport (
    ARMIES_AT_RISK,
    ATTACK_CHANCE,
    CERTAIN,
    EXPOSED,
    FACING,
    FREE_ARMIES,
    FRONT_ARMIES,
    LOSS_CHANCE,
    SOFT_TARGETS,
    TIED_ARMIES,
    Site,
    start_survey,
    update_survey,
)
from searchrisk._core.threats cimport describe_kills, describe_raids


cdef inline void describe_table(
    float* out, const Table* table, const State* state, int engine
) noexcept nogil:
    cdef const Rules* rules = &state.board.rules
    cdef float later_worth = usual_set_worth(state, state.turn.sets_traded + table.count)
    cdef float set_worth = table.set_worth * table.per_power
    cdef float set_growth = max(later_worth - table.set_worth, <float>0) * table.per_power
    out[<int>FEW_PLAYERS] = <float>2 / table.count
    out[<int>DUEL] = table.count == 2
    out[<int>SET_WORTH] = 2 * set_worth / (1 + set_worth)
    out[<int>SET_GROWTH] = 2 * set_growth / (1 + set_growth)
    out[<int>NO_SETS] = rules.cards == NO_CARDS
    out[<int>EARLY_CASH] = max(7 - rules.cash_after_kill, 0) * <float>0.5 * rules.forced_trades
    out[<int>FAR_FORTIFY] = rules.fortify in (CONNECTED, UNLIMITED)
    out[<int>MANY_FORTIFIES] = rules.fortify in (ONE_STEP, UNLIMITED)
    out[<int>FORTIFY_BANNED] = rules.fortify == NO_FORTIFY
    out[<int>THREE_DICE] = rules.defense_dice == 3
    out[<int>TERRITORY_GOAL] = rules.goal == TERRITORY_COUNT
    out[<int>CAPITALS_GOAL] = rules.goal == CAPITALS
    out[<int>MISSIONS_GOAL] = rules.goal == MISSIONS
    out[<int>CROWDING] = min(quick_log(table.per_territory / table.per_power) / 2, <float>2.5)
    out[<int>GROWTH] = min(3 * table.per_power / table.per_income, <float>3)
    out[<int>MAP_SIZE] = min(quick_log(state.board.playable * <float>(1.0 / 42)), <float>1.5)
    out[<int>DRAFTING] = table.drafting
    out[<int>HAS_ENGINE] = engine != NOBODY


cdef inline void describe_means(
    float* out, const Table* table, const State* state, int row
) noexcept nogil:
    cdef const Player* player = &table.players[row]
    cdef float territories = state.territory_count[player.seat]
    cdef float per_player = <float>1 / table.count
    cdef float rival_power = 0, rival_income = 0
    cdef int other
    for other in range(table.count):
        if other != row:
            rival_power = max(rival_power, table.players[other].power)
            rival_income = max(rival_income, table.players[other].income)
    out[<int>LOG_POWER] = quick_log(player.power * table.per_power)
    out[<int>LOG_ARMIES] = quick_log((state.army_count[player.seat] + 1) * table.per_army)
    out[<int>LOG_INCOME] = quick_log(player.income * table.per_income)
    out[<int>POWER_SHARE] = 2 * player.power * table.per_power * per_player
    out[<int>POWER_LEAD] = 2 * (player.power - rival_power) / (player.power + rival_power)
    out[<int>INCOME_SHARE] = 2 * player.income * table.per_income * per_player
    out[<int>INCOME_LEAD] = 2 * (player.income - rival_income) / (player.income + rival_income)
    out[<int>INCOME_IN_ARMIES] = 3 * player.income * table.per_power
    out[<int>TERRITORY_SHARE] = 2 * territories * table.per_territory * per_player
    out[<int>TERRITORY_INCOME] = max(territories, <float>10) * table.per_income * <float>(1.0 / 3)
    out[<int>FEW_TERRITORIES] = 2 / (territories + 1)
    out[<int>CARDS] = min(player.cards, 8) * <float>0.25
    out[<int>SET_CHANCE] = player.set_chance
    out[<int>HAND_WORTH] = 2 * player.hand_worth * table.per_power
    out[<int>REINFORCEMENT] = reinforcement(table, player) * table.per_power
    out[<int>MUST_TRADE] = player.cards >= FULL_HAND
    out[<int>DUE_SET] = player.due_set * table.per_power * (1 - <float>0.15 * player.turns_to_due)
    out[<int>WAIT] = <float>row / max(table.count - 1, 1)
    out[<int>MOVES_NEXT] = row == 0


cdef inline void describe_borders(
    float* out, const Table* table, const Survey* survey, const State* state, int row
) noexcept nogil:
    cdef int seat = table.players[row].seat
    cdef const int* tally = survey.tally[seat]
    cdef float front = tally[<int>FRONT_ARMIES]
    cdef float spare = state.army_count[seat] - state.territory_count[seat]
    cdef float defense = table.players[row].defense
    cdef float per_chance = table.per_territory * <float>(1.0 / CERTAIN)
    cdef float pressure = 0, worst = 0, prey = 0, facing, lead
    cdef float fresh = reinforcement(table, &table.players[row])
    cdef const Player* rival
    cdef int neighbours = 0
    cdef int other
    for other in range(table.count):
        rival = &table.players[other]
        facing = survey.tally[rival.seat][<int>FACING + seat]
        pressure += facing
        neighbours += facing > 0
        if other != row:
            worst = max(worst, facing + reinforcement(table, rival))
            lead = tally[<int>FACING + rival.seat] + fresh
            lead /= lead + rival.defense
            prey = max(prey, lead * lead * rival.hand_worth)
    out[<int>FRONT] = front * table.per_power
    out[<int>INLAND] = 2 * (spare - front) * table.per_power
    out[<int>TYPICAL_STACK] = 2 * <float>survey.front_squares[seat] * table.per_power / (front + 1)
    out[<int>EXPOSED_TERRITORIES] = tally[<int>EXPOSED] * table.per_territory
    out[<int>EXPECTED_LOSSES] = tally[<int>LOSS_CHANCE] * per_chance
    out[<int>AT_RISK] = 2 * tally[<int>ARMIES_AT_RISK] * table.per_power
    out[<int>EXPECTED_CONQUESTS] = 2 * tally[<int>ATTACK_CHANCE] * per_chance
    out[<int>EASY_CARD] = tally[<int>SOFT_TARGETS] / (tally[<int>SOFT_TARGETS] + <float>1)
    out[<int>TIED] = 2 * tally[<int>TIED_ARMIES] * table.per_power
    out[<int>FREE] = tally[<int>FREE_ARMIES] * table.per_power
    out[<int>PRESSURE] = 2 * pressure / (pressure + defense)
    out[<int>WORST_PRESSURE] = 2 * worst / (worst + defense)
    out[<int>PREY] = 6 * prey * table.per_power
    out[<int>NEIGHBOURS] = neighbours * <float>0.25


cdef inline void describe_held_continent(
    Features* features, const Table* table, const Survey* survey, const Claims* claims, float bonus
) noexcept nogil:
    cdef float* out = features.players[table.rows[claims.holder]]
    cdef float secure = claims.hold_chance
    cdef const Site* gate
    cdef int rival, attackers
    cdef float wall = 2 * claims.thinnest_wall * table.per_power, strike = 0
    for rival in range(table.count):
        if rival != table.rows[claims.holder]:
            strike = max(
                strike,
                features.players[rival][<int>TYPICAL_STACK] / 2
                + features.players[rival][<int>REINFORCEMENT],
            )
    out[<int>GUARDED_BONUS] += bonus * wall / (wall + strike + <float>1e-9)
    if claims.weakest_gate >= 0:
        gate = &survey.sites[claims.weakest_gate]
        rival = table.rows[gate.menace]
        attackers = gate.threat + <int>min(reinforcement(table, &table.players[rival]), <float>1e6)
        secure = min(secure, 1 - win_chance(gate.defense_dice, attackers, gate.armies))
        features.players[rival][<int>BREAKABLE_BONUS] += bonus * (1 - secure)
    out[<int>BONUS] += bonus
    out[<int>SAFE_BONUS] += bonus * claims.hold_chance
    out[<int>SECURE_BONUS] += bonus * secure


cdef inline void describe_continents(
    Features* features, const Table* table, const Observer* observer, const State* state
) noexcept nogil:
    cdef float[<int>MAX_PLAYERS] by_land, by_force, best, in_reach, fresh
    cdef float bonus, margin
    cdef float growth = 3 * table.per_power / table.per_income
    cdef const Claims* claims
    cdef float* out
    cdef int continent, seat, row
    for seat in range(<int>MAX_PLAYERS):
        by_land[seat] = by_force[seat] = best[seat] = in_reach[seat] = fresh[seat] = 0
    for row in range(table.count):
        out = features.players[row]
        out[<int>BONUS] = out[<int>SAFE_BONUS] = out[<int>SECURE_BONUS] = 0
        out[<int>BREAKABLE_BONUS] = out[<int>GUARDED_BONUS] = 0
        fresh[table.players[row].seat] = reinforcement(table, &table.players[row])
    for continent in range(state.board.continents):
        claims = &observer.prospects.claims[continent]
        bonus = max(state.board.bonus[continent], 0) * table.per_income
        for seat in range(<int>MAX_PLAYERS):
            margin = (fresh[seat] - claims.shortfall[seat] + 2) * claims.per_spread[seat]
            in_reach[seat] += bonus * min(max(margin, <float>0), <float>1)
            by_land[seat] += claims.by_land[seat]
            by_force[seat] += claims.by_force[seat]
            best[seat] = max(best[seat], claims.by_force[seat] * claims.quality)
        if claims.holder != NOBODY and table.rows[claims.holder] >= 0:
            describe_held_continent(features, table, &observer.survey, claims, bonus)
    for row in range(table.count):
        out, seat = features.players[row], table.players[row].seat
        out[<int>CLAIMS_BY_LAND] = min(by_land[seat] * table.per_income, <float>8)
        out[<int>CLAIMS_BY_FORCE] = min(by_force[seat] * table.per_income, <float>8)
        out[<int>BEST_CLAIM] = min(3 * best[seat] * table.per_income, <float>8)
        out[<int>BONUS_IN_REACH] = min(in_reach[seat], <float>8)
        out[<int>CLAIMS_IN_ARMIES] = out[<int>CLAIMS_BY_FORCE] * growth
        out[<int>SECURE_BONUS_IN_ARMIES] = out[<int>SECURE_BONUS] * growth


cdef inline void describe_goal(
    float* out, const Table* table, Observer* observer, const State* state, int row
) noexcept nogil:
    cdef const Player* player = &table.players[row]
    cdef GoalDistance goal = goal_distance(
        &observer.prospects, &observer.survey, &observer.reach, state, player.seat
    )
    cdef float force = max(goal.cost - goal.shortfall + reinforcement(table, player), <float>0)
    cdef float finish = 0
    cdef int mission = mission_in_force(state, player.seat).kind
    cdef int capital = state.turn.capitals[player.seat]
    cdef const Site* site
    if not table.drafting and force + table.set_worth > <float>0.4 * goal.cost:
        finish = campaign_chance(
            player, player.fresh - goal.shortfall, table.set_worth, per_spread(goal.cost)
        )
    out[<int>GOAL_PROGRESS] = goal.progress
    out[<int>GOAL_REACH] = 2 * force / (force + goal.cost + 1)
    out[<int>FINISH_CHANCE] = finish
    out[<int>FINISHES_NOW] = finish * finish * out[<int>GOAL_REACH] if row == 0 else 0
    out[<int>HUNTS_PLAYER] = mission == DESTROY
    out[<int>SEEKS_CONTINENTS] = mission == HOLD_CONTINENTS
    out[<int>SEEKS_LAND] = mission == HOLD_TERRITORIES
    out[<int>CAPITAL_SAFETY] = out[<int>CAPITAL_GARRISON] = 0
    if capital >= 0 and state.territories[capital].owner == player.seat:
        site = &observer.survey.sites[capital]
        out[<int>CAPITAL_SAFETY] = 1 - site.tally[<int>LOSS_CHANCE] * <float>(0.7 / CERTAIN)
        out[<int>CAPITAL_GARRISON] = 2 * site.armies * table.per_power


cdef void start_observer(Observer* observer, State* state) noexcept nogil:
    start_survey(&observer.survey, state)
    start_reach(&observer.reach, state.board)


cdef void observe(Observer* observer, State* state, int engine, Features* features) noexcept nogil:
    """`engine` is the seat known to be the engine's, or NOBODY. The game must not be over."""
    cdef Table table
    cdef float* out
    cdef int row
    update_survey(&observer.survey, state)
    update_claims(&observer.prospects, &observer.survey, state)
    update_reach(&observer.reach, &observer.survey, state)
    seat_players(&table, state)
    features.count = table.count
    describe_table(features.table, &table, state, engine)
    for row in range(table.count):
        out = features.players[row]
        features.seats[row] = table.players[row].seat
        describe_means(out, &table, state, row)
        describe_borders(out, &table, &observer.survey, state, row)
        describe_goal(out, &table, observer, state, row)
        out[<int>IS_ENGINE] = table.players[row].seat == engine
    describe_continents(features, &table, observer, state)
    describe_kills(features, &table, &observer.reach, state)
    describe_raids(features, &table, observer, state)
