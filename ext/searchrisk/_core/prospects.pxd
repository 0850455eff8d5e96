# What each player stands to gain and lose: continents, kills and the goal.

from searchrisk._core.board cimport MAX_CONTINENTS, MAX_PLAYERS
from searchrisk._core.reach cimport Reach
from searchrisk._core.state cimport State
from searchrisk._core.survey cimport Survey


cdef struct Claims:  # on one continent, by player
    float by_land[MAX_PLAYERS]  # its bonus, discounted for the territories still to take
    float by_force[MAX_PLAYERS]  # its bonus, discounted for the armies still to beat
    float shortfall[MAX_PLAYERS]  # armies lacking to take all of it
    float per_spread[MAX_PLAYERS]  # how fast the chance of that grows with each army; 0 if held
    float quality  # its bonus for each gate to guard
    int holder  # or NOBODY
    float hold_chance  # against the usual push on every gate
    int thinnest_wall  # the fewest armies to beat on a way in from outside
    int weakest_gate  # or -1 if no opponent borders it


cdef struct Prospects:
    Claims claims[MAX_CONTINENTS]


cdef struct GoalDistance:
    float progress  # from 0 to 1
    float cost  # armies that reaching the goal would use up
    float shortfall  # how many of them are not there yet; negative with some to spare


cdef void update_claims(Prospects* prospects, Survey* survey, const State* state) noexcept nogil
cdef GoalDistance goal_distance(
    const Prospects* prospects, const Survey* survey, const Reach* reach, const State* state,
    int player,
) noexcept nogil


cdef inline float conquest_cost(const State* state, float armies, float territories) noexcept nogil:
    """Roughly the armies lost, or left behind, in taking territories that hold `armies`."""
    if state.board.rules.defense_dice == 2:
        return <float>0.85 * armies + <float>0.65 * territories
    return <float>1.7 * armies - <float>0.2 * territories


cdef inline float kill_cost(const State* state, int victim) noexcept nogil:
    return conquest_cost(state, state.army_count[victim], state.territory_count[victim])
