# distutils: extra_compile_args = -ffinite-math-only -fno-signed-zeros -fsingle-precision-constant
"""Lines the players up for the coming round, and works out what each will have to place."""

from searchrisk._core.cards cimport FULL_HAND, hand_size, set_chance, usual_set_worth
from searchrisk._core.goals cimport is_playing, next_player
from searchrisk._core.prospects cimport kill_cost
from searchrisk._core.rules cimport card_is_earned, income, setup_armies_left
from searchrisk._core.state cimport PLACING

cdef float EARLY_TRADE = 0.3  # the chance that a set is traded before it must be


cdef inline void seat_player(
    Player* player, const State* state, const Table* table, int seat
) noexcept nogil:
    cdef bint is_mover = seat == state.turn.mover
    cdef int earned = is_mover and card_is_earned(state)
    player.seat = seat
    player.cards = hand_size(state, seat) + earned
    player.turns_to_due = max(FULL_HAND - player.cards, 0)
    player.income = player.fresh = income(state, seat)
    if table.drafting:
        player.fresh += setup_armies_left(state, seat)
    elif is_mover and state.turn.phase == PLACING:
        player.fresh = state.turn.to_place
    player.set_chance = set_chance(state, seat, earned) if player.cards >= 3 else 0
    player.hand_worth = player.cards * table.set_worth * <float>(1.0 / 3)
    player.defense = kill_cost(state, seat) + 1
    player.power = state.army_count[seat] + player.fresh + player.hand_worth


cdef inline void queue_for_sets(Table* table, const State* state) noexcept nogil:
    """Where sets rise in worth, each player's depends on how many are traded before it."""
    cdef Player* player
    cdef float sets = 0, trades
    cdef int row, other, lead, earlier
    for row in range(table.count):
        player = &table.players[row]
        trades = 1 if player.cards >= FULL_HAND else EARLY_TRADE * player.set_chance
        player.sets_before, player.next_set = sets, worth_after(state, sets)
        player.growth = <float>0.9 * (player.fresh + trades * player.next_set)
        sets += trades
        earlier = 0
        for other in range(table.count):
            lead = player.turns_to_due + (other < row) - table.players[other].turns_to_due
            earlier += (lead > 0) + (lead > 3)
        player.due_set = usual_set_worth(state, state.turn.sets_traded + earlier)


cdef void seat_players(Table* table, const State* state) noexcept nogil:
    cdef int players = state.board.players
    cdef int seat = state.turn.mover
    cdef float power = 0, incomes = 0, armies = 0
    cdef Player* player
    table.drafting = state.turn.phase < PLACING
    if table.drafting:
        seat = 0
    elif state.turn.phase != PLACING:
        seat = next_player(state, seat)
    table.set_worth = usual_set_worth(state, state.turn.sets_traded)
    table.count = 0
    for _ in range(players):
        table.rows[seat] = -1
        if is_playing(state, seat):
            player = &table.players[table.count]
            seat_player(player, state, table, seat)
            table.rows[seat] = table.count
            table.count += 1
            power += player.power
            incomes += player.income
            armies += state.army_count[seat] + 1
        seat = 0 if seat + 1 == players else seat + 1
    table.per_power = table.count / power
    table.per_income = table.count / incomes
    table.per_army = table.count / armies
    table.per_territory = <float>table.count / state.board.playable
    queue_for_sets(table, state)
