"""Turns a position into features.

Every position is seen as the start of a turn. One in the middle of a turn is seen as if the mover
stopped there and took any card earned, so that a search can compare stopping with going on.
"""

from searchrisk._core.base.logarithm cimport quick_log
from searchrisk._core.battle.forecast cimport favours_defense, win_chance
from searchrisk._core.eval.features cimport inputs as feature
from searchrisk._core.eval.features.borders cimport (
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
    Borders,
    Site,
    start_borders,
    update_borders,
)
from searchrisk._core.eval.features.finishes cimport describe_goals
from searchrisk._core.eval.features.kill_prices cimport start_kill_prices, update_kill_prices
from searchrisk._core.eval.features.marches cimport start_marches, update_marches
from searchrisk._core.eval.features.objectives cimport Claims, update_claims
from searchrisk._core.eval.features.raids cimport describe_raids
from searchrisk._core.eval.features.threats cimport describe_kills
from searchrisk._core.eval.features.turn_order cimport (
    Player,
    TurnOrder,
    hunts,
    reinforcement,
    seat_players,
)
from searchrisk._core.game.board cimport (
    CAPITALS,
    CONNECTED,
    MAX_PLAYERS,
    MISSIONS,
    NOBODY,
    NO_CARDS,
    NO_FORTIFY,
    ONE_STEP,
    TERRITORY_COUNT,
    UNLIMITED,
    Rules,
    count_bits,
)
from searchrisk._core.game.cards cimport FULL_HAND, sets_behind, usual_set_worth
from searchrisk._core.game.goals cimport is_duel, side_armies, side_territories
from searchrisk._core.game.sides cimport are_foes, truces_of
from searchrisk._core.game.state cimport holdings_of


cdef inline void describe_table(
    float* out, const TurnOrder* order, const State* state, int engine
) noexcept nogil:
    cdef const Rules* rules = &state.board.rules
    cdef int rise = 1 if rules.sets_rise_apart else order.count
    cdef float later_worth = usual_set_worth(
        state, sets_behind(state, order.players[0].seat) + rise
    )
    cdef float set_worth = order.set_worth * order.per_power
    cdef float set_growth = max(later_worth - order.set_worth, <float>0) * order.per_power
    out[<int>feature.FEW_PLAYERS] = <float>2 / order.count
    out[<int>feature.DUEL] = is_duel(state)
    out[<int>feature.SET_WORTH] = 2 * set_worth / (1 + set_worth)
    out[<int>feature.SET_GROWTH] = 2 * set_growth / (1 + set_growth)
    out[<int>feature.NO_SETS] = rules.cards == NO_CARDS
    out[<int>feature.EARLY_CASH] = (
        max(7 - rules.cash_after_kill, 0) * <float>0.5 * rules.forced_trades
    )
    out[<int>feature.FAR_FORTIFY] = rules.fortify in (CONNECTED, UNLIMITED)
    out[<int>feature.MANY_FORTIFIES] = rules.fortify in (ONE_STEP, UNLIMITED) or rules.fortifies > 1
    out[<int>feature.FORTIFY_BANNED] = rules.fortify == NO_FORTIFY
    out[<int>feature.THREE_DICE] = favours_defense(rules.battle)
    out[<int>feature.TERRITORY_GOAL] = rules.goal == TERRITORY_COUNT
    out[<int>feature.CAPITALS_GOAL] = rules.goal == CAPITALS
    out[<int>feature.MISSIONS_GOAL] = rules.goal == MISSIONS
    out[<int>feature.CROWDING] = min(
        quick_log(order.per_territory / order.per_power) / 2, <float>2.5
    )
    out[<int>feature.GROWTH] = min(3 * order.per_power / order.per_income, <float>3)
    out[<int>feature.MAP_SIZE] = min(
        quick_log(state.board.playable * <float>(1.0 / 42)), <float>1.5
    )
    out[<int>feature.DRAFTING] = order.drafting
    out[<int>feature.HAS_ENGINE] = engine != NOBODY
    out[<int>feature.LATENESS] = order.lateness
    out[<int>feature.STRONG_CAPITALS] = (
        rules.goal == CAPITALS and rules.capital_battle != rules.battle
    )
    out[<int>feature.THREE_PLAYERS] = order.count == 3
    out[<int>feature.LOG_SET_WORTH] = min(quick_log(1 + order.set_worth / 8), <float>3)
    out[<int>feature.MID_TURN] = order.mid_turn
    out[<int>feature.TEAMS] = state.board.has_teams
    out[<int>feature.TRENCH] = rules.trench
    out[<int>feature.FOG] = rules.fog
    out[<int>feature.FOG_WITH_TOTALS] = rules.fog and rules.shows_totals
    out[<int>feature.RANKED_BY_ARMIES] = rules.rank_by_armies * order.lateness


cdef float lead_on_points(const TurnOrder* order, const State* state, int seat) noexcept nogil:
    """Of the player's side, in what ranks the sides at the round limit."""
    cdef float own = 0, best = 0, points
    cdef int row, other
    for row in range(order.count):
        other = order.players[row].seat
        points = (
            side_armies(state, other) * order.per_army if state.board.rules.rank_by_armies
            else side_territories(state, other) * order.per_territory
        )
        if are_foes(state.board, seat, other):
            best = max(best, points)
        else:
            own = points
    return own - best


cdef inline void describe_means(
    float* out, const TurnOrder* order, const State* state, int row
) noexcept nogil:
    cdef const Player* player = &order.players[row]
    cdef float territories = state.territory_count[player.seat]
    cdef float per_player = <float>1 / order.count
    cdef float rival_power = 0, rival_income = 0, lead
    cdef int other, rival_land = 0
    for other in range(order.count):
        if are_foes(state.board, player.seat, order.players[other].seat):
            rival_land = max(rival_land, state.territory_count[order.players[other].seat])
            rival_power = max(rival_power, order.players[other].power)
            rival_income = max(rival_income, order.players[other].income)
    out[<int>feature.LOG_POWER] = quick_log(player.power * order.per_power)
    out[<int>feature.LOG_ARMIES] = quick_log((state.army_count[player.seat] + 1) * order.per_army)
    out[<int>feature.LOG_INCOME] = quick_log(player.income * order.per_income)
    out[<int>feature.POWER_SHARE] = 2 * player.power * order.per_power * per_player
    out[<int>feature.POWER_LEAD] = 2 * (player.power - rival_power) / (player.power + rival_power)
    out[<int>feature.INCOME_SHARE] = 2 * player.income * order.per_income * per_player
    out[<int>feature.INCOME_LEAD] = (
        2 * (player.income - rival_income) / (player.income + rival_income)
    )
    out[<int>feature.INCOME_IN_ARMIES] = 3 * player.income * order.per_power
    out[<int>feature.TERRITORY_SHARE] = 2 * territories * order.per_territory * per_player
    out[<int>feature.TERRITORY_INCOME] = (
        max(territories, <float>10) * order.per_income * <float>(1.0 / 3)
    )
    out[<int>feature.FEW_TERRITORIES] = 2 / (territories + 1)
    out[<int>feature.CARDS] = min(player.cards, 8) * <float>0.25
    out[<int>feature.SET_CHANCE] = player.set_chance
    out[<int>feature.HAND_WORTH] = 2 * player.hand_worth * order.per_power
    out[<int>feature.REINFORCEMENT] = reinforcement(order, player) * order.per_power
    out[<int>feature.MUST_TRADE] = player.cards >= FULL_HAND
    out[<int>feature.DUE_SET] = (
        player.due_set * order.per_power * (1 - <float>0.15 * player.turns_to_due)
    )
    out[<int>feature.WAIT] = <float>row / max(order.count - 1, 1)
    out[<int>feature.MOVES_NEXT] = row == 0
    out[<int>feature.MOVES_LAST] = row == order.count - 1
    out[<int>feature.TWO_CARDS] = player.cards >= 2
    out[<int>feature.THREE_CARDS] = player.cards >= 3
    out[<int>feature.FOUR_CARDS] = player.cards >= 4
    lead = (territories - rival_land) * order.per_territory
    out[<int>feature.LAND_LEAD] = lead
    if order.lateness > 0 and (state.board.rules.rank_by_armies or state.board.has_teams):
        lead = lead_on_points(order, state, player.seat)
    out[<int>feature.LATE_LEAD] = 3 * lead * order.lateness
    out[<int>feature.LOG_TERRITORIES] = quick_log((territories + 1) * order.per_territory)


cdef inline void describe_allies(
    float* out, const TurnOrder* order, const State* state, int row
) noexcept nogil:
    cdef int seat = order.players[row].seat, other
    cdef float team = 0, truce = 0
    for other in range(order.count if state.board.has_teams or truces_of(state.board, seat) else 0):
        if are_foes(state.board, seat, order.players[other].seat):
            truce += order.players[other].power * (not hunts(order, row, other))
        elif other != row:
            team += order.players[other].power
    out[<int>feature.TEAM_POWER] = team * order.per_power
    out[<int>feature.TRUCE_POWER] = truce * order.per_power
    out[<int>feature.ALLY_MOVES_NEXT] = row > 0 and not hunts(order, 0, row)


cdef inline float guessed_share(const State* state, int seat) noexcept nogil:
    cdef int hidden = 0, word
    if not state.fog.hidden_count or not are_foes(state.board, seat, state.fog.viewer):
        return 0
    for word in range(state.board.words):
        hidden += count_bits(state.fog.hidden[word] & holdings_of(state, seat)[word])
    return <float>hidden / max(state.territory_count[seat], 1)


cdef inline void describe_borders(
    float* out, const TurnOrder* order, const Borders* borders, const State* state, int row
) noexcept nogil:
    cdef int seat = order.players[row].seat
    cdef const int* tally = borders.tally[seat]
    cdef float front = tally[<int>FRONT_ARMIES]
    cdef float spare = state.army_count[seat] - state.territory_count[seat]
    cdef float defense = order.players[row].defense
    cdef float per_chance = order.per_territory * <float>(1.0 / CERTAIN)
    cdef float pressure = 0, worst = 0, prey = 0, facing, lead
    cdef float fresh = reinforcement(order, &order.players[row])
    cdef const Player* rival
    cdef int neighbours = 0
    cdef int other
    for other in range(order.count):
        rival = &order.players[other]
        facing = borders.tally[rival.seat][<int>FACING + seat]
        pressure += facing
        neighbours += facing > 0
        if hunts(order, other, row):
            worst = max(worst, facing + reinforcement(order, rival))
        if hunts(order, row, other):
            lead = tally[<int>FACING + rival.seat] + fresh
            lead /= lead + rival.defense
            prey = max(prey, lead * lead * rival.hand_worth)
    out[<int>feature.FRONT] = front * order.per_power
    out[<int>feature.INLAND] = 2 * (spare - front) * order.per_power
    out[<int>feature.TYPICAL_STACK] = (
        2 * <float>borders.front_squares[seat] * order.per_power / (front + 1)
    )
    out[<int>feature.EXPOSED_TERRITORIES] = tally[<int>EXPOSED] * order.per_territory
    out[<int>feature.EXPECTED_LOSSES] = tally[<int>LOSS_CHANCE] * per_chance
    out[<int>feature.AT_RISK] = 2 * tally[<int>ARMIES_AT_RISK] * order.per_power
    out[<int>feature.EXPECTED_CONQUESTS] = 2 * tally[<int>ATTACK_CHANCE] * per_chance
    out[<int>feature.EASY_CARD] = tally[<int>SOFT_TARGETS] / (tally[<int>SOFT_TARGETS] + <float>1)
    out[<int>feature.TIED] = 2 * tally[<int>TIED_ARMIES] * order.per_power
    out[<int>feature.FREE] = tally[<int>FREE_ARMIES] * order.per_power
    out[<int>feature.PRESSURE] = 2 * pressure / (pressure + defense)
    out[<int>feature.WORST_PRESSURE] = 2 * worst / (worst + defense)
    out[<int>feature.PREY] = 6 * prey * order.per_power
    out[<int>feature.NEIGHBOURS] = neighbours * <float>0.25


cdef inline void describe_held_continent(
    Features* features, const TurnOrder* order, const Borders* borders, const Claims* claims,
    float bonus,
) noexcept nogil:
    cdef float* out = features.players[order.rows[claims.holder]]
    cdef float secure = claims.hold_chance
    cdef const Site* gate
    cdef int rival, attackers
    cdef float wall = 2 * claims.thinnest_wall * order.per_power, strike = 0
    for rival in range(order.count):
        if hunts(order, rival, order.rows[claims.holder]):
            strike = max(
                strike,
                features.players[rival][<int>feature.TYPICAL_STACK] / 2
                + features.players[rival][<int>feature.REINFORCEMENT],
            )
    out[<int>feature.GUARDED_BONUS] += bonus * wall / (wall + strike + <float>1e-9)
    if claims.weakest_gate >= 0:
        gate = &borders.sites[claims.weakest_gate]
        rival = order.rows[gate.menace]
        attackers = gate.threat + <int>min(reinforcement(order, &order.players[rival]), <float>1e6)
        secure = min(secure, 1 - win_chance(gate.battle, attackers, gate.armies))
        features.players[rival][<int>feature.BREAKABLE_BONUS] += bonus * (1 - secure)
    out[<int>feature.BONUS] += bonus
    out[<int>feature.SAFE_BONUS] += bonus * claims.hold_chance
    out[<int>feature.SECURE_BONUS] += bonus * secure


cdef inline void describe_continents(
    Features* features, const TurnOrder* order, const Observer* observer, const State* state
) noexcept nogil:
    cdef float[<int>MAX_PLAYERS] by_land, by_force, best, in_reach, fresh
    cdef float bonus, margin
    cdef float growth = 3 * order.per_power / order.per_income
    cdef const Claims* claims
    cdef float* out
    cdef int continent, seat, row
    for seat in range(<int>MAX_PLAYERS):
        by_land[seat] = by_force[seat] = best[seat] = in_reach[seat] = fresh[seat] = 0
    for row in range(order.count):
        out = features.players[row]
        out[<int>feature.BONUS] = out[<int>feature.SAFE_BONUS] = out[<int>feature.SECURE_BONUS] = 0
        out[<int>feature.BREAKABLE_BONUS] = out[<int>feature.GUARDED_BONUS] = 0
        fresh[order.players[row].seat] = reinforcement(order, &order.players[row])
    for continent in range(state.board.continents):
        claims = &observer.objectives.claims[continent]
        bonus = max(state.board.bonus[continent], 0) * order.per_income
        for seat in range(<int>MAX_PLAYERS):
            margin = (fresh[seat] - claims.shortfall[seat] + 2) * claims.per_spread.of[seat]
            in_reach[seat] += bonus * min(max(margin, <float>0), <float>1)
            by_land[seat] += claims.by_land[seat]
            by_force[seat] += claims.by_force[seat]
            best[seat] = max(best[seat], claims.by_force[seat] * claims.quality)
        if claims.holder != NOBODY and order.rows[claims.holder] >= 0:
            describe_held_continent(features, order, &observer.borders, claims, bonus)
    for row in range(order.count):
        out, seat = features.players[row], order.players[row].seat
        out[<int>feature.CLAIMS_BY_LAND] = min(by_land[seat] * order.per_income, <float>8)
        out[<int>feature.CLAIMS_BY_FORCE] = min(by_force[seat] * order.per_income, <float>8)
        out[<int>feature.BEST_CLAIM] = min(3 * best[seat] * order.per_income, <float>8)
        out[<int>feature.BONUS_IN_REACH] = min(in_reach[seat], <float>8)
        out[<int>feature.CLAIMS_IN_ARMIES] = out[<int>feature.CLAIMS_BY_FORCE] * growth
        out[<int>feature.SECURE_BONUS_IN_ARMIES] = out[<int>feature.SECURE_BONUS] * growth


cdef void start_observer(Observer* observer, State* state) noexcept nogil:
    start_borders(&observer.borders, state)
    start_marches(&observer.marches, state.board)
    start_kill_prices(&observer.prices)


cdef void observe(Observer* observer, State* state, int engine, Features* features) noexcept nogil:
    """`engine` is the seat known to be the engine's, or NOBODY. The game must not be over."""
    cdef TurnOrder order
    cdef float* out
    cdef int row
    update_borders(&observer.borders, state)
    update_claims(&observer.objectives, &observer.borders, state)
    update_marches(&observer.marches, &observer.borders, state)
    update_kill_prices(&observer.prices, &observer.marches, &observer.borders, state)
    seat_players(&order, state)
    features.count = order.count
    describe_table(features.table, &order, state, engine)
    for row in range(order.count):
        out = features.players[row]
        features.seats[row] = order.players[row].seat
        describe_means(out, &order, state, row)
        describe_allies(out, &order, state, row)
        describe_borders(out, &order, &observer.borders, state, row)
        out[<int>feature.SCATTER] = min(
            observer.prices.groups[order.players[row].seat].count * <float>0.25, <float>3
        )
        out[<int>feature.GUESSED_LAND] = guessed_share(state, order.players[row].seat)
        out[<int>feature.IS_ENGINE] = order.players[row].seat == engine
    describe_continents(features, &order, observer, state)
    describe_kills(features, &order, observer, state)
    describe_goals(features, &order, observer, state)
    describe_raids(features, &order, observer, state)
