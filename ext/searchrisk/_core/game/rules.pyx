"""What each move does. Moves must be legal (see legal.pyx)."""

from searchrisk._core.battle.dice cimport MODEL_DICE, attack_dice
from searchrisk._core.battle.fights cimport fight
from searchrisk._core.game.board cimport CAPITALS, MAX_ARMIES, MISSIONS, NOBODY, is_contender
from searchrisk._core.game.cards cimport (
    FULL_HAND,
    OWNED_CARD_BONUS,
    discard,
    draw_card,
    earns_card_bonus,
    free_slot,
    give_card,
    hand_size,
    pass_hand,
    reveal_hand,
    set_worth,
)
from searchrisk._core.game.goals cimport (
    has_no_rival,
    hunter_of,
    is_playing,
    next_player,
    reaches_goal,
)
from searchrisk._core.game.state cimport (
    ATTACKING,
    CHOOSING_CAPITAL,
    CLAIMING,
    FORTIFYING,
    OCCUPYING,
    OVER,
    PLACING,
    SETTING_UP,
    UNKNOWN,
    add_moved,
    add_own_sets,
    mark_taken,
    placing_for,
    set_armies,
    set_capital,
    set_owner,
)


cdef inline void remember(const State* state, int index, Undo* undo) noexcept nogil:
    undo.indices[undo.changed] = index
    undo.territories[undo.changed] = state.territories[index]
    undo.changed += 1


cdef inline void add_armies(State* state, int index, int armies, Undo* undo) noexcept nogil:
    remember(state, index, undo)
    set_armies(state, index, min(state.territories[index].armies + armies, MAX_ARMIES))


cdef inline void finish(State* state, int winner) noexcept nogil:
    state.turn.phase = OVER
    state.turn.winner = winner


cdef int armies_to_place(const State* state, int player) noexcept nogil:
    """What the player gets on entering the present phase."""
    cdef int batch = state.board.rules.setup_batch
    if state.turn.phase == SETTING_UP:
        if state.turn.for_neutral:
            player, batch = placing_for(state), state.board.rules.neutral_batch
        return min(setup_armies_left(state, player), batch or MAX_ARMIES)
    return min(income_paid(state, player), MAX_ARMIES) if state.turn.phase == PLACING else 0


cdef inline void hand_over(State* state, int player, int phase) noexcept nogil:
    state.turn.mover = player
    state.turn.phase = phase
    state.turn.to_place = armies_to_place(state, player)


cdef bint hand_neutral_armies(State* state, int player) noexcept nogil:
    """Has the player place for the neutral with the most armies left, if the rules ask for it."""
    cdef int most = 0, seat
    for seat in range(state.board.players if state.board.rules.neutral_batch else 0):
        if not is_contender(state.board, seat) and state.territory_count[seat]:
            if setup_armies_left(state, seat) > most:
                most, state.turn.for_neutral = setup_armies_left(state, seat), seat + 1
    if most:
        hand_over(state, player, SETTING_UP)
    return most > 0


cdef void continue_draft(State* state, int first) noexcept nogil:
    """Finds the next decision before the first turn, looking from seat `first` on."""
    cdef int players = state.board.players
    cdef int step, player
    state.turn.for_neutral = 0
    for step in range(players):
        player = (first + step) % players
        if is_playing(state, player):
            if state.territory_count[<int>NOBODY] > 0:
                hand_over(state, player, CLAIMING)
                return
            if setup_armies_left(state, player) > 0:
                hand_over(state, player, SETTING_UP)
                return
            if hand_neutral_armies(state, player):
                return
    for player in range(players):
        if (
            state.board.rules.goal == CAPITALS
            and is_playing(state, player)
            and state.turn.capitals[player] < 0
        ):
            hand_over(state, player, CHOOSING_CAPITAL)
            return
    player = next_player(state, players - 1)
    hand_over(state, player, PLACING)
    if has_no_rival(state, player):
        finish(state, player)  # the others found nothing left to claim


cdef void end_batch(State* state) noexcept nogil:
    """Goes on from a set-up in which the mover has nothing left in hand."""
    if state.turn.for_neutral or not hand_neutral_armies(state, state.turn.mover):
        continue_draft(state, state.turn.mover + 1)


cdef inline void place(State* state, Move move, Undo* undo) noexcept nogil:
    add_armies(state, move.target, move.armies, undo)
    state.turn.to_place -= move.armies
    if state.turn.to_place == 0:
        if state.turn.phase == SETTING_UP:
            end_batch(state)
        else:
            state.turn.phase = ATTACKING


cdef void trade(State* state, Move move, Undo* undo) noexcept nogil:
    cdef Turn* turn = &state.turn
    cdef int[3] slots = [move.source, move.target, move.armies]
    cdef int slot, shown
    turn.to_place = min(turn.to_place + set_worth(state, slots[0], slots[1], slots[2]), MAX_ARMIES)
    if turn.sets_traded < MAX_ARMIES:
        turn.sets_traded += 1
        if state.board.rules.sets_rise_apart:
            add_own_sets(state, turn.mover, 1)
    for slot in slots:
        shown = state.cards[slot].territory
        if earns_card_bonus(state, shown):
            add_armies(state, shown, OWNED_CARD_BONUS, undo)
            turn.card_bonus_taken = True
        discard(state, turn.mover, slot)
    if turn.to_place == 0 and hand_size(state, turn.mover) < FULL_HAND:
        turn.phase = ATTACKING  # the set was worth nothing


cdef inline void attack(State* state, Move move, const Luck* luck, Undo* undo) noexcept nogil:
    cdef Turn* turn = &state.turn
    cdef int victim = state.territories[move.target].owner
    cdef int winner = NOBODY
    # The winning roll costs the attacker nothing, so the survivors tell how many dice it had.
    cdef int dice = attack_dice(
        &MODEL_DICE[state.territories[move.target].battle], luck.stack, move.armies
    )
    remember(state, move.source, undo)
    remember(state, move.target, undo)
    set_armies(state, move.source, luck.stack)
    set_armies(state, move.target, luck.defenders)
    turn.phase = ATTACKING
    if luck.defenders > 0:
        return
    set_owner(state, move.target, turn.mover)
    mark_taken(state, move.target)
    turn.conquered = True
    if state.territory_count[victim] == 0:
        pass_hand(state, victim, turn.mover)
    else:
        victim = NOBODY
    if reaches_goal(state, turn.mover, victim):
        winner = turn.mover
    elif victim != NOBODY and state.board.rules.any_kill_counts:
        winner = hunter_of(state, victim)
    if winner != NOBODY:
        set_armies(state, move.source, luck.stack - dice)
        set_armies(state, move.target, dice)
        finish(state, winner)
    else:
        turn.phase = OCCUPYING
        turn.occupy_from = move.source
        turn.occupy_to = move.target
        turn.occupy_min = dice
        if victim != NOBODY and is_contender(state.board, victim):
            turn.to_place = state.board.rules.kill_bonus


cdef inline bint has_just_garrisoned(const State* state) noexcept nogil:
    """A mission that counts armies can also be completed by moving them."""
    return state.board.rules.goal == MISSIONS and reaches_goal(state, state.turn.mover, NOBODY)


cdef inline bint is_left_alone(const State* state) noexcept nogil:
    """A position may be given in the middle of the conquest that ends the game."""
    if state.board.has_teams:
        return has_no_rival(state, state.turn.mover)
    return next_player(state, state.turn.mover) == state.turn.mover  # sooner seen


cdef inline void occupy(State* state, Move move, Undo* undo) noexcept nogil:
    cdef Turn* turn = &state.turn
    add_armies(state, turn.occupy_from, -move.armies, undo)
    add_armies(state, turn.occupy_to, move.armies, undo)
    turn.occupy_from = turn.occupy_to = turn.occupy_min = 0
    turn.phase = ATTACKING
    if has_just_garrisoned(state) or is_left_alone(state):
        finish(state, turn.mover)
    elif turn.to_place or (
        state.board.rules.forced_trades
        and hand_size(state, turn.mover) >= state.board.rules.cash_after_kill
    ):
        turn.phase = PLACING
        turn.keeps_cards = False


cdef void end_turn(State* state, const Luck* luck, Undo* undo) noexcept nogil:
    cdef Turn* turn = &state.turn
    cdef int follower = next_player(state, turn.mover)
    if has_just_garrisoned(state):
        finish(state, turn.mover)
        return
    if card_is_earned(state):
        undo.slot = free_slot(state)
        if undo.slot >= 0:
            undo.card = state.cards[undo.slot]
            give_card(state, turn.mover, luck.card)
    turn.conquered = turn.card_bonus_taken = turn.keeps_cards = False
    turn.serial += 1
    turn.moved_key = turn.fortified = 0
    if follower <= turn.mover:
        if turn.round >= state.board.rules.round_limit:
            finish(state, NOBODY)
            return
        turn.round += 1
    hand_over(state, follower, PLACING)


cdef inline void make_move(State* state, Move move, const Luck* luck, Undo* undo) noexcept nogil:
    undo.changed = 0
    undo.slot = -1
    if move.kind == ATTACK:
        attack(state, move, luck, undo)
    elif move.kind == OCCUPY:
        occupy(state, move, undo)
    elif move.kind == PLACE:
        place(state, move, undo)
    elif move.kind == END_ATTACK:
        state.turn.phase = FORTIFYING
    elif move.kind == END_TURN:
        end_turn(state, luck, undo)
    elif move.kind == FORTIFY:
        add_armies(state, move.source, -move.armies, undo)
        add_armies(state, move.target, move.armies, undo)
        if ends_turn(state, move):
            end_turn(state, luck, undo)
        else:
            add_moved(state, move.target, move.armies)
            state.turn.fortified += counts_fortifies(state)
    elif move.kind == TRADE:
        trade(state, move, undo)
    elif move.kind == CLAIM:
        add_armies(state, move.target, 1, undo)
        set_owner(state, move.target, state.turn.mover)
        continue_draft(state, state.turn.mover + 1 if state.territory_count[<int>NOBODY] else 0)
    else:
        remember(state, move.target, undo)
        set_capital(state, state.turn.mover, move.target)
        continue_draft(state, 0)


cdef void do_move(State* state, Move move, const Luck* luck, Undo* undo) noexcept nogil:
    undo.turn = state.turn
    make_move(state, move, luck, undo)


cdef void undo_move(State* state, const Undo* undo) noexcept nogil:
    cdef int change, index
    cdef const Territory* before
    for change in range(undo.changed - 1, -1, -1):
        index = undo.indices[change]
        before = &undo.territories[change]
        set_armies(state, index, before.armies)
        if state.territories[index].owner != before.owner:
            set_owner(state, index, before.owner)
        state.territories[index] = before[0]
    if undo.slot >= 0:
        state.cards[undo.slot] = undo.card
    if state.board.rules.sets_rise_apart:
        state.own_sets[undo.turn.mover] -= state.turn.sets_traded - undo.turn.sets_traded
    state.turn = undo.turn


cdef Luck roll_luck(const State* state, Move move, Rng* rng) noexcept nogil:
    cdef Luck luck = Luck(0, 0, Card(UNKNOWN, -1))
    if move.kind == ATTACK:
        luck.stack = state.territories[move.source].armies
        luck.defenders = state.territories[move.target].armies
        fight(
            rng,
            state.territories[move.target].battle,
            &luck.stack,
            &luck.defenders,
            move.armies,
        )
    elif ends_turn(state, move) and card_is_earned(state):
        luck.card = draw_card(state, rng)
    return luck


cdef Luck play_move(State* state, Move move, Rng* rng) noexcept nogil:
    """Plays a move for real: rolls the dice, and turns up unknown cards when a trade is due."""
    cdef Luck luck = roll_luck(state, move, rng)
    cdef Undo undo
    make_move(state, move, &luck, &undo)
    if state.turn.phase == PLACING and hand_size(state, state.turn.mover) >= FULL_HAND:
        reveal_hand(state, state.turn.mover, rng)
    return luck
