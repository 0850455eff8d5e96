# The limits of one search, shared by its threads.

from cpython.time cimport perf_counter
from libc.stdint cimport int64_t


cdef struct Budget:
    double deadline  # in seconds of now()
    int64_t node_limit
    int64_t nodes
    double next_signal_check
    bint spent
    bint interrupted  # by Ctrl-C, or by another thread
    bint out_of_memory


cdef extern from *:
    int64_t add_atomically "__sync_add_and_fetch"(int64_t*, int64_t) noexcept nogil


cdef inline double now() noexcept nogil:
    return perf_counter()
