from searchrisk._core.features cimport Features, Observer
from searchrisk._core.reach cimport Reach
from searchrisk._core.seating cimport Table
from searchrisk._core.state cimport State

cdef void describe_kills(
    Features* features, const Table* table, const Reach* reach, const State* state
) noexcept nogil
cdef void describe_raids(
    Features* features, const Table* table, const Observer* observer, const State* state
) noexcept nogil
