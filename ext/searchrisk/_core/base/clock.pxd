# Python's performance counter: unlike its monotonic clock, it is fine-grained on Windows too.

from cpython.time cimport perf_counter_ns


cdef inline long long clock_tick() noexcept nogil:
    """Changes about 30 times a second."""
    return perf_counter_ns() >> 25
