"""The threads of one search, and the limits that they share."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY

import threading

cdef double SIGNAL_INTERVAL = 0.02


cdef int out_of_memory() except -1 with gil:
    raise MemoryError


cdef class Worker:
    """One thread's part. Each kind of search is a subclass."""

    cdef bint must_stop(self) noexcept nogil:
        cdef Budget* budget = self.budget
        cdef double time = now()
        cdef int64_t fresh = self.nodes - self.counted_nodes
        cdef int64_t nodes = add_atomically(&budget.nodes, fresh) + fresh
        self.counted_nodes = self.nodes
        if time >= self.next_signal_check:
            self.next_signal_check = time + SIGNAL_INTERVAL
            self.hear_signals()
        if nodes >= budget.node_limit or time >= budget.deadline or budget.interrupted:
            budget.spent = True
        return budget.spent

    cdef void hear_signals(self) noexcept with gil:
        try:
            PyErr_CheckSignals()
        except BaseException as error:
            self.interruption, self.budget.interrupted = error, True


cdef class Team:
    def __cinit__(self, list workers not None):
        cdef Worker worker
        self.workers, self.leader, self.threads = workers, workers[0], len(workers)
        for worker in workers:
            worker.budget, worker.next_signal_check = &self.budget, INFINITY

    cdef void begin(self) noexcept nogil:
        """Nothing is searched until `allow` is called."""
        self.budget = Budget(0, 0, 0, True, False)
        self.leader.counted_nodes = self.leader.nodes
        self.leader.next_signal_check = now() + SIGNAL_INTERVAL

    cdef void allow(self, double deadline, int64_t node_limit) noexcept nogil:
        """Starts a stage of the search. The nodes count from `begin`."""
        self.budget.deadline, self.budget.node_limit = deadline, node_limit
        self.budget.spent = self.budget.interrupted

    cdef int64_t count_nodes(self) noexcept nogil:
        return self.budget.nodes + self.leader.nodes - self.leader.counted_nodes

    cdef int work(self, Job job, void* context, bint ends_with_leader) except -1 nogil:
        """Every thread does the job."""
        if self.threads == 1:
            return job(self.leader, context)
        self.job, self.context = job, context
        return self.work_together(ends_with_leader)

    def _do_job(self, Worker worker):
        try:
            with nogil:
                self.job(worker, self.context)
                worker.must_stop()  # hands in the last nodes
        except BaseException as error:
            self.leader.interruption, self.budget.interrupted = error, True

    cdef int work_together(self, bint ends_with_leader) except -1 with gil:
        threads = []
        try:
            for worker in self.workers[1:]:
                thread = threading.Thread(target=self._do_job, args=(worker,), daemon=True)
                thread.start()
                threads.append(thread)
        except RuntimeError:
            pass  # the system has no more threads to give; those that started will do
        except BaseException as error:
            self.leader.interruption, self.budget.interrupted = error, True
        self._do_job(self.leader)
        self.budget.spent |= ends_with_leader
        while threads:
            try:
                threads[len(threads) - 1].join()
                threads.pop()
            except BaseException as error:
                self.leader.interruption, self.budget.interrupted = error, True
        return 0

    cdef raise_interruption(self):
        interruption, self.leader.interruption = self.leader.interruption, None
        if interruption is not None:
            raise interruption
