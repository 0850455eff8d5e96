"""What this processor can do."""

# The list is that of AVX2 in setup.py. The built-in also asks whether the system saves AVX state.
cdef extern from *:
    """
    #ifdef __x86_64__
    static int runs_avx2(void) {
        __builtin_cpu_init();
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt")
            && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    }
    #else
    #define runs_avx2() 0
    #endif
    """
    bint runs_avx2()

HAS_AVX2 = runs_avx2()
