# How far each player's stacks could march.

from libc.stdint cimport int16_t

from searchrisk._core.base.vectors cimport Lanes
from searchrisk._core.eval.features.borders cimport Borders
from searchrisk._core.game.board cimport MAX_TERRITORIES, Board
from searchrisk._core.game.state cimport State


cdef enum:
    USUAL_ENTRIES = 6  # few territories have more


cdef struct Marches:
    Lanes main_stack  # the spare armies of the largest stack that can attack
    Lanes second_stack
    float floor  # of all that follows; 0 until they are first worked out
    Lanes beside[MAX_TERRITORIES]  # the spare armies of the best stack that need not march
    # What is left of the best placed stack on getting next to each territory. Below 0, it is how
    # many new armies that takes.
    Lanes arrival[MAX_TERRITORIES]
    Lanes beyond[MAX_TERRITORIES + 1]  # and on getting into it; the last place is out of reach
    # Board.entries, filled up with that last place: a loop of fixed length is faster.
    int16_t entries[MAX_TERRITORIES][USUAL_ENTRIES]


cdef void start_marches(Marches* marches, const Board* board) noexcept nogil
cdef void update_marches(Marches* marches, Borders* borders, const State* state) noexcept nogil
