# Fuzzy inference: the rules of one decision turn an array of inputs into a number.

from libc.stdint cimport int16_t


cpdef enum Method:
    SUGENO, CENTROID, BISECTOR, MEAN_OF_MAXIMUM

cpdef enum:
    SAMPLES = 128  # points from 0 to 1 at which Mamdani inference looks at its output
    MAX_TERMS = 256  # different conclusions in one decision


# A trapezoid is 1 from `left` to `right` and drops at the two slopes. A bell is centred on `left`,
# falls to a half at a distance of `right`, and has the exponent `rise`.
cdef struct Shape:
    float left
    float right
    float rise
    float fall
    bint is_bell


cdef struct Clause:
    Shape shape
    int input
    bint negated
    int skip  # clauses from this one to the end of its run of ANDs


cdef struct Rule:
    int clauses
    int term
    float weight


cdef struct Slope:
    int input
    float factor


cdef struct Term:
    float constant
    int slopes  # for Sugeno, how many of Controller.slopes are this term's


cdef struct Controller:
    Method method
    bint product  # AND multiplies, instead of taking the least
    int rule_count
    int term_count
    Rule* rules
    Clause* clauses  # of all rules, end to end
    Term* terms
    Slope* slopes
    int16_t* curves  # for Mamdani, SAMPLES for each term; integers, so that the sums vectorise


cdef class Inference:
    cdef Controller controller
    cdef int inputs

    cdef read_rules(self, rules)
    cdef read_formulas(self, formulas)
    cdef read_curves(self, shapes)


cdef float infer(const Controller* controller, const float* inputs) noexcept nogil
