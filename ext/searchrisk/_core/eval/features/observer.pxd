from searchrisk._core.eval.features.borders cimport Borders
from searchrisk._core.eval.features.inputs cimport Features
from searchrisk._core.eval.features.marches cimport Marches
from searchrisk._core.eval.features.objectives cimport Objectives
from searchrisk._core.game.state cimport State


# Follows one state through do_move and undo_move. Begin with start_observer.
cdef struct Observer:
    Borders borders
    Objectives objectives
    Marches marches


cdef void start_observer(Observer* observer, State* state) noexcept nogil
cdef void observe(Observer* observer, State* state, int engine, Features* features) noexcept nogil
