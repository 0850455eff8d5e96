# What the board gives away about a player's secret mission.

from searchrisk._core.base.elementary cimport expf
from searchrisk._core.game.board cimport continent_size
from searchrisk._core.game.goals cimport with_nearest
from searchrisk._core.game.state cimport HOLD_CONTINENTS, Mission, State, held_in


cdef inline float likelihood_of_progress(
    const State* state, int player, float progress
) noexcept nogil:
    """How much likelier a mission for continents is, if the player holds that share of them.

    It is 1 at the share that they hold of the whole board. The rate is fitted to engines' games.
    """
    return expf(4 * (progress - <float>state.territory_count[player] / state.board.playable))


cdef inline float likelihood_of(const State* state, int player, Mission mission) noexcept nogil:
    if mission.kind != HOLD_CONTINENTS:
        return 1
    mission = with_nearest(state, player, mission)
    cdef float held = held_in(state, mission.first, player) + held_in(state, mission.second, player)
    cdef int size = continent_size(state.board, mission.first)
    size += continent_size(state.board, mission.second)
    return likelihood_of_progress(state, player, held / max(size, 1))
