"""Expectiminimax with alpha-beta through chance nodes (Star1) and a transposition table.

A value is one player's chance of winning, so it lies between 0 and 1. The exact setting searches
every move and ending, a decision to each unit of depth, with all other players against that one.
The default setting filters moves, merges endings, charges less depth for good moves and likely
outcomes, and stops where the turn ends; replies.pyx takes it on from there.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport pow
from libc.stdlib cimport free
from libc.string cimport memset

from searchrisk._core.board cimport MAX_PLAYERS, MISSIONS
from searchrisk._core.budget cimport add_atomically, now
from searchrisk._core.candidates cimport (
    UNIT,
    depth_cost,
    list_every_move,
    remember,
    sort_by_value,
)
from searchrisk._core.features cimport start_observer
from searchrisk._core.goals cimport leader
from searchrisk._core.logarithm cimport log_odds
from searchrisk._core.opening cimport chances_after_setup, is_half_placed_duel
from searchrisk._core.outcomes cimport Doubt, Outcome, find_outcomes, note_outcome
from searchrisk._core.plans cimport NO_AIM, planned_move
from searchrisk._core.proposals cimport propose
from searchrisk._core.rules cimport (
    ATTACK,
    END_ATTACK,
    END_TURN,
    Undo,
    attack_chance,
    do_move,
    income,
    same_move,
    undo_move,
)
from searchrisk._core.state cimport ATTACKING, FORTIFYING, OVER, clone_state, state_key
from searchrisk._core.transpositions cimport BUSY_SLOTS, NO_MOVE, probe, store

cdef enum:
    NODES_BETWEEN_CHECKS = 32
    MOST_RIVALS = 256

cdef double SIGNAL_INTERVAL = 0.02
# The share of a value that is for holding more: at the start, and added by the round limit.
cdef double EARLY_PROGRESS = 0.005, LATE_PROGRESS = 0.3
# Among four equals, the first attack pays at an impatience of about 3.5; for a leader, sooner.
cdef double PATIENT_ROUNDS = 90, IMPATIENCE_A_ROUND = 0.06


cdef inline double rival_armies(const State* state, int player) noexcept nogil:
    """Never 0."""
    cdef double armies = 1 - state.army_count[player]
    cdef int seat
    for seat in range(state.board.players):
        armies += state.army_count[seat]
    return armies


cdef inline double recalled(const Entry* entry, double beta) noexcept nogil:
    return entry.lower if entry.lower >= beta else entry.upper


cdef inline bint changes_nothing(const State* state, Move move, int depth) noexcept nogil:
    """The evaluator already sees a position as if the turn ended there."""
    if move.kind == END_ATTACK:
        return depth == 0 and state.turn.phase == ATTACKING
    return (
        move.kind == END_TURN
        and state.board.rules.goal != MISSIONS
        and state.turn.round < state.board.rules.round_limit
    )


cdef class Tree:
    """One thread's search. The owner sets `evaluator`, `table`, `budget` and the switches."""

    def __dealloc__(self):
        free(self.state)
        free(self.outcomes.items)
        free(self.outcomes.endings)
        free(self.candidates.items)

    cdef bint begin(self, const State* root, int engine_seat) noexcept nogil:
        """False if memory runs out."""
        cdef int seat
        free(self.state)
        self.state = clone_state(root)
        if self.state == NULL:
            return False
        start_observer(&self.observer, self.state)
        memset(self.candidates.memory, 0, sizeof(self.candidates.memory))
        memset(self.killers, 0, sizeof(self.killers))
        self.candidates.count = self.outcomes.count = self.ply = 0
        self.candidates.plans.count, self.plan = 0, NULL
        self.candidates.overflowed, self.outcomes.doubt.variance = False, 0
        self.nodes = self.counted_nodes = self.evaluations = self.cutoffs = 0
        self.engine_seat = engine_seat
        cdef double lateness = <double>root.turn.round / root.board.rules.round_limit
        self.progress_weight = EARLY_PROGRESS + LATE_PROGRESS * min(lateness * lateness, 1)
        self.impatience = min((root.turn.round - PATIENT_ROUNDS) * IMPATIENCE_A_ROUND, 12)
        for seat in range(root.board.players):
            self.rivals_at_root[seat] = rival_armies(root, seat)
        self.take_side(root.turn.mover)
        return True

    cdef void take_side(self, int hero) noexcept nogil:
        self.hero = hero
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

    cdef uint64_t node_key(self, int depth) noexcept nogil:
        """An exact search must not use a deeper result, so there each depth has its own key."""
        return state_key(self.state) + (
            (self.hero + MAX_PLAYERS * depth * self.exact) * 0xD1B54A32D192ED03ULL
        ) + (self.plan.key if self.plan != NULL else 0)

    cdef double utility(self, const double* chances) noexcept nogil:
        """The hero's chance, with two small aims mixed in.

        Holding more keeps play sensible in won and lost games. Wearing the others down ends a
        stalemate, in which nobody gains by attacking but an unfinished game is a loss for all.
        """
        cdef const State* state = self.state
        cdef double value = chances[self.hero], rivals, gain, progress
        if self.exact or state.turn.phase == OVER:
            return value
        rivals = rival_armies(state, self.hero)
        if self.impatience > 0:
            gain = pow(self.rivals_at_root[self.hero] / rivals, self.impatience)
            value = value * gain / (value * gain + 1 - value)
        progress = 0.5 * (
            state.army_count[self.hero] / (state.army_count[self.hero] + rivals)
            + <double>state.territory_count[self.hero] / state.board.playable
        )
        return value + self.progress_weight * (progress - value)

    cdef double chance_of(self, int seat) noexcept nogil:
        cdef double[<int>MAX_PLAYERS] chances
        self.evaluator.win_chances(&self.observer, self.state, self.engine_seat, chances)
        return chances[seat]

    cdef double estimate(self, uint64_t key, Entry* entry) noexcept nogil:
        cdef double[<int>MAX_PLAYERS] chances
        # In a reply, each player counts on outplaying the others. Minimax needs one judge for all.
        cdef bint is_minimax = self.exact or self.state.board.players == 2
        cdef int seat = self.engine_seat if is_minimax else self.hero
        if entry.estimate < 0:
            self.evaluations += 1
            if is_half_placed_duel(self.state) and not self.exact:
                chances_after_setup(self.evaluator, &self.observer, self.state, seat, chances)
            else:
                self.evaluator.win_chances(&self.observer, self.state, seat, chances)
            entry.estimate = self.utility(chances)
            if self.transposes:
                store(self.table, key, entry)
        return entry.estimate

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
        if entry.depth != depth or not self.exact:
            entry.lower, entry.upper = 0, 1
        if bound != AT_MOST:
            entry.lower = value
        if bound != AT_LEAST:
            entry.upper = value
        entry.depth = depth
        store(self.table, key, entry)

    cdef int list_outcomes(self, Move move, int depth) noexcept nogil:
        """Puts them just past outcomes.count, and returns how many; 0 if memory runs out."""
        cdef int count = find_outcomes(&self.outcomes, self.state, move, depth, self.exact)
        if count == 0:
            self.budget.spent = self.budget.out_of_memory = True
        elif count > NODES_BETWEEN_CHECKS:
            self.must_stop()  # so large a battle takes as long as many nodes
        return count

    cdef double search_move(
        self, uint64_t key, Move move, int depth, double alpha, double beta
    ) noexcept nogil:
        """A chance node: the mean over the move's outcomes, each searched to `depth`.

        As with `search`, a result outside (alpha, beta) may be only a bound.
        """
        cdef Entry entry
        cdef Undo undo
        cdef Outcome outcome
        cdef Doubt doubt = self.outcomes.doubt
        cdef int64_t cutoffs = self.cutoffs
        cdef int first = self.outcomes.count
        cdef double known = 0, unknown = 1, least, most, value
        cdef int count, index, bound = EXACT_VALUE
        cdef uint64_t own_key = move_key(key, move)

        if move.kind == ATTACK or (move.kind == END_ATTACK and not self.exact):
            probe(self.table, own_key, &entry)
            if self.recall(&entry, depth, alpha, beta):
                return recalled(&entry, beta)
        if not self.exact and changes_nothing(self.state, move, depth):
            probe(self.table, key, &entry)
            return self.estimate(key, &entry)

        count = self.list_outcomes(move, depth)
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
                bound = AT_MOST if value <= least else AT_LEAST
                known += unknown if value <= least else 0
                self.cutoffs += unknown > 0
                break
        self.ply -= 1
        self.outcomes.count, self.outcomes.doubt = first, doubt
        known = min(known, 1)
        if move.kind == ATTACK or (move.kind == END_ATTACK and not self.exact):
            # With no cutoff anywhere below, even a value outside the window is exact.
            self.record(
                own_key, &entry, depth, known, bound if self.cutoffs != cutoffs else EXACT_VALUE
            )
        return known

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

    cdef void order_moves(self, uint64_t key, int first, int depth) noexcept nogil:
        """Gives each candidate a first value, and sorts them by it."""
        cdef Candidate* candidate
        cdef Entry shallower = Entry(0, 1, -1, Move(0, 0, 0, 0), -1, NO_MOVE)
        cdef Move move
        cdef double value
        cdef int index
        if self.exact:
            probe(self.table, self.node_key(depth - 1), &shallower)
        for index in range(first, self.candidates.count):
            move = self.candidates.items[index].move
            if not self.exact:
                value = self.search_candidate(
                    key, &self.candidates.items[index], 0, NO_ALPHA, NO_BETA
                )
                if self.budget.spent:
                    self.candidates.count = max(index, first + 1)
                    break
            elif shallower.plan != NO_MOVE and same_move(move, shallower.move):
                value = 3
            elif same_move(move, self.killers[depth]):
                value = 2
            elif move.kind == ATTACK:
                value = attack_chance(self.state, move)
            else:
                value = 0.5 - 0.1 / (1 + move.armies)
            candidate = &self.candidates.items[index]
            candidate.value = self.with_armies(value, candidate.bonus)
        sort_by_value(self.candidates.items + first, self.candidates.count - first)

    cdef int search_moves(
        self, uint64_t key, int first, int depth, double alpha, double beta, bint is_root
    ) noexcept nogil:
        """Searches the ordered candidates. Returns the best one's index, or -1 if out of time."""
        cdef bint maximising = self.state.turn.mover == self.hero
        cdef double top = self.candidates.items[first].value, value, best_value = 0
        cdef int best = -1, rank, purposeful_rank, index, child_depth, sweep
        cdef const Candidate* candidate
        for sweep in range(1 + self.shared):
            purposeful_rank = 0
            for index in range(first, self.candidates.count):
                candidate = &self.candidates.items[index]
                rank = purposeful_rank if candidate.purposeful else index - first
                purposeful_rank += candidate.purposeful
                if candidate.searched:
                    continue
                child_depth = depth - 1
                if not self.exact:
                    child_depth = depth - depth_cost(candidate, rank, top, is_root)
                if is_root:
                    alpha = self.rival_value(first, index)
                if (self.exact or child_depth > 0) and not self.deepen_candidate(
                    key, index, child_depth, alpha, beta, sweep == 0
                ):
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

    cdef bint deepen_candidate(
        self, uint64_t key, int index, int depth, double alpha, double beta, bint may_wait
    ) noexcept nogil:
        """False if out of time, or if another thread is at it and it `may_wait` until last."""
        cdef Candidate candidate = self.candidates.items[index]
        cdef uint64_t claim = move_key(key, candidate.move) + candidate.purposeful
        cdef uint64_t* busy = &self.table.busy[claim % BUSY_SLOTS]
        cdef bint is_worth_sharing = self.shared and depth >= (2 if self.exact else UNIT // 2)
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

    cdef double rival_value(self, int first, int index) noexcept nogil:
        """The best so far of the root moves that differ from this one only in their armies.

        Only the best of those is reported, so the others need no exact value.
        """
        cdef Move move = self.candidates.items[index].move
        cdef const Candidate* other
        cdef double best = NO_ALPHA
        cdef int place
        if self.exact and self.prunes:
            for place in range(first, min(index, first + MOST_RIVALS)):
                other = &self.candidates.items[place]
                if other.searched and same_option(other.move, move):
                    best = max(best, other.value)
        return best

    cdef bint next_planned(self, Move* move) noexcept nogil:
        """Takes the plan's next move. When it has none, the plan is over."""
        if self.plan != NULL and self.ply < LONGEST_LINE and planned_move(
            self.plan, self.plan_step, self.state, move
        ):
            self.plan_step += 1
        else:
            self.plan = NULL
        return self.plan != NULL

    cdef double search(self, int depth, double alpha, double beta) noexcept nogil:
        """A decision node. A result outside (alpha, beta) may be only a bound."""
        cdef const Plan* plan = self.plan
        cdef int plan_step = self.plan_step
        cdef int64_t cutoffs = self.cutoffs
        cdef Entry entry
        cdef Move move
        cdef uint64_t key
        cdef double value
        cdef int bound = EXACT_VALUE

        self.nodes += 1
        if self.nodes - self.counted_nodes >= NODES_BETWEEN_CHECKS and self.must_stop():
            return 0
        if self.state.turn.phase == OVER:
            return leader(self.state) == self.hero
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
                bound = AT_MOST if value <= alpha else AT_LEAST if value >= beta else EXACT_VALUE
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
        cdef double value = 0
        if self.exact:
            list_every_move(&self.candidates, self.state)
        else:
            propose(&self.candidates, self.state, depth, False)
        if self.candidates.overflowed:
            self.budget.spent = self.budget.out_of_memory = True
            return 0
        if self.candidates.count == first + 1 and not self.exact:
            value = self.search_move(key, self.candidates.items[first].move, depth, alpha, beta)
        else:
            self.order_moves(key, first, depth)
            best = max(self.search_moves(key, first, depth, alpha, beta, False), first)
            value = self.candidates.items[best].value
            if self.exact:
                self.killers[depth] = self.candidates.items[best].move
            elif depth > 0:
                entry.estimate = self.learn_from(key, first, value)
        chosen = &self.candidates.items[best]
        entry.move, entry.plan = chosen.move, NO_AIM if chosen.plan == NULL else chosen.plan.recipe
        self.candidates.count, self.candidates.plans.count = first, first_plan
        return value

    cdef bint is_leaf(self, int depth) noexcept nogil:
        """The default search never stops with armies in hand or a territory left empty."""
        if self.exact:
            return depth == 0
        return (
            self.state.turn.mover != self.hero
            or self.ply >= LONGEST_LINE
            or (depth == 0 and self.state.turn.phase in (ATTACKING, FORTIFYING))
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
