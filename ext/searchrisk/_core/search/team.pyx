"""The threads of one search: a tree each, with one table and one budget between them."""

from libc.stdlib cimport free

from searchrisk._core.eval.evaluator cimport Evaluator
from searchrisk._core.search.budget cimport now
from searchrisk._core.search.deepening cimport deepen
from searchrisk._core.search.params cimport read_params
from searchrisk._core.search.transpositions cimport begin_generation

import threading


cdef struct Deepening:
    const Request* request
    int depth


cdef void deepen_tree(Tree tree, void* context) noexcept nogil:
    cdef int depth = deepen(tree, (<Deepening*>context).request)
    if tree.watches_signals:
        (<Deepening*>context).depth = depth


cdef class Team:
    def __dealloc__(self):
        free(self.table.memory)

    def configure(self, kind, int threads, Evaluator evaluator, params, prunes, transposes):
        cdef Tree tree
        if type(self.leader) is not kind or threads != self.threads:
            self.leader, self.helpers = kind(), [kind() for _ in range(threads - 1)]
        self.threads, self.leader.watches_signals = threads, True
        for tree in [self.leader, *self.helpers]:
            tree.evaluator, tree.table, tree.budget = evaluator, &self.table, &self.budget
            tree.params, tree.prunes, tree.transposes = read_params(params), prunes, transposes

    cdef bint begin(self, const State* root, double expected_nodes) noexcept nogil:
        """False if memory runs out. Nothing is searched until `allow` is called."""
        cdef bint begun = self.leader.begin(root)
        begun = begun and begin_generation(&self.table, expected_nodes)
        self.budget = Budget(0, 0, 0, now() + 0.02, True, False, not begun)
        return begun

    cdef void allow(self, double deadline, int64_t node_limit) noexcept nogil:
        """Starts a stage of the search. The nodes count from `begin`."""
        self.budget.deadline, self.budget.node_limit = deadline, node_limit
        self.budget.spent = self.budget.interrupted or self.budget.out_of_memory

    cdef int64_t count_nodes(self) noexcept nogil:
        return self.budget.nodes + self.leader.nodes - self.leader.counted_nodes

    def _help(self, Tree tree):
        with nogil:
            self.job(tree, self.context)
            tree.must_stop()  # hands in the last nodes

    cdef void work(self, Job job, void* context) noexcept nogil:
        """Every thread does the job from the leader's position, until the leader has done it."""
        self.leader.shared = self.threads > 1
        if not self.leader.shared:
            job(self.leader, context)
            return
        self.job, self.context = job, context
        with gil:
            threads = []
            try:
                for helper in self.helpers:
                    if (<Tree>helper).begin(self.leader.state):
                        (<Tree>helper).candidates.restraint = self.leader.candidates.restraint
                        (<Tree>helper).shared = True
                        thread = threading.Thread(target=self._help, args=(helper,), daemon=True)
                        thread.start()
                        threads.append(thread)
            except RuntimeError:
                pass  # the system has no more threads to give; those that started will do
            except BaseException as error:
                self.leader.interruption, self.budget.interrupted = error, True
            with nogil:
                job(self.leader, context)
            self.budget.spent = True
            while threads:
                try:
                    threads[len(threads) - 1].join()
                    threads.pop()
                except BaseException as error:
                    self.leader.interruption, self.budget.interrupted = error, True
        self.leader.shared = False

    cdef int search(self, const Request* request) noexcept nogil:
        cdef Deepening deepening = Deepening(request, 0)
        self.work(deepen_tree, &deepening)
        return deepening.depth
