"""Lines the players up for the coming round, and works out what each will have to place."""

from searchrisk._core.game.cards cimport (
    FULL_HAND,
    hand_size,
    next_set_worth,
    set_chance,
    sets_behind,
    usual_set_worth,
)
from searchrisk._core.game.goals cimport is_playing, next_player, prey_of
from searchrisk._core.game.rules cimport card_is_earned, income, setup_armies_left
from searchrisk._core.game.state cimport PLACING
from searchrisk._core.routes.costs cimport kill_cost

cdef float EARLY_TRADE = 0.3  # the chance that a set is traded before it must be
cdef float LATE_ROUNDS = 15  # the round limit is felt from so far off


cdef inline void seat_player(
    Player* player, const State* state, const TurnOrder* order, int seat
) noexcept nogil:
    cdef bint is_mover = seat == state.turn.mover
    cdef int earned = is_mover and card_is_earned(state)
    cdef float set_worth = order.set_worth
    player.seat, player.prey = seat, prey_of(state, seat)
    player.cards = hand_size(state, seat) + earned
    player.turns_to_due = max(FULL_HAND - player.cards, 0)
    player.income = player.fresh = income(state, seat)
    if order.drafting:
        player.fresh += setup_armies_left(state, seat)
    elif is_mover and state.turn.phase == PLACING:
        player.fresh = state.turn.to_place
    player.set_chance = set_chance(state, seat, earned) if player.cards >= 3 else 0
    if is_mover and order.mid_turn:
        player.set_chance = 0
    if state.board.rules.sets_rise_apart:
        set_worth = next_set_worth(state, seat)
    player.hand_worth = player.cards * set_worth * <float>(1.0 / 3)
    player.defense = kill_cost(state, seat) + 1
    player.power = state.army_count[seat] + player.fresh + player.hand_worth


cdef inline void queue_for_sets(TurnOrder* order, const State* state) noexcept nogil:
    """Where sets rise in worth, each player's depends on how many are traded before it."""
    cdef Player* player
    cdef float sets = 0, trades
    cdef int row, other, lead, earlier
    cdef int shared = not state.board.rules.sets_rise_apart
    for row in range(order.count):
        player = &order.players[row]
        trades = 1 if player.cards >= FULL_HAND else EARLY_TRADE * player.set_chance
        player.sets_before, player.next_set = sets, worth_after(state, player.seat, sets)
        player.growth = <float>0.9 * (player.fresh + trades * player.next_set)
        sets += shared * trades
        earlier = 0
        for other in range(order.count):
            lead = player.turns_to_due + (other < row) - order.players[other].turns_to_due
            earlier += (lead > 0) + (lead > 3)
        player.due_set = usual_set_worth(state, sets_behind(state, player.seat) + shared * earlier)


cdef void seat_players(TurnOrder* order, const State* state) noexcept nogil:
    cdef int players = state.board.players
    cdef int seat = state.turn.mover
    cdef float power = 0, incomes = 0, armies = 0
    cdef Player* player
    order.drafting = state.turn.phase < PLACING
    order.mid_turn = (
        state.turn.phase == PLACING and state.turn.to_place == 0
        and hand_size(state, seat) < FULL_HAND
    )
    cdef float left = max(state.board.rules.round_limit - state.turn.round, 0)
    order.lateness = 2 * max(1 - left / LATE_ROUNDS, <float>0) / (2 + left)
    if order.drafting:
        seat = 0
    elif state.turn.phase != PLACING:
        seat = next_player(state, seat)
    order.set_worth = next_set_worth(state, seat)
    order.kill_bonus = state.board.rules.kill_bonus
    order.count = 0
    for _ in range(players):
        order.rows[seat] = -1
        if is_playing(state, seat):
            player = &order.players[order.count]
            seat_player(player, state, order, seat)
            order.rows[seat] = order.count
            order.count += 1
            power += player.power
            incomes += player.income
            armies += state.army_count[seat] + 1
        seat = 0 if seat + 1 == players else seat + 1
    order.per_power = order.count / power
    order.per_income = order.count / incomes
    order.per_army = order.count / armies
    order.per_territory = <float>order.count / state.board.playable
    queue_for_sets(order, state)
