# Logarithms for inner loops, where a call to libm would cost as much as the rest.

from libc.stdint cimport int32_t


cdef union FloatBits:
    float number
    int32_t bits


cdef inline float quick_log(float value) noexcept nogil:
    """Within 0.001 of log(value), and continuous."""
    cdef FloatBits split
    split.number = value
    cdef float exponent = (split.bits >> 23) - 127
    split.bits = (split.bits & 0x7FFFFF) | 0x3F800000
    cdef float x = split.number - 1
    return <float>0.693147 * exponent + x * (
        <float>0.986200 + x * (<float>-0.404100 + x * <float>0.111047)
    )


cdef inline float log_odds(double chance) noexcept nogil:
    return quick_log(<float>((chance + 1e-12) / (1 - chance + 1e-12)))
