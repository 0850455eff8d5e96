# What it would cost each player to eliminate each other one.

from libc.stdint cimport int16_t, uint64_t

from searchrisk._core.base.vectors cimport Lanes
from searchrisk._core.eval.features.borders cimport Borders
from searchrisk._core.eval.features.marches cimport Marches
from searchrisk._core.game.board cimport MAX_PLAYERS, MAX_TERRITORIES, MAX_WORDS
from searchrisk._core.game.state cimport State


cdef struct Groups:  # a player's territories, each connected group after the other
    uint64_t held[MAX_WORDS]  # for which the lists were made
    int count
    int16_t ends[MAX_TERRITORIES]
    int16_t members[MAX_TERRITORIES + 1]


cdef struct KillPrices:
    Lanes now[MAX_PLAYERS]  # by victim: the new armies that each killer needs for an even chance
    Lanes later[MAX_PLAYERS]  # once the main stack is spent
    Groups groups[MAX_PLAYERS]


cdef void start_kill_prices(KillPrices* prices) noexcept nogil
cdef void update_kill_prices(
    KillPrices* prices, const Marches* marches, const Borders* borders, const State* state
) noexcept nogil
