"""Iterative deepening at the root."""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memmove

from searchrisk._core.candidates cimport ASKED_ABOUT, UNIT, Candidate, list_every_move, push
from searchrisk._core.plans cimport NO_AIM
from searchrisk._core.proposals cimport propose
from searchrisk._core.rules cimport same_move
from searchrisk._core.transpositions cimport Entry, probe
from searchrisk._core.tree cimport EXACT_VALUE, NO_ALPHA, NO_BETA

cdef enum:
    STEP = 10  # the depth that an iteration of the default search adds
    MOST_IDLE = 4  # iterations that meet no new position, before it is taken to be complete

cdef double WON = 0.999  # a line this sure to win needs no more search, unless moves are compared


cdef void list_root_moves(Tree tree, const Request* request, int depth) noexcept nogil:
    cdef int first = tree.candidates.count
    cdef int extra, index
    cdef Candidate* items
    if tree.exact:
        list_every_move(&tree.candidates, tree.state)
    else:
        propose(&tree.candidates, tree.state, depth, True)
    for extra in range(request.extra_count):
        index = first
        while index < tree.candidates.count and not same_move(
            tree.candidates.items[index].move, request.extra_moves[extra]
        ):
            index += 1
        if index == tree.candidates.count:
            push(&tree.candidates, request.extra_moves[extra])
        if not tree.candidates.overflowed:
            # It goes to the front, to get a value even if the time runs out at once.
            items = tree.candidates.items
            items[index].cost = ASKED_ABOUT
            if index > first + extra:
                items[first + extra], items[index] = items[index], items[first + extra]


cdef void keep_iteration(Tree tree, int base, int first, int best) noexcept nogil:
    """Replaces the last iteration's moves, from `base`, with this one's, the best first."""
    cdef Candidate* items = tree.candidates.items
    cdef int index
    items[first], items[best] = items[best], items[first]
    for index in range(first + 1, tree.candidates.count):
        if not items[index].searched:
            items[index].value = min(items[index].value, items[first].value)
    memmove(items + base, items + first, (tree.candidates.count - first) * sizeof(Candidate))
    tree.candidates.count -= first - base


cdef int deepen(Tree tree, const Request* request) noexcept nogil:
    """Adds the root moves to tree.candidates, with their values and the best one first.

    Returns the depth that was completed. However soon the budget runs out, there is a move.
    """
    cdef int unit = 1 if tree.exact else UNIT
    cdef int step = 1 if tree.exact else STEP
    cdef int limit = request.depth * unit
    cdef int base = tree.candidates.count, first_plan = tree.candidates.plans.count
    cdef int depth = 0, completed = 0, idle = 0
    cdef int first, best
    cdef bint is_won
    cdef int64_t evaluations
    cdef uint64_t key
    cdef Entry entry
    while depth < limit:
        depth = min(depth + step, limit)
        first, evaluations, key = tree.candidates.count, tree.evaluations, tree.node_key(depth)
        tree.candidates.plans.count = first_plan  # the same plans are made again, in place
        list_root_moves(tree, request, depth)
        if tree.candidates.overflowed:
            tree.budget.spent = tree.budget.out_of_memory = True
            return 0
        if request.only_move and tree.candidates.count == first + 1:
            break
        tree.order_moves(key, first, depth)
        best = -1
        if not tree.budget.spent:
            best = tree.search_moves(key, first, depth, NO_ALPHA, NO_BETA, True)
        # Part of an iteration counts once it has searched the last one's best move again.
        if first == base or not tree.budget.spent or (
            not tree.exact and best >= 0 and tree.candidates.items[first].searched
        ):
            if not tree.exact:
                tree.learn_from(key, first, tree.candidates.items[max(best, first)].value)
            keep_iteration(tree, base, first, max(best, first))
        else:
            tree.candidates.count = first
        if tree.budget.spent:
            break
        completed = depth
        if tree.exact:
            probe(tree.table, key, &entry)
            entry.move, entry.plan = tree.candidates.items[base].move, NO_AIM
            tree.record(key, &entry, depth, tree.candidates.items[base].value, EXACT_VALUE)
        idle = idle + 1 if tree.evaluations == evaluations else 0
        is_won = tree.candidates.items[base].value > WON and request.extra_count == 0
        if not tree.exact and (is_won or (idle >= MOST_IDLE and not tree.shared)):
            return request.depth if request.depth < DEEPEST else completed // unit
        if tree.must_stop():
            break
    return completed // unit
