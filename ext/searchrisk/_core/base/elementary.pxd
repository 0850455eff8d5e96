# Functions that each system's libm rounds in its own way. These use only arithmetic that IEEE 754
# fixes to the last bit, so a seeded game is the same everywhere. libm's sqrt and fabs are as safe.

from libc.math cimport sqrt

from searchrisk._core.base.logarithm cimport FloatBits

cdef double exp(double power) noexcept nogil
cdef double log(double value) noexcept nogil
cdef double log2(double value) noexcept nogil
cdef double pow(double base, double power) noexcept nogil
cdef double erfc(double x) noexcept nogil


cdef inline double hypot(double a, double b) noexcept nogil:
    return sqrt(a * a + b * b)


cdef inline float expf(float power) noexcept nogil:
    """For inner loops: within 4 parts in 10^7, and level beyond a power of 87 either way."""
    cdef float held = min(max(power, <float>-87), <float>87)
    cdef FloatBits scale
    cdef int biased = <int>(held * <float>1.442695 + <float>127.5)
    cdef float twos = biased - 127
    cdef float x = (held - twos * <float>0.693359375) + twos * <float>2.12194440e-4
    cdef float square = x * x
    scale.bits = biased << 23
    return scale.number * (1 + (x + square * (
        (<float>0.5 + x * <float>0.16666667)
        + square * (<float>0.041666667 + x * <float>0.0083333333 + square * <float>0.0013888889)
    )))
