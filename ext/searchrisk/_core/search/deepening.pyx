"""Iterative deepening at the root."""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memmove

from searchrisk._core.game.state cimport PLACING
from searchrisk._core.game.rules cimport same_move
from searchrisk._core.search.candidates cimport ASKED_ABOUT, Candidate, push
from searchrisk._core.search.tree cimport NO_ALPHA, NO_BETA


cdef void list_root_moves(Tree tree, const Request* request, int depth) noexcept nogil:
    cdef int first = tree.candidates.count
    cdef int extra, index
    cdef Candidate* items
    tree.list_root_moves(depth)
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


cdef void keep_brief(Tree tree, int64_t nodes) noexcept nogil:
    """Sets a brief search's limit, once every root move has a first value.

    Cut off sooner, it would choose among the plans that came first, however ruinous.
    """
    tree.must_stop()
    nodes = max(nodes, tree.budget.nodes + nodes // 4)
    tree.budget.node_limit = min(tree.budget.node_limit, nodes)


cdef int deepen(Tree tree, const Request* request) noexcept nogil:
    """Adds the root moves to tree.candidates, with their values and the best one first.

    Returns the depth that was completed. However soon the budget runs out, there is a move.
    """
    cdef int limit = request.depth * tree.unit
    cdef int base = tree.candidates.count, first_plan = tree.candidates.plans.count
    cdef int depth = 0, completed = 0, idle = 0
    cdef int first, best
    cdef double value
    cdef int64_t evaluations
    cdef uint64_t key
    tree.candidates.is_brief = request.brief_nodes > 0
    if tree.candidates.is_brief and tree.state.turn.phase > PLACING:
        limit = tree.params.brief_depth
    while depth < limit:
        depth = min(depth + tree.step, limit)
        first, evaluations, key = tree.candidates.count, tree.evaluations, tree.node_key(depth)
        tree.candidates.plans.count = first_plan  # the same plans are made again, in place
        list_root_moves(tree, request, depth)
        if tree.candidates.overflowed:
            tree.budget.spent = tree.budget.out_of_memory = True
            return 0
        if request.only_move and tree.candidates.count == first + 1:
            break
        tree.order_moves(key, first, depth)
        if first == base and tree.candidates.is_brief:
            keep_brief(tree, request.brief_nodes)
        best = -1
        if not tree.budget.spent:
            best = tree.search_moves(key, first, depth, NO_ALPHA, NO_BETA, True)
        if first == base or not tree.budget.spent or (best >= 0 and tree.trusts_part(first)):
            tree.note_iteration(key, first, max(best, first), depth)
            keep_iteration(tree, base, first, max(best, first))
        else:
            tree.candidates.count = first
        if tree.budget.spent:
            break
        completed = depth
        idle = idle + 1 if tree.evaluations == evaluations else 0
        # A win that is nearly sure is no reason to stop while other moves are to be compared.
        value = 0 if request.extra_count else tree.candidates.items[base].value
        if tree.is_settled(value, idle) or tree.must_stop():
            break
    return completed // tree.unit
