from libc.stdint cimport uint64_t

from searchrisk._core.game.board cimport MAX_ARMIES, NOBODY, NO_CARDS, ONE_STEP, Rules
from searchrisk._core.game.cards cimport FULL_HAND, hand_size, holds_known_set
from searchrisk._core.game.rules cimport Move
from searchrisk._core.game.sides cimport friendly_land
from searchrisk._core.game.state cimport (
    ATTACKING,
    CLAIMING,
    PLACING,
    State,
    already_moved,
    holdings_of,
    placing_for,
)

# Hears of one legal move, and that it stays legal with any `armies` up to `most`.
# Returns whether to go on.
ctypedef bint (*MoveVisitor)(void* context, Move move, int most) noexcept nogil

cdef bint visit_moves(const State* state, MoveVisitor visit, void* context) noexcept nogil
cdef const char* objection(const State* state, Move move) noexcept nogil
cdef void fortify_targets(const State* state, int source, uint64_t* targets) noexcept nogil
cdef bint best_trade(const State* state, Move* trade) noexcept nogil
cdef bint unknown_trade(const State* state, Move* trade) noexcept nogil
# For when `turn.for_neutral` is set: only the territories of `placing_for(state)` take armies then.
cdef Move best_neutral_placement(const State* state) noexcept nogil


cdef inline bint kill_brings_trade(const State* state) noexcept nogil:
    """For a full hand that is back in the place phase, perhaps only for the kill bonus."""
    cdef const Rules* rules = &state.board.rules
    return rules.kill_bonus == 0 or rules.forced_trades and (
        hand_size(state, state.turn.mover) >= rules.cash_after_kill
        or state.turn.to_place > rules.kill_bonus  # the trading has begun
    )


cdef inline bint trade_is_allowed(const State* state) noexcept nogil:
    return (
        state.turn.phase == PLACING
        and state.board.rules.cards != NO_CARDS
        and hand_size(state, state.turn.mover) >= (FULL_HAND if state.turn.conquered else 3)
        and (not state.turn.conquered or kill_brings_trade(state))
    )


cdef inline bint trade_is_due(const State* state) noexcept nogil:
    return (
        trade_is_allowed(state)
        and state.board.rules.forced_trades
        and hand_size(state, state.turn.mover) >= FULL_HAND
    )


cdef inline bint trade_is_forced(const State* state) noexcept nogil:
    return trade_is_due(state) and holds_known_set(state, state.turn.mover)


cdef inline bint may_attack(const State* state) noexcept nogil:
    """Also true with nothing to place: there was no income, or the set due is of unknown cards."""
    return state.turn.phase == ATTACKING or (
        state.turn.phase == PLACING and state.turn.to_place == 0 and not trade_is_forced(state)
    )


cdef inline const uint64_t* land_to_pick(const State* state) noexcept nogil:
    """Where a claim, a capital or a placement may go. Teammates help out once set-up is over."""
    if state.turn.phase == PLACING:
        return friendly_land(state, state.turn.mover)
    return holdings_of(state, NOBODY if state.turn.phase == CLAIMING else placing_for(state))


cdef inline int movable_armies(const State* state, int source, int target) noexcept nogil:
    """The most that one fortify move can take from `source` to `target`."""
    cdef int staying = 1
    if state.board.rules.fortify == ONE_STEP:
        staying = max(1, already_moved(state, source))
    return min(
        state.territories[source].armies - staying, MAX_ARMIES - state.territories[target].armies
    )


cdef inline int unmoved_armies(const State* state, int source, int target) noexcept nogil:
    """The same, but moving no army twice, so that unlimited fortifying comes to an end."""
    return min(
        movable_armies(state, source, target),
        state.territories[source].armies - already_moved(state, source),
    )
