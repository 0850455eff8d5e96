# Where each player's largest stack could march, and what that makes each kill cost.

from libc.stdint cimport int16_t, uint64_t

from searchrisk._core.base.vectors cimport Lanes
from searchrisk._core.eval.features.borders cimport Borders
from searchrisk._core.game.board cimport MAX_PLAYERS, MAX_TERRITORIES, MAX_WORDS, Board
from searchrisk._core.game.state cimport State


cdef enum:
    USUAL_ENTRIES = 6  # few territories have more


cdef struct Groups:  # a player's territories, each connected group after the other
    uint64_t held[MAX_WORDS]  # for which the lists were made
    int count
    int16_t ends[MAX_TERRITORIES]
    int16_t members[MAX_TERRITORIES]


cdef struct Marches:
    Lanes main_stack  # the spare armies of the largest stack that can attack
    Lanes roaming  # what is left of that stack on reaching each hostile territory, summed
    # By victim: the new armies that each killer needs for an even chance.
    Lanes kill_price[MAX_PLAYERS]
    Lanes later_kill_price[MAX_PLAYERS]  # once the main stack is spent
    Lanes arrival[MAX_TERRITORIES]  # what is left of the main stack on getting next to it
    Lanes beyond[MAX_TERRITORIES + 1]  # and on getting into it; 0 just past the last territory
    # Board.entries, filled up with that last place: a loop of fixed length is faster.
    int16_t entries[MAX_TERRITORIES][USUAL_ENTRIES]
    Groups groups[MAX_PLAYERS]


cdef void start_marches(Marches* marches, const Board* board) noexcept nogil
cdef void update_marches(Marches* marches, const Borders* borders, const State* state) noexcept nogil
