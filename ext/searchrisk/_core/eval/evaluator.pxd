from searchrisk._core.eval.features.inputs cimport Features
from searchrisk._core.eval.features.measures cimport Observer
from searchrisk._core.game.state cimport State


cdef class Evaluator:
    cdef float sharpness  # multiplies the scores behind a reported chance
    cdef bint favours_engine  # it was trained to count on the engine outplaying its opponents

    cdef void score(self, const Features* features, float* scores) noexcept nogil
    cdef void row_chances(
        self, const Features* features, float sharpness, float* chances
    ) noexcept nogil
    cdef void win_chances(
        self, Observer* observer, State* state, int engine, double* chances
    ) noexcept nogil
