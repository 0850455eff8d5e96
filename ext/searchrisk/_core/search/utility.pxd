# What the default search wants: to win, with two small aims mixed in.
#
# Holding more keeps play sensible in won and lost games. Wearing the others down ends a stalemate,
# in which nobody gains by attacking.

from searchrisk._core.base.elementary cimport pow
from searchrisk._core.base.rng cimport Rng, random_fraction
from searchrisk._core.game.board cimport MAX_PLAYERS, MAX_TERRITORIES
from searchrisk._core.game.goals cimport side_armies, side_territories
from searchrisk._core.game.state cimport OVER, State, holds, next_held
from searchrisk._core.search.params cimport SearchParams


cdef struct Utility:
    double progress_weight
    double impatience  # among four equals, the first attack pays at about 3.5
    double rivals_at_root[MAX_PLAYERS]  # by seat, the armies of the other sides
    float whim  # in log odds, the most that they add up to, so that none leads to a blunder
    float whims[MAX_TERRITORIES]  # for taking each territory


cdef inline double rival_armies(const State* state, int player) noexcept nogil:
    """Never 0."""
    cdef double armies = 1 - side_armies(state, player)
    cdef int seat
    for seat in range(state.board.players):
        armies += state.army_count[seat]
    return armies


cdef inline void set_utility(
    Utility* utility, const SearchParams* params, const State* root
) noexcept nogil:
    cdef int seat
    utility.progress_weight, utility.whim = params.progress, 0
    utility.impatience = min(
        (root.turn.round - params.patient_rounds) * params.impatience_a_round, 12
    )
    for seat in range(root.board.players):
        utility.rivals_at_root[seat] = rival_armies(root, seat)


cdef inline void set_whims(
    Utility* utility, const State* state, float size, Rng* rng
) noexcept nogil:
    """For an imagined mover. Which of two near equal turns a real one takes cannot be known."""
    cdef int index
    utility.whim = size
    for index in range(state.board.territories):
        utility.whims[index] = size * (2 * random_fraction(rng) - 1)
        if holds(state, state.turn.mover, index):
            utility.whims[index] = 0


cdef inline double with_whims(
    const Utility* utility, const State* state, int hero, double chance
) noexcept nogil:
    cdef int index = next_held(state, hero, -1)
    cdef float liking = 0
    while index >= 0:
        liking += utility.whims[index]
        index = next_held(state, hero, index)
    return chance + chance * (1 - chance) * max(min(liking, utility.whim), -utility.whim)


cdef inline double utility_of(
    const Utility* utility, const State* state, int hero, double chance
) noexcept nogil:
    cdef double rivals, gain, progress, armies
    if state.turn.phase == OVER:
        return chance
    if utility.whim > 0:
        chance = with_whims(utility, state, hero, chance)
    rivals = rival_armies(state, hero)
    if utility.impatience > 0:
        gain = pow(utility.rivals_at_root[hero] / rivals, utility.impatience)
        chance = chance * gain / (chance * gain + 1 - chance)
    armies = side_armies(state, hero)
    progress = 0.5 * (
        armies / (armies + rivals) + <double>side_territories(state, hero) / state.board.playable
    )
    return chance + utility.progress_weight * (progress - chance)
