# Fills a view's hidden territories. Callers outside game/ use fog.pxd.

from libc.stdint cimport int64_t

from searchrisk._core.base.rng cimport Rng
from searchrisk._core.game.board cimport MAX_PLAYERS
from searchrisk._core.game.state cimport State

cdef enum:
    UNSHOWN = -1


# What is known of each player over the whole board.
cdef struct Totals:
    unsigned living  # a bit for each who holds a territory; the viewer's side is seen anyway
    int territories[MAX_PLAYERS]
    int64_t armies[MAX_PLAYERS]


# Reads no hidden territory. With `rng` NULL, it makes the usual guess. If no board fits, it changes
# nothing, and returns why as a template for str.format, with the seat of {player} in `culprit`.
cdef const char* fill_hidden(
    State* state, const Totals* known, Rng* rng, int* culprit
) noexcept nogil
