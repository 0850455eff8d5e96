# fmaxf and fminf are one instruction on aarch64, but library calls on x86-64.
# Both forms give `b` if `a` is NaN.

cdef extern from *:
    """
    #ifdef __aarch64__
    #define greater_float __builtin_fmaxf
    #define lesser_float __builtin_fminf
    #else
    static inline float greater_float(float a, float b) { return a > b ? a : b; }
    static inline float lesser_float(float a, float b) { return a < b ? a : b; }
    #endif
    """
    float greater "greater_float"(float a, float b) noexcept nogil
    float lesser "lesser_float"(float a, float b) noexcept nogil
