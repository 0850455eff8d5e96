cimport cython
from cpython.time cimport perf_counter
from libc.stdint cimport int64_t


# The limits of one stage of a search, shared by its threads.
cdef struct Budget:
    double deadline  # in seconds of now()
    int64_t node_limit
    int64_t nodes
    bint spent
    bint interrupted  # by Ctrl-C, an error, or another thread


cdef extern from *:
    int64_t add_atomically "__sync_fetch_and_add"(int64_t*, int64_t) noexcept nogil


cdef class Worker:
    cdef Budget* budget
    cdef int64_t nodes  # that it has made
    cdef int64_t counted_nodes  # those that the budget knows of
    cdef double next_signal_check  # infinite for all but the caller's own thread
    cdef object interruption  # what a signal handler, or a job, raised

    cdef bint must_stop(self) noexcept nogil
    cdef void hear_signals(self) noexcept with gil


ctypedef int (*Job)(Worker worker, void* context) except -1 nogil


@cython.final
cdef class Team:
    cdef Worker leader  # runs on the caller's thread
    cdef list workers  # the leader, and then one for each further thread
    cdef int threads
    cdef Budget budget
    cdef Job job
    cdef void* context

    cdef void begin(self) noexcept nogil
    cdef void allow(self, double deadline, int64_t node_limit) noexcept nogil
    cdef int64_t count_nodes(self) noexcept nogil
    cdef int work(self, Job job, void* context, bint ends_with_leader) except -1 nogil
    cdef int work_together(self, bint ends_with_leader) except -1 with gil
    cdef raise_interruption(self)


cdef int out_of_memory() except -1 with gil


cdef inline double now() noexcept nogil:
    return perf_counter()


cdef inline bint count_node(Worker worker, int between_checks) noexcept nogil:
    """False once the budget is spent."""
    worker.nodes += 1
    return worker.nodes - worker.counted_nodes < between_checks or not worker.must_stop()
