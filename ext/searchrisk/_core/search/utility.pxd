# What the default search wants: to win, with two small aims mixed in.
#
# Holding more keeps play sensible in won and lost games. Wearing the others down ends a stalemate,
# in which nobody gains by attacking.

from libc.math cimport pow

from searchrisk._core.game.board cimport MAX_PLAYERS
from searchrisk._core.game.state cimport OVER, State
from searchrisk._core.search.params cimport SearchParams


cdef struct Utility:
    double progress_weight
    double impatience  # among four equals, the first attack pays at about 3.5
    double rivals_at_root[MAX_PLAYERS]  # by seat, the armies of all the others


cdef inline double rival_armies(const State* state, int player) noexcept nogil:
    """Never 0."""
    cdef double armies = 1 - state.army_count[player]
    cdef int seat
    for seat in range(state.board.players):
        armies += state.army_count[seat]
    return armies


cdef inline void set_utility(
    Utility* utility, const SearchParams* params, const State* root
) noexcept nogil:
    cdef int seat
    utility.progress_weight = params.progress
    utility.impatience = min(
        (root.turn.round - params.patient_rounds) * params.impatience_a_round, 12
    )
    for seat in range(root.board.players):
        utility.rivals_at_root[seat] = rival_armies(root, seat)


cdef inline double utility_of(
    const Utility* utility, const State* state, int hero, double chance
) noexcept nogil:
    cdef double rivals, gain, progress
    if state.turn.phase == OVER:
        return chance
    rivals = rival_armies(state, hero)
    if utility.impatience > 0:
        gain = pow(utility.rivals_at_root[hero] / rivals, utility.impatience)
        chance = chance * gain / (chance * gain + 1 - chance)
    progress = 0.5 * (
        state.army_count[hero] / (state.army_count[hero] + rivals)
        + <double>state.territory_count[hero] / state.board.playable
    )
    return chance + utility.progress_weight * (progress - chance)
