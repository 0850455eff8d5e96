from libc.stdint cimport uint64_t

from searchrisk._core.base.rng cimport Rng
from searchrisk._core.battle.forecast cimport win_chance
from searchrisk._core.game.board cimport ADJACENT, CONNECTED, NO_CARDS
from searchrisk._core.game.state cimport Card, State, Territory, Turn, holds


cpdef enum MoveKind:
    CLAIM, CAPITAL, PLACE, TRADE, ATTACK, END_ATTACK, OCCUPY, FORTIFY, END_TURN


# CLAIM, CAPITAL: target. PLACE: target, armies. OCCUPY: armies. FORTIFY: source, target, armies.
# ATTACK: source, target, and stop_at in armies, which may be ONE_ROLL with its dice.
# TRADE: the three fields are slots of State.cards; the first owned card gets any bonus.
# Unused fields are 0.
cdef struct Move:
    short kind
    short source
    short target
    int armies


# What chance adds to a move.
cdef struct Luck:
    int stack  # after an attack, what is left on each side
    int defenders
    Card card  # earned by a move that ends the turn


cdef struct Undo:
    Turn turn
    int changed
    int indices[3]  # no move changes more territories
    Territory territories[3]
    int slot  # where a card was written, or -1
    Card card


cdef void do_move(State* state, Move move, const Luck* luck, Undo* undo) noexcept nogil
cdef void undo_move(State* state, const Undo* undo) noexcept nogil
cdef Luck roll_luck(const State* state, Move move, Rng* rng) noexcept nogil
cdef Luck play_move(State* state, Move move, Rng* rng) noexcept nogil
cdef void continue_draft(State* state, int first) noexcept nogil
cdef void end_batch(State* state) noexcept nogil
cdef int armies_to_place(const State* state, int player) noexcept nogil


cdef inline bint same_move(Move a, Move b) noexcept nogil:
    return (
        a.kind == b.kind and a.source == b.source and a.target == b.target and a.armies == b.armies
    )


cdef inline uint64_t packed_move(Move move) noexcept nogil:
    return <uint64_t>move.armies << 24 | move.source << 14 | move.target << 4 | move.kind


cdef inline bint same_option(Move a, Move b) noexcept nogil:
    """Whether two moves concern the same territory or pair."""
    return a.kind == b.kind and a.source == b.source and a.target == b.target and (
        a.kind != TRADE or a.armies == b.armies
    )


cdef inline float attack_chance(const State* state, Move attack) noexcept nogil:
    """That the attack succeeds if it is fought to the end."""
    cdef const Territory* target = &state.territories[attack.target]
    return win_chance(
        target.battle, state.territories[attack.source].armies - 1, target.armies
    )


cdef inline int income_paid(const State* state, int player) noexcept nogil:
    cdef int least = state.board.rules.least_income
    cdef int armies = max(least, state.territory_count[player] // 3) + state.bonus[player]
    cdef int founder, capital
    if state.board.rules.capital_income:
        for founder in range(state.board.players):
            capital = state.turn.capitals[founder]
            if capital >= 0 and holds(state, player, capital):
                armies += state.board.rules.capital_income
    return max(min(least, 1), armies)


cdef inline int income(const State* state, int player) noexcept nogil:
    """For estimates, which may divide by it: never 0, though some rules pay that."""
    return max(1, income_paid(state, player))


cdef inline int setup_armies_left(const State* state, int player) noexcept nogil:
    return <int>max(0, state.board.starting_armies - state.army_count[player])


cdef inline bint counts_fortifies(const State* state) noexcept nogil:
    return state.board.rules.fortify in (ADJACENT, CONNECTED)


cdef inline bint ends_turn(const State* state, Move move) noexcept nogil:
    return move.kind == END_TURN or (
        move.kind == FORTIFY
        and counts_fortifies(state)
        and state.turn.fortified + 1 >= state.board.rules.fortifies
    )


cdef inline bint card_is_earned(const State* state) noexcept nogil:
    return state.turn.conquered and state.board.rules.cards != NO_CARDS
