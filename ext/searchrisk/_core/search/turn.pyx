"""The default search, of one player's turn.

It filters moves, plays plans through, merges a battle's endings, and charges less depth for good
moves and likely outcomes.
"""

from libc.stdint cimport int64_t

from searchrisk._core.base.logarithm cimport log_odds
from searchrisk._core.eval.opening cimport settled_chances
from searchrisk._core.game.board cimport MAX_PLAYERS, MISSIONS
from searchrisk._core.game.goals cimport has_won
from searchrisk._core.game.rules cimport ATTACK, END_ATTACK, END_TURN, TRADE, Move
from searchrisk._core.game.state cimport ATTACKING, FORTIFYING, OVER, State, state_key
from searchrisk._core.routes.plans cimport NO_AIM, Plan
from searchrisk._core.search.candidates cimport (
    UNIT,
    Candidate,
    depth_cost,
    forget_moves,
    owes_conquest,
    remember,
    sort_by_value,
)
from searchrisk._core.search.outcomes cimport merged_outcomes
from searchrisk._core.search.proposals cimport propose
from searchrisk._core.search.transpositions cimport NO_MOVE, Entry, probe
from searchrisk._core.search.tree cimport (
    EXACT_VALUE,
    LONGEST_LINE,
    NO_ALPHA,
    NO_BETA,
    bound_of,
    move_key,
    recalled,
)
from searchrisk._core.search.utility cimport set_utility, utility_of

cdef enum:
    MOST_IDLE = 4  # iterations that meet no new position, before it is taken to be complete


cdef inline bint changes_nothing(const State* state, Move move, int depth) noexcept nogil:
    """The evaluator already sees a position as if the turn ended there."""
    if move.kind == END_ATTACK:
        return depth == 0 and state.turn.phase == ATTACKING
    return (
        move.kind == END_TURN
        and state.board.rules.goal != MISSIONS
        and state.turn.round < state.board.rules.round_limit
    )


cdef class TurnSearch(Tree):
    cdef bint begin(self, const State* root) noexcept nogil:
        forget_moves(&self.candidates)
        set_utility(&self.utility, &self.params, root)
        self.unit, self.step = UNIT, self.params.step
        return Tree.begin(self, root)

    cdef uint64_t node_key(self, int depth) noexcept nogil:
        cdef uint64_t side = self.hero + MAX_PLAYERS * self.candidates.restraint
        return state_key(self.state) + side * 0xD1B54A32D192ED03ULL + (
            self.plan.key if self.plan != NULL else 0
        )

    cdef double judge(self) noexcept nogil:
        cdef double[<int>MAX_PLAYERS] chances
        settled_chances(self.evaluator, &self.observer, self.state, self.hero, chances)
        cdef double chance = min(chances[self.hero] * self.sharers, 1)
        return utility_of(&self.utility, self.state, self.hero, chance)

    cdef int find_outcomes(self, Move move, int depth) noexcept nogil:
        return merged_outcomes(&self.outcomes, self.state, move, depth)

    cdef double search(self, int depth, double alpha, double beta) noexcept nogil:
        cdef const Plan* plan = self.plan
        cdef int plan_step = self.plan_step
        cdef int64_t cutoffs = self.cutoffs
        cdef Entry entry
        cdef Move move
        cdef uint64_t key
        cdef double value
        cdef int bound = EXACT_VALUE

        if not self.count_node():
            return 0
        if self.state.turn.phase == OVER:
            return has_won(self.state, self.hero)
        if self.next_planned(&move):
            key = self.node_key(depth) if move.kind == ATTACK else 0
            value = self.search_move(key, move, depth, alpha, beta)
            self.plan_step = plan_step
            return value

        key = self.node_key(depth)
        probe(self.table, key, &entry)
        if self.recall(&entry, depth, alpha, beta):
            value = recalled(&entry, beta)
        elif self.is_leaf(depth):
            value = self.estimate(key, &entry)
        else:
            value = self.decide(key, &entry, depth, alpha, beta)
            if self.cutoffs != cutoffs:
                bound = bound_of(value, alpha, beta)
            entry.lower, entry.upper = 0, 1  # the move filter has learned since they were found
            self.record(key, &entry, depth, value, bound)
        self.plan, self.plan_step = plan, plan_step
        return value

    cdef double decide(
        self, uint64_t key, Entry* entry, int depth, double alpha, double beta
    ) noexcept nogil:
        """Searches a node's moves, and notes the best one in its entry."""
        cdef int first = self.candidates.count, first_plan = self.candidates.plans.count
        cdef int best = first
        cdef const Candidate* chosen
        cdef Entry latest
        cdef double value = 0
        propose(&self.candidates, self.state, depth, False)
        if self.candidates.overflowed:
            self.budget.spent = self.budget.out_of_memory = True
            return 0
        if self.candidates.count == first + 1:
            value = self.search_move(key, self.candidates.items[first].move, depth, alpha, beta)
            probe(self.table, key, &latest)
            entry.estimate = latest.estimate
        else:
            self.order_moves(key, first, depth)
            best = max(self.search_moves(key, first, depth, alpha, beta, False), first)
            value = self.candidates.items[best].value
            if depth > 0:
                entry.estimate = self.learn_from(key, first, value)
        chosen = &self.candidates.items[best]
        if value > alpha or entry.plan == NO_MOVE:  # below alpha, the values are mere bounds
            entry.move = chosen.move
            entry.plan = NO_AIM if chosen.plan == NULL else chosen.plan.recipe
        self.candidates.count, self.candidates.plans.count = first, first_plan
        return value

    cdef void order_moves(self, uint64_t key, int first, int depth) noexcept nogil:
        cdef Candidate* candidate
        cdef double value
        cdef int index, ahead
        for index in range(first, self.candidates.count):
            candidate = &self.candidates.items[index]
            # A trade is worth nothing until the plans that it pays for are tried, as they are here.
            ahead = depth > 0 and candidate.move.kind == TRADE
            value = self.search_candidate(key, candidate, ahead, NO_ALPHA, NO_BETA)
            if self.budget.spent:
                self.candidates.count = max(index, first + 1)
                break
            candidate = &self.candidates.items[index]
            candidate.value = self.with_armies(value, candidate.bonus)
        sort_by_value(self.candidates.items + first, self.candidates.count - first)

    cdef int search_moves(
        self, uint64_t key, int first, int depth, double alpha, double beta, bint is_root
    ) noexcept nogil:
        cdef double top = self.candidates.items[first].value, value, best_value = 0
        cdef int best = -1, rank, purposeful_rank, index, left, sweep
        cdef const Candidate* candidate
        for sweep in range(1 + self.shared):
            purposeful_rank = 0
            for index in range(first, self.candidates.count):
                candidate = &self.candidates.items[index]
                rank = purposeful_rank if candidate.purposeful else index - first
                purposeful_rank += candidate.purposeful
                if candidate.searched:
                    continue
                left = depth - depth_cost(&self.params, candidate, rank, top, is_root)
                if left > 0 and not self.search_unless_busy(
                    key, index, left, alpha, beta, sweep == 0
                ):
                    if self.budget.spent:
                        return best
                    continue
                self.candidates.items[index].searched = True
                value = self.candidates.items[index].value
                if best >= 0 and value <= best_value:
                    continue
                best, best_value = index, value
                if is_root:
                    continue
                if value == 1:
                    return best
                alpha = max(alpha, value)
                if alpha >= beta:
                    self.cutoffs += index + 1 < self.candidates.count or self.shared
                    return best
        return best

    cdef double search_candidate(
        self, uint64_t key, const Candidate* candidate, int depth, double alpha, double beta
    ) noexcept nogil:
        if candidate.plan == NULL:
            return self.search_move(key, candidate.move, depth, alpha, beta)
        self.plan, self.plan_step = candidate.plan, 1
        cdef double value = self.search_move(
            key + self.plan.key, candidate.move, depth, alpha, beta
        )
        self.plan = NULL
        return value

    cdef double search_move(
        self, uint64_t key, Move move, int depth, double alpha, double beta
    ) noexcept nogil:
        cdef bint has_entry = move.kind == ATTACK or move.kind == END_ATTACK
        cdef Entry entry
        cdef int bound
        if has_entry:
            probe(self.table, move_key(key, move), &entry)
            if self.recall(&entry, depth, alpha, beta):
                return recalled(&entry, beta)
        if changes_nothing(self.state, move, depth):
            probe(self.table, key, &entry)
            return self.estimate(key, &entry)
        cdef double value = self.average(move, depth, alpha, beta, &bound)
        if has_entry:
            entry.lower, entry.upper = 0, 1
            self.record(move_key(key, move), &entry, depth, value, bound)
        return value

    cdef bint is_leaf(self, int depth) noexcept nogil:
        """It never stops with armies in hand, a territory left empty or a conquest owed."""
        return (
            self.state.turn.mover != self.hero
            or self.ply >= LONGEST_LINE
            or depth == 0 and (
                self.state.turn.phase == FORTIFYING
                or self.state.turn.phase == ATTACKING
                and not owes_conquest(&self.candidates, self.state)
            )
        )

    cdef double learn_from(self, uint64_t key, int first, double best) noexcept nogil:
        """Notes each move's gain for the move filter. Returns the node's estimate, if known."""
        cdef const Candidate* candidate
        cdef Entry entry
        cdef int index
        probe(self.table, key, &entry)
        cdef float baseline = log_odds(entry.estimate if entry.estimate >= 0 else best)
        for index in range(first, self.candidates.count):
            candidate = &self.candidates.items[index]
            if candidate.signature:
                remember(
                    &self.candidates, candidate.signature, log_odds(candidate.value) - baseline
                )
        return entry.estimate

    cdef void list_root_moves(self, int depth) noexcept nogil:
        propose(&self.candidates, self.state, depth, True)

    cdef void note_iteration(self, uint64_t key, int first, int best, int depth) noexcept nogil:
        self.learn_from(key, first, self.candidates.items[best].value)

    cdef bint trusts_part(self, int first) noexcept nogil:
        return self.candidates.items[first].searched  # the move that looked best

    cdef bint is_settled(self, double value, int idle) noexcept nogil:
        return value > self.params.won or (idle >= MOST_IDLE and not self.shared)
