"""Plain expectiminimax: every move and every ending, with all the other sides against the hero.

Alpha-beta prunes the decision nodes, and Star1 the chance nodes. A value is a chance of winning, so
it lies between 0 and 1. A result outside the window (alpha, beta) may be only a bound.
"""

cimport cython
from libc.stdlib cimport free, realloc
from libc.string cimport memmove, memset

from searchrisk._core.battle.endings cimport battle_endings, most_endings
from searchrisk._core.eval.features.observer cimport start_observer
from searchrisk._core.exact.moves cimport Choice, list_every_move, push, sort_by_value
from searchrisk._core.exact.transpositions cimport BUSY_SLOTS, probe, store
from searchrisk._core.game.board cimport MAX_PLAYERS, NOBODY
from searchrisk._core.game.goals cimport has_won
from searchrisk._core.game.rules cimport (
    ATTACK,
    Luck,
    Undo,
    attack_chance,
    do_move,
    packed_move,
    same_move,
    same_option,
    undo_move,
)
from searchrisk._core.game.sides cimport are_foes, team_size
from searchrisk._core.game.state cimport OVER, Territory, clone_state, state_key
from searchrisk._core.search.outcomes cimport luck_of
from searchrisk._core.search.team cimport count_node, out_of_memory

cdef enum:
    NODES_BETWEEN_CHECKS = 32
    MOST_RIVALS = 256
    MOST_SORTED = 256  # of a battle's endings; the rest keep their order
    NO_ALPHA = -1  # a window wider than any value
    NO_BETA = 2

cdef enum Bound:
    EXACT_VALUE, AT_MOST, AT_LEAST


@cython.final
cdef class ExactSearch(Worker):
    """One thread's search. The owner sets `evaluator`, `table` and the switches."""

    def __dealloc__(self):
        free(self.state)
        free(self.endings)
        free(self.choices.items)

    cdef int begin(self, const State* root) except -1:
        free(self.state)
        self.state = clone_state(root)
        if self.state == NULL:
            raise MemoryError
        start_observer(&self.observer, self.state)
        memset(self.killers, 0, sizeof(self.killers))
        self.choices.count = self.choices.overflowed = self.ending_count = 0
        self.hero = root.turn.mover
        return 0

    cdef uint64_t node_key(self, int depth) noexcept nogil:
        """A deeper result would change the values, so each depth has its own key."""
        return state_key(self.state) + (self.hero + MAX_PLAYERS * depth) * 0xD1B54A32D192ED03ULL

    cdef int list_endings(self, Move move) except -1 nogil:
        """Puts them just past `ending_count`, the likeliest first, and returns how many."""
        cdef const Territory* target = &self.state.territories[move.target * (move.kind == ATTACK)]
        cdef int stack = self.state.territories[move.source].armies if move.kind == ATTACK else 0
        cdef int count = most_endings(stack, target.armies) if stack else 1
        cdef void* larger
        if self.ending_count + count > self.ending_capacity:
            larger = realloc(self.endings, 2 * (self.ending_count + count) * sizeof(Ending))
            if larger == NULL:
                out_of_memory()
            self.endings, self.ending_capacity = <Ending*>larger, 2 * (self.ending_count + count)
        cdef Ending* endings = self.endings + self.ending_count
        if move.kind != ATTACK:
            endings[0] = Ending(0, 0, 1)
            return 1
        count = battle_endings(target.battle, stack, target.armies, move.armies, endings)
        sort_by_chance(endings, count)
        if count > NODES_BETWEEN_CHECKS:
            self.must_stop()  # so large a battle takes as long as many nodes
        return count if count >= 0 else out_of_memory()

    cdef double search(self, int depth, double alpha, double beta) except -1 nogil:
        """A decision node."""
        cdef int64_t cutoffs = self.cutoffs
        cdef Entry entry
        if not count_node(self, NODES_BETWEEN_CHECKS):
            return 0
        if self.state.turn.phase == OVER:
            return has_won(self.state, self.hero)
        cdef uint64_t key = self.node_key(depth)
        probe(self.table, key, &entry)
        if recall(self, &entry, depth, alpha, beta):
            return recalled(&entry, beta)
        if depth == 0:
            return estimate(self, key, &entry)
        cdef int first = self.choices.count
        list_moves(self, depth)
        cdef int best = max(search_moves(self, key, first, depth, alpha, beta, False), first)
        cdef double value = self.choices.items[best].value
        entry.move = self.killers[depth] = self.choices.items[best].move
        entry.has_move, self.choices.count = True, first
        cdef int bound = EXACT_VALUE if self.cutoffs == cutoffs else bound_of(value, alpha, beta)
        record(self, key, &entry, depth, value, bound)
        return value

    cdef int deepen(self, int most_depth, const Move* asked, int asked_count) except -1 nogil:
        """Leaves the root's moves in `choices`, the best first, and returns the depth completed.

        However soon the budget runs out, there is a move.
        """
        cdef int depth, first, best
        cdef Entry entry
        for depth in range(1, most_depth + 1):
            first = self.choices.count
            list_every_move(&self.choices, self.state)
            add_asked(self, first, asked, asked_count)
            order_moves(self, first, depth)
            best = search_moves(self, self.node_key(depth), first, depth, NO_ALPHA, NO_BETA, True)
            if first and self.budget.spent:
                self.choices.count = first
                return depth - 1
            best = max(best, first)
            probe(self.table, self.node_key(depth), &entry)
            entry.move, entry.has_move = self.choices.items[best].move, True
            record(
                self, self.node_key(depth), &entry, depth, self.choices.items[best].value,
                EXACT_VALUE,
            )
            keep_iteration(&self.choices, first, best)
            if self.budget.spent:
                return depth - 1
            if self.must_stop():
                return depth
        return most_depth


cdef inline void sort_by_chance(Ending* endings, int count) noexcept nogil:
    """For the earliest cutoff."""
    cdef Ending moving
    cdef int index, place
    for index in range(1, min(count, MOST_SORTED)):
        moving, place = endings[index], index
        while place > 0 and endings[place - 1].chance < moving.chance:
            endings[place] = endings[place - 1]
            place -= 1
        endings[place] = moving


cdef inline double recalled(const Entry* entry, double beta) noexcept nogil:
    return entry.lower if entry.lower >= beta else entry.upper


cdef inline int bound_of(double value, double alpha, double beta) noexcept nogil:
    return AT_MOST if value <= alpha else AT_LEAST if value >= beta else EXACT_VALUE


cdef inline uint64_t move_key(uint64_t key, Move move) noexcept nogil:
    """The key of the chance node that `move` leads to."""
    key += (packed_move(move) + 1) * 0x9E3779B97F4A7C15ULL
    return key ^ (key >> 32)


cdef bint recall(
    ExactSearch self, const Entry* entry, int depth, double alpha, double beta
) noexcept nogil:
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
    ExactSearch self, uint64_t key, Entry* entry, int depth, double value, int bound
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


cdef double estimate(ExactSearch self, uint64_t key, Entry* entry) noexcept nogil:
    cdef double[<int>MAX_PLAYERS] chances
    if entry.estimate < 0:
        self.evaluator.win_chances(&self.observer, self.state, NOBODY, chances)
        entry.estimate = min(chances[self.hero] * team_size(self.state.board, self.hero), 1)
        if self.transposes:
            store(self.table, key, entry)
    return entry.estimate


cdef int list_moves(ExactSearch self, int depth) except -1 nogil:
    cdef int first = self.choices.count
    list_every_move(&self.choices, self.state)
    return order_moves(self, first, depth)


cdef void add_asked(ExactSearch self, int first, const Move* asked, int count) noexcept nogil:
    cdef Choices* choices = &self.choices
    cdef int extra, index
    for extra in range(count):
        index = first
        while index < choices.count and not same_move(choices.items[index].move, asked[extra]):
            index += 1
        if index == choices.count:
            push(choices, asked[extra])
        if not choices.overflowed:
            choices.items[index].is_asked = True


cdef int order_moves(ExactSearch self, int first, int depth) except -1 nogil:
    cdef Choice* choice
    cdef Entry shallower
    cdef int index
    if self.choices.overflowed:
        out_of_memory()
    probe(self.table, self.node_key(depth - 1), &shallower)
    for index in range(first, self.choices.count):
        choice = &self.choices.items[index]
        if shallower.has_move and same_move(choice.move, shallower.move):
            choice.value = 3
        elif same_move(choice.move, self.killers[depth]):
            choice.value = 2
        elif choice.move.kind == ATTACK:
            choice.value = attack_chance(self.state, choice.move)
        else:
            choice.value = 0.5 - 0.1 / (1 + choice.move.armies)
    sort_by_value(self.choices.items + first, self.choices.count - first)
    return 0


cdef double average(
    ExactSearch self, Move move, int depth, double alpha, double beta, int* bound
) except -1 nogil:
    """A chance node: the mean over the move's endings, each searched to `depth`."""
    cdef Undo undo
    cdef Ending ending
    cdef Luck luck
    cdef int64_t cutoffs = self.cutoffs
    cdef int first = self.ending_count, count = self.list_endings(move), index
    cdef double known = 0, unknown = 1, least, most, value
    bound[0] = EXACT_VALUE
    self.ending_count += count
    for index in range(first, first + count):
        ending = self.endings[index]
        unknown = max(unknown - ending.chance, 0) if index + 1 < first + count else 0
        # Star1: below `least` this ending fails the node even if all the rest are wins,
        # and above `most` it carries the node even if they are all losses.
        least = (alpha - known - unknown) / ending.chance
        most = (beta - known) / ending.chance
        luck = luck_of(ending.stack, ending.defenders)
        do_move(self.state, move, &luck, &undo)
        value = self.search(depth, least, most)
        undo_move(self.state, &undo)
        known += ending.chance * value
        if value <= least or value >= most or self.budget.spent:
            bound[0] = AT_MOST if value <= least else AT_LEAST
            known += unknown if value <= least else 0
            self.cutoffs += unknown > 0
            break
    self.ending_count = first
    if self.cutoffs == cutoffs:
        bound[0] = EXACT_VALUE  # even outside the window, as nothing below was left out
    return min(max(known, 0), 1)


cdef double search_move(
    ExactSearch self, uint64_t key, Move move, int depth, double alpha, double beta
) except -1 nogil:
    """Only a battle is worth an entry of its own."""
    cdef Entry entry
    cdef int bound
    if move.kind != ATTACK:
        return average(self, move, depth, alpha, beta, &bound)
    probe(self.table, move_key(key, move), &entry)
    if recall(self, &entry, depth, alpha, beta):
        return recalled(&entry, beta)
    cdef double value = average(self, move, depth, alpha, beta, &bound)
    record(self, move_key(key, move), &entry, depth, value, bound)
    return value


cdef bint search_unless_busy(
    ExactSearch self, uint64_t key, int index, int depth, double alpha, double beta, bint may_wait
) except -1 nogil:
    """False if out of time, or if another thread is at it and it `may_wait` until last."""
    cdef Move move = self.choices.items[index].move
    cdef uint64_t claim = move_key(key, move)
    cdef uint64_t* busy = &self.table.busy[claim % BUSY_SLOTS]
    cdef bint is_worth_sharing = self.is_shared and depth >= 2
    if is_worth_sharing:
        if may_wait and busy[0] == claim:
            return False
        busy[0] = claim
    cdef double value = search_move(self, key, move, depth, alpha, beta)
    if is_worth_sharing and busy[0] == claim:
        busy[0] = 0
    if not self.budget.spent:
        self.choices.items[index].value, self.choices.items[index].is_searched = value, True
    return not self.budget.spent


cdef double rival_value(ExactSearch self, int first, int index) noexcept nogil:
    """The best so far of the root moves that differ from this one only in their armies.

    Only the best of those is reported, so the others need no exact value.
    """
    cdef const Choice* choice = &self.choices.items[index]
    cdef const Choice* other
    cdef double best = NO_ALPHA
    cdef int place
    if self.prunes and not choice.is_asked:
        for place in range(first, min(index, first + MOST_RIVALS)):
            other = &self.choices.items[place]
            if other.is_searched and same_option(other.move, choice.move):
                best = max(best, other.value)
    return best


cdef int search_moves(
    ExactSearch self, uint64_t key, int first, int depth, double alpha, double beta, bint is_root
) except -2 nogil:
    """Searches the ordered choices. Returns the best one's index, or -1 if out of time."""
    cdef bint maximising = not are_foes(self.state.board, self.state.turn.mover, self.hero)
    cdef double value, best_value = 0
    cdef int best = -1, index, sweep
    for sweep in range(1 + self.is_shared):  # the second is for moves that a thread was busy with
        for index in range(first, self.choices.count):
            if self.choices.items[index].is_searched:
                continue
            if is_root:
                alpha = rival_value(self, first, index)
            if not search_unless_busy(self, key, index, depth - 1, alpha, beta, sweep == 0):
                if self.budget.spent:
                    return best
                continue
            value = self.choices.items[index].value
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
                self.cutoffs += index + 1 < self.choices.count or self.is_shared
                return best
    return best


cdef void keep_iteration(Choices* choices, int first, int best) noexcept nogil:
    """Replaces the last iteration's moves with this one's, the best first."""
    cdef Choice* items = choices.items
    items[first], items[best] = items[best], items[first]
    memmove(items, items + first, (choices.count - first) * sizeof(Choice))
    choices.count -= first
