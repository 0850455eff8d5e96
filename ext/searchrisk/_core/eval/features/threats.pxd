from searchrisk._core.eval.features.inputs cimport Features
from searchrisk._core.eval.features.measures cimport Observer
from searchrisk._core.eval.features.turn_order cimport TurnOrder
from searchrisk._core.game.state cimport State

cdef void describe_kills(
    Features* features, const TurnOrder* order, const Observer* observer, const State* state
) noexcept nogil
