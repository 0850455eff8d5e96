from searchrisk._core.eval.features.borders cimport Borders
from searchrisk._core.eval.features.inputs cimport Features
from searchrisk._core.eval.features.marches cimport Marches
from searchrisk._core.eval.features.objectives cimport Objectives
from searchrisk._core.eval.features.turn_order cimport TurnOrder
from searchrisk._core.game.state cimport State

cdef void describe_kills(
    Features* features, const TurnOrder* order, const Marches* marches, const State* state
) noexcept nogil
cdef void describe_raids(
    Features* features, const TurnOrder* order, const Borders* borders, const Marches* marches,
    const Objectives* objectives, const State* state,
) noexcept nogil
