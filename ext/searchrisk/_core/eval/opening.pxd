from libc.stdint cimport int64_t

from searchrisk._core.eval.evaluator cimport Evaluator
from searchrisk._core.eval.features.measures cimport Observer
from searchrisk._core.game.goals cimport is_duel, is_playing
from searchrisk._core.game.state cimport SETTING_UP, State


cdef inline int64_t placed_armies(const State* state, int player) noexcept nogil:
    return state.army_count[player] - state.territory_count[player]


cdef inline bint is_half_placed_duel(const State* state) noexcept nogil:
    """Whether both players have begun to place. Larger tables showed no clear gain."""
    cdef int player
    if state.turn.phase != SETTING_UP:
        return False
    for player in range(state.board.players):
        if is_playing(state, player) and placed_armies(state, player) <= 0:
            return False
    return is_duel(state)


cdef void chances_after_setup(
    Evaluator evaluator, Observer* observer, State* state, int engine, double* chances
) noexcept nogil


cdef inline void settled_chances(
    Evaluator evaluator, Observer* observer, State* state, int engine, double* chances
) noexcept nogil:
    """As Evaluator.win_chances, but a half-placed duel is judged once it is set up."""
    if is_half_placed_duel(state):
        chances_after_setup(evaluator, observer, state, engine, chances)
    else:
        evaluator.win_chances(observer, state, engine, chances)
