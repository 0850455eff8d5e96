# Seeded random numbers (SplitMix64): one word of state, and any seed is a good one.

from libc.stdint cimport uint32_t, uint64_t

ctypedef uint64_t Rng


cdef inline uint64_t scramble(uint64_t bits) noexcept nogil:
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL
    return bits ^ (bits >> 31)


cdef inline uint64_t random_bits(Rng* rng) noexcept nogil:
    rng[0] += 0x9E3779B97F4A7C15ULL
    return scramble(rng[0])


cdef inline double golden_fraction(int step) noexcept nogil:
    """From 0 to 1, in steps of the golden ratio: any run of them is spread evenly."""
    return (<unsigned>step * 40503u & 0xFFFF) * (1.0 / 65536)


cdef inline int random_below(Rng* rng, int bound) noexcept nogil:
    return <int>(((random_bits(rng) >> 32) * <uint32_t>bound) >> 32)


cdef inline double random_fraction(Rng* rng) noexcept nogil:
    return (random_bits(rng) >> 11) * (1.0 / 9007199254740992.0)
