"""Follows the best moves of a finished search, from the transposition table, to its leaves."""

from libc.math cimport sqrt

from searchrisk._core.eval.opening cimport settled_chances
from searchrisk._core.game.board cimport MAX_ARMIES, MAX_PLAYERS, NOBODY
from searchrisk._core.game.legal cimport objection
from searchrisk._core.game.rules cimport ATTACK, END_ATTACK, TRADE, do_move, undo_move
from searchrisk._core.game.state cimport OCCUPYING, OVER, State, set_armies
from searchrisk._core.routes.plans cimport NO_AIM, Plan, Plans, repeat_plan
from searchrisk._core.search.outcomes cimport Doubt, Outcome, likeliest_of, note_outcome
from searchrisk._core.search.transpositions cimport NO_MOVE, Entry, probe
from searchrisk._core.search.tree cimport move_key

cdef double RARE_LINE = 0.004  # a line this unlikely is judged where it stands


cdef void begin_walk(Tree tree, Walk* walk, const Candidate* first, int depth) noexcept nogil:
    walk.length, walk.depth, walk.plans = 0, depth, tree.candidates.plans.count
    tree.plan, tree.plan_step = first.plan, 1


cdef bint best_known_move(Tree tree, const Walk* walk, Move* move) noexcept nogil:
    cdef Plans* plans = &tree.candidates.plans
    cdef Entry entry
    if tree.state.turn.phase == OVER or walk.length == LONGEST_WALK:
        return False
    if tree.next_planned(move):
        return True
    probe(tree.table, tree.node_key(walk.depth), &entry)
    move[0] = entry.move
    if tree.candidates.is_brief and entry.move.kind == END_ATTACK:
        return False
    if entry.plan > NO_AIM and repeat_plan(plans, tree.state, entry.plan):
        tree.plan, tree.plan_step = &plans.items[plans.count - 1], 1
    # The same hand may lie in other slots on another path, so a stored trade may not fit.
    return entry.plan != NO_MOVE and (
        objection(tree.state, entry.move) == NULL if entry.move.kind != TRADE
        else holds_trade(tree, entry.move)
    )


cdef inline bint holds_trade(Tree tree, Move move) noexcept nogil:
    cdef unsigned long long hand = tree.state.turn.hands[tree.state.turn.mover]
    return (hand >> move.source) & (hand >> move.target) & (hand >> move.armies) & 1


cdef int list_searched_outcomes(Tree tree, Walk* walk, Move move) noexcept nogil:
    """Tree.list_outcomes, with the endings merged as the search last merged them."""
    cdef Entry entry
    entry.depth = 0
    if move.kind == ATTACK:
        probe(tree.table, move_key(tree.node_key(0), move), &entry)
    return tree.list_outcomes(move, max(entry.depth, 0))


cdef void walk_into(Tree tree, Walk* walk, Move move, int outcome) noexcept nogil:
    cdef const Outcome* taken = &tree.outcomes.items[tree.outcomes.count + outcome]
    do_move(tree.state, move, &taken.luck, &walk.undos[walk.length])
    note_outcome(&tree.outcomes, move, taken)
    tree.nodes += 1
    walk.length += 1
    walk.depth -= 1


cdef inline void step_back(Tree tree, Walk* walk) noexcept nogil:
    walk.length -= 1
    undo_move(tree.state, &walk.undos[walk.length])


cdef void walk_to_leaf(Tree tree, Walk* walk, Move move, double quantile) noexcept nogil:
    """Each leaf has a share of the quantiles from 0 to 1 that equals its chance.

    With LIKELIEST, each move has its likeliest outcome.
    """
    cdef int count, outcome
    cdef const Outcome* listed
    while True:
        count, outcome = list_searched_outcomes(tree, walk, move), 0
        if count == 0:
            return
        listed = tree.outcomes.items + tree.outcomes.count
        if quantile == LIKELIEST:
            outcome = likeliest_of(listed, count)
        else:
            while quantile >= listed[outcome].chance and outcome + 1 < count:
                quantile -= listed[outcome].chance
                outcome += 1
            quantile = min(quantile / listed[outcome].chance, 1)
        walk_into(tree, walk, move, outcome)
        if not best_known_move(tree, walk, &move):
            return


cdef void settle_stack(Tree tree, Walk* walk, double quantile) noexcept nogil:
    """Gives a stack that merged battles left at its mean one of the sizes that it stands for."""
    cdef Doubt doubt = tree.outcomes.doubt
    cdef State* state = tree.state
    if doubt.variance == 0 or walk.length == LONGEST_WALK or state.turn.phase == OCCUPYING:
        return
    cdef int index = doubt.target
    if state.territories[doubt.source].armies > state.territories[index].armies:
        index = doubt.source
    cdef Undo* undo = &walk.undos[walk.length]
    undo.turn, undo.changed, undo.slot = state.turn, 1, -1
    undo.indices[0], undo.territories[0] = index, state.territories[index]
    walk.length += 1
    cdef double luck = (quantile - 0.5) * sqrt(12 * doubt.variance)  # evenly spread
    cdef int armies = <int>(state.territories[index].armies + luck + 0.5)
    set_armies(state, index, max(1, min(armies, <int>MAX_ARMIES)))
    tree.outcomes.doubt.variance = 0


cdef void walk_back(Tree tree, Walk* walk) noexcept nogil:
    tree.plan, tree.candidates.plans.count = NULL, walk.plans
    tree.outcomes.doubt.variance = 0
    while walk.length:
        step_back(tree, walk)


cdef void stay(Tree tree, Walk* walk) noexcept nogil:
    """Ends the walk where it is."""
    walk.length = 0
    walk_back(tree, walk)


cdef void visit_leaves(
    Tree tree, Walk* walk, Move move, double weight, LeafVisitor visit, void* context
) noexcept nogil:
    """Shares `weight` among the positions in which the hero's turn ends up after `move`."""
    cdef const Plan* plan = tree.plan
    cdef int plan_step = tree.plan_step, plans = tree.candidates.plans.count
    cdef Doubt doubt = tree.outcomes.doubt
    cdef int count = list_searched_outcomes(tree, walk, move), outcome
    cdef double share
    cdef Move following
    for outcome in range(count):
        share = weight * tree.outcomes.items[tree.outcomes.count + outcome].chance
        walk_into(tree, walk, move, outcome)
        tree.outcomes.count += count
        if (
            (share > RARE_LINE or tree.state.turn.phase == OCCUPYING)
            and tree.state.turn.mover == tree.hero
            and best_known_move(tree, walk, &following)
        ):
            visit_leaves(tree, walk, following, share, visit, context)
        else:
            visit(tree, share, context)
        tree.outcomes.count -= count
        step_back(tree, walk)
        walk.depth += 1
        tree.plan, tree.plan_step, tree.candidates.plans.count = plan, plan_step, plans
        tree.outcomes.doubt = doubt


cdef void add_chances(Tree tree, double weight, void* sums) noexcept nogil:
    """A LeafVisitor. It takes the players as equals."""
    cdef double[<int>MAX_PLAYERS] chances
    cdef int seat
    settled_chances(tree.evaluator, &tree.observer, tree.state, NOBODY, chances)
    for seat in range(<int>MAX_PLAYERS):
        (<double*>sums)[seat] += weight * chances[seat]
