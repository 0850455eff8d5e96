from searchrisk._core.features cimport Features, Observer
from searchrisk._core.state cimport State


cdef class Evaluator:
    cdef float sharpness  # multiplies the scores behind a reported chance

    cdef void score(self, const Features* features, float* scores) noexcept nogil
    cdef void chances_from(
        self, const Features* features, float sharpness, double* chances
    ) noexcept nogil
    cdef void win_chances(
        self, Observer* observer, State* state, int engine, double* chances
    ) noexcept nogil
