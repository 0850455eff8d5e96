"""Which moves are legal: all of them, or why a given one is not."""

from libc.stdint cimport int16_t
from libc.string cimport memset

from searchrisk._core.battle.dice cimport (
    MODEL_DICE,
    Dice,
    attack_dice,
    chosen_attack_dice,
    chosen_defense_dice,
    defense_dice,
)
from searchrisk._core.game.board cimport (
    BONUS_EACH,
    CONNECTED,
    MAX_CARDS,
    MAX_TERRITORIES,
    MAX_WORDS,
    NOBODY,
    NO_BONUS,
    NO_FORTIFY,
    UNLIMITED,
    Board,
    borders,
    flip_bit,
    has_bit,
    is_contender,
    lowest_bit,
    next_bit,
    set_bit,
)
from searchrisk._core.game.cards cimport OWNED_CARD_BONUS, in_hand, is_set, set_worth
from searchrisk._core.game.rules cimport (
    ATTACK,
    CAPITAL,
    CLAIM,
    END_ATTACK,
    END_TURN,
    FORTIFY,
    OCCUPY,
    PLACE,
    TRADE,
)
from searchrisk._core.game.sides cimport are_foes, is_hostile, may_attack_from
from searchrisk._core.game.state cimport (
    CHOOSING_CAPITAL,
    CLAIMING,
    FORTIFYING,
    OCCUPYING,
    OVER,
    SETTING_UP,
    UNKNOWN,
    WILD,
    holds,
    next_held,
    placing_for,
)


cdef void fortify_targets(const State* state, int source, uint64_t* targets) noexcept nogil:
    """Fills a set of territories with those that `source` can fortify."""
    cdef const Board* board = state.board
    cdef bint any_distance = board.rules.fortify in (CONNECTED, UNLIMITED)
    cdef bint any_land = board.rules.through_teammates
    cdef int16_t[<int>MAX_TERRITORIES] pending
    cdef int count = board.rules.fortify != NO_FORTIFY
    cdef int owner = state.territories[source].owner
    cdef int here, edge, there
    memset(targets, 0, board.words * sizeof(uint64_t))
    set_bit(targets, source)
    pending[0] = source
    while count:
        count -= 1
        here = pending[count]
        for edge in range(board.exits.start[here], board.exits.start[here + 1]):
            there = board.exits.items[edge]
            if not is_hostile(state, owner, there) and not has_bit(targets, there):
                set_bit(targets, there)
                pending[count] = there
                count += any_distance and (any_land or holds(state, owner, there))
    flip_bit(targets, source)


cdef inline bint same_card(const State* state, int first, int second) noexcept nogil:
    return (
        state.cards[first].kind == state.cards[second].kind
        and state.cards[first].territory == state.cards[second].territory
    )


cdef bint visit_trades(const State* state, MoveVisitor visit, void* context) noexcept nogil:
    """Each different set once, however many copies of its cards the hand holds."""
    cdef uint64_t hand = state.turn.hands[state.turn.mover]
    cdef int[<int>MAX_CARDS] slots, twin  # twin: where the last copy of the same card is, or -1
    cdef int size = 0
    cdef int a, b, c
    while hand:
        slots[size] = lowest_bit(hand)
        twin[size] = -1
        for a in range(size):
            if same_card(state, slots[a], slots[size]):
                twin[size] = a
        size += 1
        hand &= hand - 1
    for a in range(size):
        for b in range(a + 1, size):
            for c in range(b + 1, size):
                if (
                    twin[a] < 0
                    and twin[b] in (-1, a)
                    and twin[c] in (-1, a, b)
                    and is_set(state, slots[a], slots[b], slots[c])
                    and not visit(context, Move(TRADE, slots[a], slots[b], slots[c]), slots[c])
                ):
                    return False
    return True


cdef bint visit_holdings(
    const State* state, Move move, int most, MoveVisitor visit, void* context
) noexcept nogil:
    cdef const uint64_t* land = land_to_pick(state)
    move.target = next_bit(land, state.board.words, -1)
    while move.target >= 0:
        if not visit(context, move, most):
            return False
        move.target = next_bit(land, state.board.words, move.target)
    return True


cdef bint visit_attacks(const State* state, MoveVisitor visit, void* context) noexcept nogil:
    cdef const Board* board = state.board
    cdef int mover = state.turn.mover
    cdef int source = next_held(state, mover, -1)
    cdef int edge, target
    while source >= 0:
        if state.territories[source].armies > 1 and may_attack_from(state, source):
            for edge in range(board.exits.start[source], board.exits.start[source + 1]):
                target = board.exits.items[edge]
                if is_hostile(state, mover, target):
                    if not visit(context, Move(ATTACK, source, target, 1), 1):
                        return False
        source = next_held(state, mover, source)
    return visit(context, Move(END_ATTACK, 0, 0, 0), 0)


cdef bint visit_fortifies(const State* state, MoveVisitor visit, void* context) noexcept nogil:
    cdef uint64_t[<int>MAX_WORDS] targets
    cdef int source = next_held(state, state.turn.mover, -1)
    cdef int target, most
    while source >= 0:
        if state.territories[source].armies > 1:
            fortify_targets(state, source, targets)
            target = next_bit(targets, state.board.words, -1)
            while target >= 0:
                most = movable_armies(state, source, target)
                if most > 0 and not visit(context, Move(FORTIFY, source, target, 1), most):
                    return False
                target = next_bit(targets, state.board.words, target)
        source = next_held(state, state.turn.mover, source)
    return visit(context, Move(END_TURN, 0, 0, 0), 0)


cdef bint visit_moves(const State* state, MoveVisitor visit, void* context) noexcept nogil:
    """Shows `visit` every legal move; false if it asked to stop."""
    cdef int phase = state.turn.phase
    if trade_is_allowed(state):
        if not visit_trades(state, visit, context):
            return False
        if trade_is_forced(state):
            return True
    if may_attack(state):
        return visit_attacks(state, visit, context)
    if phase == PLACING or phase == SETTING_UP:
        return visit_holdings(state, Move(PLACE, 0, 0, 1), state.turn.to_place, visit, context)
    if phase == OCCUPYING:
        return visit(
            context,
            Move(OCCUPY, 0, 0, state.turn.occupy_min),
            state.territories[state.turn.occupy_from].armies - 1,
        )
    if phase == FORTIFYING:
        return visit_fortifies(state, visit, context)
    if phase == CLAIMING:
        return visit_holdings(state, Move(CLAIM, 0, 0, 0), 0, visit, context)
    if phase == CHOOSING_CAPITAL:
        return visit_holdings(state, Move(CAPITAL, 0, 0, 0), 0, visit, context)
    return True


cdef struct BestTrade:
    const State* state
    Move move
    int merit


cdef bint keep_better_trade(void* context, Move move, int most) noexcept nogil:
    cdef BestTrade* best = <BestTrade*>context
    cdef const State* state = best.state
    cdef int[3] slots = [move.source, move.target, move.armies]
    cdef int rule = state.board.rules.card_bonus
    cdef int owned = 0, wilds = 0
    cdef int slot, shown, merit
    for slot in slots:
        shown = state.cards[slot].territory
        owned += shown >= 0 and holds(state, state.turn.mover, shown)
        wilds += state.cards[slot].kind == WILD
    if rule != BONUS_EACH:
        owned = owned > 0 and rule != NO_BONUS and not state.turn.card_bonus_taken
    # A wild kept in hand is worth a little more than the two armies of an owned card.
    merit = set_worth(state, slots[0], slots[1], slots[2]) + OWNED_CARD_BONUS * owned - 3 * wilds
    if best.move.kind != TRADE or merit > best.merit:
        best.move, best.merit = move, merit
    return True


cdef bint best_trade(const State* state, Move* trade) noexcept nogil:
    """Finds the legal trade that pays most, sparing wilds; false if there is none."""
    cdef BestTrade best = BestTrade(state, Move(END_TURN, 0, 0, 0), 0)
    if trade_is_allowed(state):
        visit_trades(state, keep_better_trade, &best)
    trade[0] = best.move
    return best.move.kind == TRADE


cdef bint unknown_trade(const State* state, Move* trade) noexcept nogil:
    """A full hand holds a set, even where too few of its cards are known to name one.

    This is such a trade, of the unknown cards first. False if none is allowed, or needed.
    """
    cdef int[3] slots
    cdef int found = 0, wants_unknown
    cdef uint64_t hand
    if not trade_is_allowed(state) or hand_size(state, state.turn.mover) < FULL_HAND:
        return False
    for wants_unknown in range(1, -1, -1):
        hand = state.turn.hands[state.turn.mover]
        while hand and found < 3:
            if (state.cards[lowest_bit(hand)].kind == UNKNOWN) == wants_unknown:
                slots[found] = lowest_bit(hand)
                found += 1
            hand &= hand - 1
    trade[0] = Move(TRADE, slots[0], slots[1], slots[2])
    return not holds_known_set(state, state.turn.mover)


cdef Move best_neutral_placement(const State* state) noexcept nogil:
    """One army, where it is most in a rival's way and least in the mover's."""
    cdef const Board* board = state.board
    cdef int neutral = placing_for(state)
    cdef int index = next_held(state, neutral, -1), best = index
    cdef int edge, there, hindered
    cdef double merit, most = 0
    while index >= 0:
        hindered = 0
        for edge in range(board.entries.start[index], board.entries.start[index + 1]):
            there = board.entries.items[edge]
            if not is_hostile(state, state.turn.mover, there):
                hindered -= state.territories[there].armies
            elif is_contender(board, state.territories[there].owner):
                hindered += state.territories[there].armies
        merit = hindered / (state.territories[index].armies + 2.0)
        if index == best or merit > most:
            best, most = index, merit
        index = next_held(state, neutral, index)
    return Move(PLACE, 0, best, 1)


cdef bint is_unknown_trade(const State* state, Move move) noexcept nogil:
    """Whether it trades as many unknown cards as `unknown_trade` does, where that is allowed."""
    cdef Move trade
    return unknown_trade(state, &trade) and (
        count_unknown(state, move) == count_unknown(state, trade)
    )


cdef inline int count_unknown(const State* state, Move trade) noexcept nogil:
    return (
        (state.cards[trade.source].kind == UNKNOWN)
        + (state.cards[trade.target].kind == UNKNOWN)
        + (state.cards[trade.armies].kind == UNKNOWN)
    )


cdef const char* trade_objection(const State* state, Move move) noexcept nogil:
    cdef int mover = state.turn.mover
    if state.board.rules.cards == NO_CARDS:
        return "these rules have no cards"
    if not (
        in_hand(state, mover, move.source)
        and in_hand(state, mover, move.target)
        and in_hand(state, mover, move.armies)
    ):
        return "{mover} does not hold those cards"
    if not is_set(state, move.source, move.target, move.armies) and not (
        state.turn.conquered and is_unknown_trade(state, move)
    ):
        return "those cards are not a set"
    if not trade_is_allowed(state):
        return "after a conquest, only a hand of five cards or more is traded, if a kill forces it"
    return NULL


cdef inline const char* dice_objection(const State* state, Move move) noexcept nogil:
    cdef const Dice* dice = &MODEL_DICE[state.territories[move.target].battle]
    cdef int stack = state.territories[move.source].armies
    cdef int defenders = state.territories[move.target].armies
    if move.armies < 1:
        return "stop_at must be at least 1"
    if chosen_attack_dice(move.armies) > attack_dice(dice, stack, 1):
        return "{source} cannot roll that many dice"
    if chosen_defense_dice(move.armies) > defense_dice(dice, defenders, 1):
        return "{target} cannot roll that many dice"
    return NULL


cdef const char* march_objection(const State* state, Move move) noexcept nogil:
    """For the two moves that go from one territory to another."""
    cdef uint64_t[<int>MAX_WORDS] targets
    cdef int owner = state.territories[move.target].owner
    if not holds(state, state.turn.mover, move.source):
        return "{mover} does not hold {source}"
    if state.territories[move.source].armies < 2:
        return "{source} has no army to spare"
    if move.kind == ATTACK:
        if owner == state.turn.mover:
            return "{mover} already holds {target}"
        if not are_foes(state.board, state.turn.mover, owner):
            return "{target} is held by a teammate of {mover}"
        if not may_attack_from(state, move.source):
            return "{source} was taken in this turn, so under the trench rule it cannot attack"
        if not borders(state.board, move.source, move.target):
            return "there is no open border from {source} to {target}"
        return dice_objection(state, move)
    if are_foes(state.board, state.turn.mover, owner):
        return "{mover} does not hold {target}"
    fortify_targets(state, move.source, targets)
    if not has_bit(targets, move.target):
        return "the fortify rule allows no move from {source} to {target}"
    if not 1 <= move.armies <= movable_armies(state, move.source, move.target):
        return "{source} cannot send {armies} armies to {target}"
    return NULL


cdef inline bint fits_phase(const State* state, int kind) noexcept nogil:
    cdef int phase = state.turn.phase
    if kind == ATTACK or kind == END_ATTACK:
        return may_attack(state)
    if kind == PLACE:
        return phase == PLACING or phase == SETTING_UP
    if kind == FORTIFY or kind == END_TURN:
        return phase == FORTIFYING
    return (
        (kind == TRADE and phase == PLACING)
        or (kind == OCCUPY and phase == OCCUPYING)
        or (kind == CLAIM and phase == CLAIMING)
        or (kind == CAPITAL and phase == CHOOSING_CAPITAL)
    )


cdef const char* objection(const State* state, Move move) noexcept nogil:
    """NULL for a legal move, else the reason as a template for str.format. Takes any move."""
    cdef int territories = state.board.territories
    if state.turn.phase == OVER:
        return "the game is over"
    if move.kind != TRADE and trade_is_forced(state):
        return "{mover} must trade a set of cards first"
    if not fits_phase(state, move.kind):
        return "that move does not belong to the {phase} phase"
    if move.kind == TRADE:
        return trade_objection(state, move)
    if not (0 <= move.source < territories and 0 <= move.target < territories):
        return "there is no such territory"
    if move.kind == ATTACK or move.kind == FORTIFY:
        return march_objection(state, move)
    if move.kind == CLAIM:
        if state.territories[move.target].owner != NOBODY or state.board.impassable[move.target]:
            return "{target} is not free to claim"
    elif move.kind == PLACE or move.kind == CAPITAL:
        if not has_bit(land_to_pick(state), move.target):
            if state.turn.for_neutral:
                return "the armies in hand are those of {placing_for}, who does not hold {target}"
            return "{mover} does not hold {target}"
        if move.kind == PLACE and not 1 <= move.armies <= state.turn.to_place:
            return "{mover} has {to_place} armies to place, so cannot place {armies}"
    elif move.kind == OCCUPY:
        if move.armies < state.turn.occupy_min:
            return "at least {occupy_min} armies must move in"
        if move.armies >= state.territories[state.turn.occupy_from].armies:
            return "{armies} armies cannot move in: one must stay behind"
    return NULL
