from searchrisk._core.eval.features.inputs cimport Features
from searchrisk._core.eval.features.measures cimport Observer
from searchrisk._core.game.state cimport State


cdef void start_observer(Observer* observer, State* state) noexcept nogil
cdef void observe(Observer* observer, State* state, int engine, Features* features) noexcept nogil
