# All that has been measured on the board, from which the features are worked out.

from searchrisk._core.eval.features.borders cimport Borders
from searchrisk._core.eval.features.kill_prices cimport KillPrices
from searchrisk._core.eval.features.marches cimport Marches
from searchrisk._core.eval.features.objectives cimport Objectives


# Follows one state through do_move and undo_move. Begin with start_observer.
cdef struct Observer:
    Borders borders
    Objectives objectives
    Marches marches
    KillPrices prices
