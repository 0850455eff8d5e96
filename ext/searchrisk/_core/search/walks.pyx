"""Follows the best moves of a finished search, from the transposition table, to its leaves."""

from libc.math cimport sqrt

from searchrisk._core.game.board cimport MAX_ARMIES, MAX_PLAYERS
from searchrisk._core.game.legal cimport objection
from searchrisk._core.game.rules cimport ATTACK, TRADE, do_move, undo_move
from searchrisk._core.game.state cimport OVER, State, set_armies
from searchrisk._core.routes.plans cimport NO_AIM, Plan, Plans, repeat_plan
from searchrisk._core.search.outcomes cimport Doubt, Outcome, note_outcome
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
    """Each leaf has a share of the quantiles from 0 to 1 that equals its chance."""
    cdef int count, outcome
    cdef double chance
    while True:
        count, outcome = list_searched_outcomes(tree, walk, move), 0
        if count == 0:
            return
        chance = tree.outcomes.items[tree.outcomes.count].chance
        while quantile >= chance and outcome + 1 < count:
            quantile -= chance
            outcome += 1
            chance = tree.outcomes.items[tree.outcomes.count + outcome].chance
        quantile = min(quantile / chance, 1)
        walk_into(tree, walk, move, outcome)
        if not best_known_move(tree, walk, &move):
            return


cdef void settle_stack(Tree tree, Walk* walk, double quantile) noexcept nogil:
    """Gives a stack that merged battles left at its mean one of the sizes that it stands for."""
    cdef Doubt doubt = tree.outcomes.doubt
    cdef State* state = tree.state
    if doubt.variance == 0 or walk.length == LONGEST_WALK:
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


cdef double expected_chance(TurnSearch tree, Walk* walk, int seat, double weight) noexcept nogil:
    """The seat's mean chance over the hero's leaves from here, whose own chance is `weight`."""
    cdef const Plan* plan = tree.plan
    cdef int plan_step = tree.plan_step, plans = tree.candidates.plans.count
    cdef Doubt doubt = tree.outcomes.doubt
    cdef int count = 0, outcome
    cdef double mean = 0, chance
    cdef Move move
    if weight > RARE_LINE and best_known_move(tree, walk, &move):
        count = list_searched_outcomes(tree, walk, move)
    for outcome in range(count):
        chance = tree.outcomes.items[tree.outcomes.count + outcome].chance
        walk_into(tree, walk, move, outcome)
        tree.outcomes.count += count
        mean += chance * expected_chance(tree, walk, seat, weight * chance)
        tree.outcomes.count -= count
        step_back(tree, walk)
    tree.plan, tree.plan_step, tree.candidates.plans.count = plan, plan_step, plans
    tree.outcomes.doubt = doubt
    return mean if count else tree.chance_of(seat)


cdef void mean_chances(
    Tree tree,
    const Candidate* first,
    int depth,
    int walks,
    int engine_seat,
    double* chances,
    double* utility,
) noexcept nogil:
    """Every player's chance after the root move `first`, over evenly spread leaves.

    `utility` is the mean of what the search made of those same leaves.
    """
    cdef double[<int>MAX_PLAYERS] leaf
    cdef Walk walk
    cdef int index, player
    utility[0] = 0
    for player in range(<int>MAX_PLAYERS):
        chances[player] = 0
    for index in range(walks):
        begin_walk(tree, &walk, first, depth)
        walk_to_leaf(tree, &walk, first.move, (index + 0.5) / walks)
        tree.evaluator.win_chances(&tree.observer, tree.state, engine_seat, leaf)
        for player in range(<int>MAX_PLAYERS):
            chances[player] += leaf[player] / walks
        utility[0] += tree.judge() / walks
        walk_back(tree, &walk)


cdef void fit_chances(double* chances, int player, double value) noexcept nogil:
    """Gives `player` that chance, and scales the others to fill the rest."""
    cdef double others = 0
    cdef int seat
    chances[player] = 0
    for seat in range(<int>MAX_PLAYERS):
        others += chances[seat]
    for seat in range(<int>MAX_PLAYERS):
        chances[seat] *= (1 - value) / others if others > 0 else 0
    chances[player] = value
