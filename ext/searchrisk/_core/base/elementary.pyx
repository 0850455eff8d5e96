"""Exponentials, logarithms and the normal curve's tail, the same to the last bit on any system."""

from libc.math cimport INFINITY, M_LN2, M_PI, M_SQRT1_2, NAN, floor, frexp, ldexp

# log(2) in two parts. The first is short, so that its product with an exponent is exact.
cdef double LN2_HEAD = 0.693145751953125
cdef double LN2_TAIL = 1.4286068203094173e-06


cdef double exp(double power) noexcept nogil:
    if not -746 < power < 710:
        return 0 if power < 0 else power * INFINITY
    cdef double twos = floor(power * (1 / M_LN2) + 0.5)
    cdef double x = (power - twos * LN2_HEAD) - twos * LN2_TAIL, total = 1
    cdef int term
    for term in range(13, 0, -1):
        total = 1 + total * (x * (1.0 / term))
    return ldexp(total, <int>twos)


cdef double split_log(double value, int* twos) noexcept nogil:
    """The logarithm of what is left of `value` once the nearest power of 2 is taken out."""
    twos[0] = 0
    if not 0 < value < INFINITY:
        return -INFINITY if value == 0 else NAN if value < 0 else value
    cdef double rest = frexp(value, twos), total = 0
    if rest < M_SQRT1_2:
        rest, twos[0] = 2 * rest, twos[0] - 1
    cdef double ratio = (rest - 1) / (rest + 1)
    cdef int term
    for term in range(21, 0, -2):
        total = 2.0 / term + total * (ratio * ratio)
    return ratio * total


cdef double log(double value) noexcept nogil:
    cdef int twos
    cdef double rest = split_log(value, &twos)
    return twos * M_LN2 + rest


cdef double log2(double value) noexcept nogil:
    cdef int twos
    cdef double rest = split_log(value, &twos)
    return twos + rest / M_LN2


cdef double pow(double base, double power) noexcept nogil:
    """`base` is not negative."""
    return 1 if power == 0 else base if power == 1 else exp(power * log(base))


cdef double erfc(double x) noexcept nogil:
    """By its series near 0, and by its continued fraction in the tails."""
    if x < 0:
        return 2 - erfc(-x)
    cdef double height = exp(-x * x) / sqrt(M_PI), total = 1
    cdef int term
    if x < 2:
        for term in range(40, 0, -1):
            total = 1 + total * (x * x / (term + 0.5))
        return 1 - 2 * x * height * total
    for term in range(60, 0, -1):
        total = x + 0.5 * term / total
    return height / total


def tabulate(double x, double power=1):
    """Each function's value at `x`, for the tests."""
    return {
        "exp": exp(x),
        "expf": expf(x),
        "log": log(x),
        "log2": log2(x),
        "pow": pow(x, power),
        "erfc": erfc(x),
    }
