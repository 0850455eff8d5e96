# Each player's claim on each continent.

from searchrisk._core.base.vectors cimport Lanes
from searchrisk._core.eval.features.borders cimport Borders
from searchrisk._core.game.board cimport MAX_CONTINENTS, MAX_PLAYERS
from searchrisk._core.game.state cimport State


cdef struct Claims:  # on one continent, by player
    float by_land[MAX_PLAYERS]  # its bonus, discounted for the territories still to take
    float by_force[MAX_PLAYERS]  # its bonus, discounted for the armies still to beat
    float shortfall[MAX_PLAYERS]  # armies lacking to take all of it
    Lanes cost  # of all that is not its own
    Lanes per_spread  # how fast the chance of that grows with each army; 0 if held
    float quality  # its bonus for each gate to guard
    int holder  # or NOBODY
    float hold_chance  # against the usual push on every gate
    int thinnest_wall  # the fewest armies to beat on a way in from outside
    int weakest_gate  # or -1 if no opponent borders it


cdef struct Objectives:
    Claims claims[MAX_CONTINENTS]


cdef void update_claims(Objectives* objectives, Borders* borders, const State* state) noexcept nogil
