"""Whether this processor can run what setup.py compiles with its AVX2 flags."""

# __builtin_cpu_supports would be shorter, but in Zig's runtime it is a stub that always says no.
cdef extern from *:
    """
    #ifdef __x86_64__
    #include <cpuid.h>
    static int runs_avx2(void) {
        const unsigned older = bit_POPCNT | bit_AVX | bit_OSXSAVE;
        const unsigned newer = bit_AVX2 | bit_BMI | bit_BMI2;
        const unsigned sse_and_avx_registers = 6;
        unsigned a, b, c, d;
        if (!__get_cpuid(1, &a, &b, &c, &d) || (c & older) != older) return 0;
        if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || (b & newer) != newer) return 0;
        __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));  /* what the system saves */
        return (a & sse_and_avx_registers) == sse_and_avx_registers;
    }
    #else
    #define runs_avx2() 0
    #endif
    """
    bint runs_avx2()

HAS_AVX2 = runs_avx2()
