"""What the two searches share: the chance node with Star1, the table, the limits and the threads.

A value is one player's chance of winning, so it lies between 0 and 1. exact.pyx and turn.pyx each
add their own decision node.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdlib cimport free

from searchrisk._core.game.board cimport set_bit
from searchrisk._core.eval.features.observer cimport start_observer
from searchrisk._core.game.rules cimport Move, Undo, do_move, income, undo_move
from searchrisk._core.game.sides cimport team_size
from searchrisk._core.game.state cimport State, clone_state, copy_state
from searchrisk._core.routes.plans cimport planned_move
from searchrisk._core.search.budget cimport add_atomically, now
from searchrisk._core.search.candidates cimport Candidate
from searchrisk._core.search.outcomes cimport Doubt, Outcome, note_outcome
from searchrisk._core.search.transpositions cimport BUSY_SLOTS, store

cdef enum:
    NODES_BETWEEN_CHECKS = 32

cdef double SIGNAL_INTERVAL = 0.02


cdef class Tree:
    """One thread's search. The owner sets `evaluator`, `params`, `table`, `budget` and switches."""

    def __dealloc__(self):
        free(self.state)
        free(self.outcomes.items)
        free(self.outcomes.endings)
        free(self.candidates.items)

    cdef bint begin(self, const State* root) noexcept nogil:
        """False if memory runs out."""
        free(self.state)
        self.state = clone_state(root)
        if self.state == NULL:
            return False
        start_observer(&self.observer, self.state)
        self.candidates.params = self.outcomes.params = &self.params
        self.candidates.count = self.outcomes.count = self.ply = 0
        self.candidates.plans.count, self.plan = 0, NULL
        self.candidates.overflowed, self.outcomes.doubt.variance = False, 0
        self.candidates.restraint = 0
        self.candidates.is_imagined = self.candidates.is_brief = False
        self.nodes = self.counted_nodes = self.evaluations = self.cutoffs = 0
        self.take_side(root.turn.mover)
        return True

    cdef void return_to(self, const State* state) noexcept nogil:
        """Jumps to another position of the same game."""
        cdef int index
        copy_state(self.state, state)
        for index in range(state.board.territories):
            set_bit(self.state.touched, index)

    cdef void take_side(self, int hero) noexcept nogil:
        self.hero, self.sharers = hero, team_size(self.state.board, hero)
        self.army_worth = <float>2 / (self.state.army_count[hero] + 3 * income(self.state, hero))

    cdef bint must_stop(self) noexcept nogil:
        cdef Budget* budget = self.budget
        cdef double time = now()
        cdef int64_t nodes = add_atomically(&budget.nodes, self.nodes - self.counted_nodes)
        self.counted_nodes = self.nodes
        if self.watches_signals and time >= budget.next_signal_check:
            budget.next_signal_check = time + SIGNAL_INTERVAL
            with gil:
                try:
                    PyErr_CheckSignals()
                except BaseException as error:
                    self.interruption = error
                    budget.interrupted = True
        if nodes >= budget.node_limit or time >= budget.deadline or budget.interrupted:
            budget.spent = True
        return budget.spent

    cdef bint count_node(self) noexcept nogil:
        """False once the budget is spent."""
        self.nodes += 1
        return self.nodes - self.counted_nodes < NODES_BETWEEN_CHECKS or not self.must_stop()

    cdef double with_armies(self, double value, float armies) noexcept nogil:
        """The value, had the hero a few more armies."""
        return value + value * (1 - value) * max(min(armies * self.army_worth, 0.25), -0.25)

    cdef bint recall(self, const Entry* entry, int depth, double alpha, double beta) noexcept nogil:
        """Whether the entry answers this search. If so, `recalled` gives the answer."""
        if entry.depth < depth:
            return False
        if entry.lower == entry.upper:
            return True
        if entry.lower >= beta or entry.upper <= alpha:
            self.cutoffs += 1
            return True
        return False

    cdef void record(
        self, uint64_t key, Entry* entry, int depth, double value, int bound
    ) noexcept nogil:
        if self.budget.spent or not self.transposes:
            return
        if entry.depth != depth:
            entry.lower, entry.upper = 0, 1
        if bound != AT_MOST:
            entry.lower = value
        if bound != AT_LEAST:
            entry.upper = value
        entry.depth = depth
        store(self.table, key, entry)

    cdef double estimate(self, uint64_t key, Entry* entry) noexcept nogil:
        if entry.estimate < 0:
            self.evaluations += 1
            entry.estimate = self.judge()
            if self.transposes:
                store(self.table, key, entry)
        return entry.estimate

    cdef int list_outcomes(self, Move move, int depth) noexcept nogil:
        """Puts them just past outcomes.count, and returns how many; 0 if memory runs out."""
        cdef int count = self.find_outcomes(move, depth)
        if count == 0:
            self.budget.spent = self.budget.out_of_memory = True
        elif count > NODES_BETWEEN_CHECKS:
            self.must_stop()  # so large a battle takes as long as many nodes
        return count

    cdef double average(
        self, Move move, int depth, double alpha, double beta, int* bound
    ) noexcept nogil:
        """A chance node: the mean over the move's outcomes, each searched to `depth`.

        A result outside (alpha, beta) may be only a `bound`.
        """
        cdef Undo undo
        cdef Outcome outcome
        cdef Doubt doubt = self.outcomes.doubt
        cdef int64_t cutoffs = self.cutoffs
        cdef int first = self.outcomes.count, count = self.list_outcomes(move, depth), index
        cdef double known = 0, unknown = 1, least, most, value
        bound[0] = EXACT_VALUE
        self.outcomes.count += count
        self.ply += 1
        for index in range(first, first + count):
            outcome = self.outcomes.items[index]
            unknown = max(unknown - outcome.chance, 0) if index + 1 < first + count else 0
            # Star1: below `least` this outcome fails the node even if all the rest are wins,
            # and above `most` it carries the node even if they are all losses.
            least = (alpha - known - unknown) / outcome.chance
            most = (beta - known) / outcome.chance
            do_move(self.state, move, &outcome.luck, &undo)
            note_outcome(&self.outcomes, move, &outcome)
            value = self.search(max(depth - outcome.cost, 0), least, most)
            undo_move(self.state, &undo)
            known += outcome.chance * self.with_armies(value, outcome.surplus)
            if value <= least or value >= most or self.budget.spent:
                bound[0] = AT_MOST if value <= least else AT_LEAST
                known += unknown if value <= least else 0
                self.cutoffs += unknown > 0
                break
        self.ply -= 1
        self.outcomes.count, self.outcomes.doubt = first, doubt
        if self.cutoffs == cutoffs:
            bound[0] = EXACT_VALUE  # even outside the window, as nothing below was left out
        return min(max(known, 0), 1)

    cdef bint search_unless_busy(
        self, uint64_t key, int index, int depth, double alpha, double beta, bint may_wait
    ) noexcept nogil:
        """False if out of time, or if another thread is at it and it `may_wait` until last."""
        cdef Candidate candidate = self.candidates.items[index]
        cdef uint64_t claim = move_key(key, candidate.move) + candidate.purposeful
        cdef uint64_t* busy = &self.table.busy[claim % BUSY_SLOTS]
        cdef bint is_worth_sharing = self.shared and depth >= max(2, self.unit // 2)
        if is_worth_sharing:
            if may_wait and busy[0] == claim:
                return False
            busy[0] = claim
        cdef double value = self.search_candidate(key, &candidate, depth, alpha, beta)
        if is_worth_sharing and busy[0] == claim:
            busy[0] = 0
        if not self.budget.spent:
            self.candidates.items[index].value = self.with_armies(value, candidate.bonus)
        return not self.budget.spent

    cdef bint next_planned(self, Move* move) noexcept nogil:
        """Takes the plan's next move. When it has none, the plan is over."""
        if self.plan != NULL and self.ply < LONGEST_LINE and planned_move(
            self.plan, self.plan_step, self.state, move
        ):
            self.plan_step += 1
        else:
            self.plan = NULL
        return self.plan != NULL

    cdef uint64_t node_key(self, int depth) noexcept nogil:
        return 0

    cdef double judge(self) noexcept nogil:
        """The value of the present position, with no search."""
        return 0

    cdef int find_outcomes(self, Move move, int depth) noexcept nogil:
        return 0

    cdef double search(self, int depth, double alpha, double beta) noexcept nogil:
        """A decision node. A result outside (alpha, beta) may be only a bound."""
        return 0

    cdef double search_candidate(
        self, uint64_t key, const Candidate* candidate, int depth, double alpha, double beta
    ) noexcept nogil:
        return 0

    cdef void list_root_moves(self, int depth) noexcept nogil:
        pass

    cdef void order_moves(self, uint64_t key, int first, int depth) noexcept nogil:
        """Gives each candidate from `first` on a first value, and sorts them by it."""

    cdef int search_moves(
        self, uint64_t key, int first, int depth, double alpha, double beta, bint is_root
    ) noexcept nogil:
        """Searches the ordered candidates. Returns the best one's index, or -1 if out of time."""
        return -1

    cdef void note_iteration(self, uint64_t key, int first, int best, int depth) noexcept nogil:
        pass

    cdef bint trusts_part(self, int first) noexcept nogil:
        """Whether an iteration that was cut short still counts."""
        return False

    cdef bint is_settled(self, double value, int idle) noexcept nogil:
        """Whether to stop at this value, after `idle` iterations that met no new position."""
        return False
