"""Mamdani and Sugeno inference."""

from libc.math cimport fabsf
from libc.stdlib cimport calloc, free

from searchrisk._core.base.bounds cimport greater, lesser
from searchrisk._core.base.elementary cimport pow

from searchrisk._core.game.board import within

cdef enum:
    FULL = 16384  # a membership of 1 in Controller.curves

cdef float SHEER = 1e30


cdef inline float membership(const Shape* shape, float x) noexcept nogil:
    if shape.is_bell:
        return 1 / (1 + pow(fabsf((x - shape.left) / shape.right), shape.rise))
    cdef float drop = greater((shape.left - x) * shape.rise, (x - shape.right) * shape.fall)
    return lesser(greater(1 - drop, 0), 1)


cdef inline float truth(
    const Clause* clause, const Clause* end, bint product, const float* inputs
) noexcept nogil:
    """How far a rule's condition holds: the best of its runs of ANDs."""
    cdef float best = clause == end, run, degree
    cdef const Clause* run_end
    while clause < end:
        run, run_end = 1, clause + clause.skip
        while clause < run_end and run > 0:
            degree = membership(&clause.shape, inputs[clause.input])
            if clause.negated:
                degree = 1 - degree
            run = run * degree if product else lesser(run, degree)
            clause += 1
        best, clause = greater(best, run), run_end
    return best


cdef inline float weighted_mean(
    const Controller* controller, const float* support, const float* inputs
) noexcept nogil:
    cdef const Slope* slope = controller.slopes
    cdef float total = 0, weights = 0, value
    cdef int term
    for term in range(controller.term_count):
        value = controller.terms[term].constant
        for _ in range(controller.terms[term].slopes):
            value += slope.factor * inputs[slope.input]
            slope += 1
        total += support[term] * value
        weights += support[term]
    return total / weights if weights > 0 else 0


cdef inline float centroid(const int16_t* curve) noexcept nogil:
    cdef int area = 0, moment = 0, i
    for i in range(<int>SAMPLES):
        area += curve[i]
        moment += curve[i] * <int16_t>i
    return moment / <float>area if area else 0


cdef inline float bisector(const int16_t* curve) noexcept nogil:
    cdef int area = 0, passed = 0, i
    for i in range(<int>SAMPLES):
        area += curve[i]
    for i in range(<int>SAMPLES):
        if curve[i] and 2 * (passed + curve[i]) >= area:
            return i - 0.5 + (0.5 * area - passed) / curve[i]
        passed += curve[i]
    return 0


cdef inline float mean_of_maximum(const int16_t* curve) noexcept nogil:
    cdef int16_t top = 1
    cdef int count = 0, total = 0, i
    for i in range(<int>SAMPLES):
        top = max(top, curve[i])
    for i in range(<int>SAMPLES):
        count += curve[i] == top
        total += i * (curve[i] == top)
    return total / <float>count if count else 0


cdef float defuzzify(const Controller* controller, const float* support) noexcept nogil:
    """Cuts each conclusion off at its support, and reduces their outline to a number."""
    cdef int16_t[<int>SAMPLES] outline
    cdef const int16_t* curve
    cdef int16_t cut
    cdef int term, i
    for i in range(<int>SAMPLES):
        outline[i] = 0
    for term in range(controller.term_count):
        cut = <int16_t>(lesser(support[term], 1) * <int>FULL)
        curve = controller.curves + term * <int>SAMPLES
        if cut:
            for i in range(<int>SAMPLES):
                outline[i] = max(outline[i], min(curve[i], cut))
    if controller.method == CENTROID:
        return centroid(outline) / (SAMPLES - 1)
    if controller.method == BISECTOR:
        return bisector(outline) / (SAMPLES - 1)
    return mean_of_maximum(outline) / (SAMPLES - 1)


cdef float infer(const Controller* controller, const float* inputs) noexcept nogil:
    """The decision's value; 0 if no rule applies."""
    cdef float[<int>MAX_TERMS] support
    cdef const Clause* clause = controller.clauses
    cdef bint adding = controller.method == SUGENO
    cdef float strength
    cdef Rule rule
    cdef int index
    for index in range(controller.term_count):
        support[index] = 0
    for index in range(controller.rule_count):
        rule = controller.rules[index]
        strength = rule.weight * truth(clause, clause + rule.clauses, controller.product, inputs)
        clause += rule.clauses
        if adding:
            support[rule.term] += strength
        else:
            support[rule.term] = greater(support[rule.term], strength)
    return weighted_mean(controller, support, inputs) if adding else defuzzify(controller, support)


cdef void* allocate(size_t count, size_t size) except NULL:
    cdef void* memory = calloc(count + 1, size)
    if memory == NULL:
        raise MemoryError
    return memory


cdef inline float slope_over(float width) noexcept:
    return 1 / width if width > 1 / SHEER else SHEER


cdef Shape read_shape(shape) except *:
    kind, points = shape
    cdef float a = points[0], b = points[1]
    if kind == "rising":
        return Shape(b, SHEER, slope_over(b - a), 1, False)
    if kind == "falling":
        return Shape(-SHEER, a, 1, slope_over(b - a), False)
    cdef float c = points[2]
    if kind == "bell":
        return Shape(a, greater(b, 1 / SHEER), 2 * c, 0, True)
    if kind == "triangle":
        return Shape(b, b, slope_over(b - a), slope_over(c - b), False)
    return Shape(b, c, slope_over(b - a), slope_over(points[3] - c), False)


cdef class Inference:
    """The compiled rules of one decision.

    A rule is (runs, term, weight), a run is a list of (input, shape, negated), and a shape is
    (kind, points). A term is a shape, or for Sugeno (constant, [(input, factor)]).
    """

    def __cinit__(self, int inputs, Method method, bint product, list rules, list terms):
        self.inputs = inputs
        self.controller.method = method
        self.controller.product = product
        self.controller.term_count = within("terms", len(terms), 0, MAX_TERMS)
        self.read_rules(rules)
        if method == SUGENO:
            self.read_formulas(terms)
        else:
            self.read_curves(terms)

    def __dealloc__(self):
        free(self.controller.rules)
        free(self.controller.clauses)
        free(self.controller.terms)
        free(self.controller.slopes)
        free(self.controller.curves)

    cdef read_rules(self, rules):
        cdef Controller* controller = &self.controller
        cdef int count = sum([len(run) for rule in rules for run in rule[0]])
        cdef int input, term, skip
        controller.rules = <Rule*>allocate(len(rules), sizeof(Rule))
        controller.clauses = <Clause*>allocate(count, sizeof(Clause))
        cdef Clause* clause = controller.clauses
        cdef Clause* first
        for runs, term, weight in rules:
            first = clause
            for run in runs:
                skip = len(run)
                for input, shape, negated in run:
                    if not 0 <= input < self.inputs:
                        raise ValueError("no such input")
                    clause[0] = Clause(read_shape(shape), input, negated, skip)
                    clause, skip = clause + 1, skip - 1
            if not 0 <= term < controller.term_count:
                raise ValueError("no such term")
            controller.rules[controller.rule_count] = Rule(clause - first, term, weight)
            controller.rule_count += 1

    cdef read_formulas(self, formulas):
        cdef int count = sum([len(formula[1]) for formula in formulas])
        self.controller.terms = <Term*>allocate(len(formulas), sizeof(Term))
        self.controller.slopes = <Slope*>allocate(count, sizeof(Slope))
        cdef Slope* slope = self.controller.slopes
        for term, (constant, slopes) in enumerate(formulas):
            self.controller.terms[term] = Term(constant, len(slopes))
            for input, factor in slopes:
                slope[0] = Slope(within("input", input, 0, self.inputs - 1), factor)
                slope += 1

    cdef read_curves(self, shapes):
        cdef int16_t* curve = <int16_t*>allocate(len(shapes) * SAMPLES, sizeof(int16_t))
        cdef Shape shape
        cdef int i
        self.controller.curves = curve
        for described in shapes:
            shape = read_shape(described)
            for i in range(<int>SAMPLES):
                curve[i] = <int16_t>(membership(&shape, i / <float>(SAMPLES - 1)) * <int>FULL)
            curve += <int>SAMPLES

    def __call__(self, const float[::1] inputs not None):
        within("inputs", inputs.shape[0], max(self.inputs, 1), self.inputs)
        return infer(&self.controller, &inputs[0])
