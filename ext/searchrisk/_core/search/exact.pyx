"""Plain expectiminimax: every move and every ending, with all the other sides against the hero.

Alpha-beta prunes the decision nodes here, and Star1 the chance nodes, in Tree.average.
"""

from libc.stdint cimport int64_t
from libc.string cimport memset

from searchrisk._core.game.board cimport MAX_PLAYERS, NOBODY
from searchrisk._core.game.goals cimport has_won
from searchrisk._core.game.rules cimport ATTACK, Move, attack_chance, same_move
from searchrisk._core.game.sides cimport are_foes
from searchrisk._core.game.state cimport OVER, State, state_key
from searchrisk._core.routes.plans cimport NO_AIM
from searchrisk._core.search.candidates cimport Candidate, list_every_move, sort_by_value
from searchrisk._core.search.outcomes cimport exact_outcomes
from searchrisk._core.search.transpositions cimport NO_MOVE, Entry, probe
from searchrisk._core.search.tree cimport (
    EXACT_VALUE,
    NO_ALPHA,
    bound_of,
    move_key,
    recalled,
    same_option,
)

cdef enum:
    MOST_RIVALS = 256


cdef class ExactSearch(Tree):
    cdef bint begin(self, const State* root) noexcept nogil:
        memset(self.killers, 0, sizeof(self.killers))
        self.unit = self.step = 1
        return Tree.begin(self, root)

    cdef uint64_t node_key(self, int depth) noexcept nogil:
        """A deeper result would change the values, so each depth has its own key."""
        return state_key(self.state) + (self.hero + MAX_PLAYERS * depth) * 0xD1B54A32D192ED03ULL

    cdef double judge(self) noexcept nogil:
        cdef double[<int>MAX_PLAYERS] chances
        self.evaluator.win_chances(&self.observer, self.state, NOBODY, chances)
        return min(chances[self.hero] * self.sharers, 1)

    cdef int find_outcomes(self, Move move, int depth) noexcept nogil:
        return exact_outcomes(&self.outcomes, self.state, move)

    cdef double search(self, int depth, double alpha, double beta) noexcept nogil:
        cdef int64_t cutoffs = self.cutoffs
        cdef Entry entry
        if not self.count_node():
            return 0
        if self.state.turn.phase == OVER:
            return has_won(self.state, self.hero)
        cdef uint64_t key = self.node_key(depth)
        probe(self.table, key, &entry)
        if self.recall(&entry, depth, alpha, beta):
            return recalled(&entry, beta)
        if depth == 0:
            return self.estimate(key, &entry)
        cdef double value = self.decide(key, &entry, depth, alpha, beta)
        cdef int bound = EXACT_VALUE if self.cutoffs == cutoffs else bound_of(value, alpha, beta)
        self.record(key, &entry, depth, value, bound)
        return value

    cdef double decide(
        self, uint64_t key, Entry* entry, int depth, double alpha, double beta
    ) noexcept nogil:
        """Searches a node's moves, and notes the best one in its entry."""
        cdef int first = self.candidates.count
        list_every_move(&self.candidates, self.state)
        if self.candidates.overflowed:
            self.budget.spent = self.budget.out_of_memory = True
            return 0
        self.order_moves(key, first, depth)
        cdef int best = max(self.search_moves(key, first, depth, alpha, beta, False), first)
        entry.move = self.killers[depth] = self.candidates.items[best].move
        entry.plan, self.candidates.count = NO_AIM, first
        return self.candidates.items[best].value

    cdef void order_moves(self, uint64_t key, int first, int depth) noexcept nogil:
        cdef Candidate* candidate
        cdef Entry shallower
        cdef int index
        probe(self.table, self.node_key(depth - 1), &shallower)
        for index in range(first, self.candidates.count):
            candidate = &self.candidates.items[index]
            if shallower.plan != NO_MOVE and same_move(candidate.move, shallower.move):
                candidate.value = 3
            elif same_move(candidate.move, self.killers[depth]):
                candidate.value = 2
            elif candidate.move.kind == ATTACK:
                candidate.value = attack_chance(self.state, candidate.move)
            else:
                candidate.value = 0.5 - 0.1 / (1 + candidate.move.armies)
        sort_by_value(self.candidates.items + first, self.candidates.count - first)

    cdef int search_moves(
        self, uint64_t key, int first, int depth, double alpha, double beta, bint is_root
    ) noexcept nogil:
        cdef bint maximising = not are_foes(self.state.board, self.state.turn.mover, self.hero)
        cdef double value, best_value = 0
        cdef int best = -1, index, sweep
        for sweep in range(1 + self.shared):  # the second is for moves that a thread was busy with
            for index in range(first, self.candidates.count):
                if self.candidates.items[index].searched:
                    continue
                if is_root:
                    alpha = self.rival_value(first, index)
                if not self.search_unless_busy(key, index, depth - 1, alpha, beta, sweep == 0):
                    if self.budget.spent:
                        return best
                    continue
                self.candidates.items[index].searched = True
                value = self.candidates.items[index].value
                if best >= 0 and (value <= best_value if maximising else value >= best_value):
                    continue
                best, best_value = index, value
                if is_root or not self.prunes:
                    continue
                if value == maximising:  # nothing beats a certain result
                    return best
                if maximising:
                    alpha = max(alpha, value)
                else:
                    beta = min(beta, value)
                if alpha >= beta:
                    self.cutoffs += index + 1 < self.candidates.count or self.shared
                    return best
        return best

    cdef double search_candidate(
        self, uint64_t key, const Candidate* candidate, int depth, double alpha, double beta
    ) noexcept nogil:
        """Only a battle is worth an entry of its own."""
        cdef Move move = candidate.move
        cdef Entry entry
        cdef int bound
        if move.kind != ATTACK:
            return self.average(move, depth, alpha, beta, &bound)
        probe(self.table, move_key(key, move), &entry)
        if self.recall(&entry, depth, alpha, beta):
            return recalled(&entry, beta)
        cdef double value = self.average(move, depth, alpha, beta, &bound)
        self.record(move_key(key, move), &entry, depth, value, bound)
        return value

    cdef double rival_value(self, int first, int index) noexcept nogil:
        """The best so far of the root moves that differ from this one only in their armies.

        Only the best of those is reported, so the others need no exact value.
        """
        cdef Move move = self.candidates.items[index].move
        cdef const Candidate* other
        cdef double best = NO_ALPHA
        cdef int place
        if self.prunes:
            for place in range(first, min(index, first + MOST_RIVALS)):
                other = &self.candidates.items[place]
                if other.searched and same_option(other.move, move):
                    best = max(best, other.value)
        return best

    cdef void list_root_moves(self, int depth) noexcept nogil:
        list_every_move(&self.candidates, self.state)

    cdef void note_iteration(self, uint64_t key, int first, int best, int depth) noexcept nogil:
        cdef Entry entry
        probe(self.table, key, &entry)
        entry.move, entry.plan = self.candidates.items[best].move, NO_AIM
        self.record(key, &entry, depth, self.candidates.items[best].value, EXACT_VALUE)
