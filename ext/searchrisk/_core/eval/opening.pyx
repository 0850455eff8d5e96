"""Judges a half-placed duel by the start of the game that it leads to.

The evaluator takes unplaced armies as free to go anywhere, which hides what a placement commits to.
"""

from libc.stdint cimport int64_t

from searchrisk._core.game.board cimport MAX_TERRITORIES
from searchrisk._core.game.goals cimport is_playing
from searchrisk._core.game.rules cimport continue_draft, setup_armies_left
from searchrisk._core.game.state cimport Turn, next_held, set_armies


cdef void go_on_placing(State* state, int player) noexcept nogil:
    """Shares out the rest of the starting armies in proportion to those placed so far."""
    cdef int64_t left = setup_armies_left(state, player), placed = placed_armies(state, player)
    cdef int index = next_held(state, player, -1), here, share
    while left > 0:
        here = state.territories[index].armies - 1
        share = (left * here + placed // 2) // placed
        set_armies(state, index, 1 + here + share)
        left, placed = left - share, placed - here
        index = next_held(state, player, index)


cdef void chances_after_setup(
    Evaluator evaluator, Observer* observer, State* state, int engine, double* chances
) noexcept nogil:
    """As Evaluator.win_chances, if each player goes on as they began."""
    cdef Turn turn = state.turn
    cdef int[<int>MAX_TERRITORIES] armies
    cdef int index, player
    for index in range(state.board.territories):
        armies[index] = state.territories[index].armies
    for player in range(state.board.players):
        if is_playing(state, player):
            go_on_placing(state, player)
    continue_draft(state, 0)
    evaluator.win_chances(observer, state, engine, chances)
    for index in range(state.board.territories):
        if state.territories[index].armies != armies[index]:
            set_armies(state, index, armies[index])
    state.turn = turn
