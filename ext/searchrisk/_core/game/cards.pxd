from libc.stdint cimport uint64_t

from searchrisk._core.base.rng cimport Rng
from searchrisk._core.game.board cimport BONUS_EACH, NO_BONUS, count_bits
from searchrisk._core.game.state cimport Card, State, holds

cdef enum:
    FULL_HAND = 5  # always holds a set, and forces a trade
    OWNED_CARD_BONUS = 2

cdef int free_slot(const State* state) noexcept nogil
cdef void give_card(State* state, int player, Card card) noexcept nogil
cdef void discard(State* state, int player, int slot) noexcept nogil
cdef void pass_hand(State* state, int giver, int taker) noexcept nogil
cdef Card draw_card(const State* state, Rng* rng) noexcept nogil
cdef void reveal_hand(State* state, int player, Rng* rng) noexcept nogil
cdef void hide_secrets(State* state, int viewer) noexcept nogil

cdef bint is_set(const State* state, int first, int second, int third) noexcept nogil
cdef int set_worth(const State* state, int first, int second, int third) noexcept nogil
cdef int usual_set_worth(const State* state, int sets_traded) noexcept nogil
cdef bint holds_known_set(const State* state, int player) noexcept nogil
cdef float set_chance(const State* state, int player, int extra_cards) noexcept nogil


cdef inline int hand_size(const State* state, int player) noexcept nogil:
    return count_bits(state.turn.hands[player])


cdef inline int sets_behind(const State* state, int player) noexcept nogil:
    """How many sets count as traded before the player's next."""
    return state.own_sets[player] if state.board.rules.sets_rise_apart else state.turn.sets_traded


cdef inline int next_set_worth(const State* state, int player) noexcept nogil:
    return usual_set_worth(state, sets_behind(state, player))


cdef inline bint earns_card_bonus(const State* state, int shown) noexcept nogil:
    """Whether the mover would get armies on `shown` by trading its card now."""
    cdef int rule = state.board.rules.card_bonus
    return (
        shown >= 0
        and holds(state, state.turn.mover, shown)
        and rule != NO_BONUS
        and (rule == BONUS_EACH or not state.turn.card_bonus_taken)
    )


cdef inline bint in_hand(const State* state, int player, int slot) noexcept nogil:
    return 0 <= slot < 64 and (state.turn.hands[player] >> slot) & <uint64_t>1


cdef inline bint is_set_aside(const State* state, int territory) noexcept nogil:
    """A capital's card marks it, and stays out of the deck."""
    cdef int player
    for player in range(state.board.players):
        if state.turn.capitals[player] == territory:
            return territory >= 0
    return False
