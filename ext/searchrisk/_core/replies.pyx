"""Carries the default search on into the next player's turn.

At leaves of the best few root moves, the next player searches a reply for their own ends (max-n,
which in a duel is minimax). What that changes, against the evaluator's guess, corrects the root
move's value. Every move in the running gets the same treatment, so that none gains by having its
reply pushed past the horizon.
"""

from searchrisk._core.board cimport MAX_PLAYERS
from searchrisk._core.candidates cimport UNIT, Candidate, sort_by_value
from searchrisk._core.legal cimport may_attack
from searchrisk._core.lines cimport (
    LONGEST_WALK,
    Walk,
    begin_walk,
    best_known_move,
    fit_chances,
    mean_chances,
    walk_back,
    walk_into,
    walk_to_leaf,
)
from searchrisk._core.logarithm cimport log_odds
from searchrisk._core.rules cimport END_ATTACK, END_TURN, Move, same_move
from searchrisk._core.state cimport FORTIFYING, PLACING
from searchrisk._core.tree cimport NO_ALPHA, NO_BETA

cdef enum:
    MOST_CONTENDERS = 4
    REPLY_WALKS = 6

cdef float WIDEST_GAP = 0.15  # in log odds; no reply is likely to make up for more
cdef double TRUST = 0.5  # the evaluator's guess also covers replies other than the best one


cdef void end_the_turn(Tree tree, Walk* walk) noexcept nogil:
    cdef Move move = Move(END_ATTACK, 0, 0, 0)
    while (
        tree.state.turn.mover == tree.hero
        and walk.length < LONGEST_WALK
        and (may_attack(tree.state) or tree.state.turn.phase == FORTIFYING)
    ):
        move.kind = END_TURN if tree.state.turn.phase == FORTIFYING else END_ATTACK
        if tree.list_outcomes(move, 0) == 0:
            return
        walk_into(tree, walk, move, 0)


cdef double effect_of_reply(Tree tree, int depth) noexcept nogil:
    """How the hero's chance changes when the player to move plays the turn that suits them."""
    cdef int hero = tree.hero, rival = tree.state.turn.mover
    cdef double[<int>MAX_PLAYERS] before, after
    cdef double value, utility
    cdef Candidate reply
    cdef Walk walk
    if rival == hero or tree.state.turn.phase != PLACING:
        return 0
    tree.evaluator.win_chances(&tree.observer, tree.state, tree.engine_seat, before)
    after[hero] = before[hero]
    tree.take_side(rival)
    value = tree.search(depth, NO_ALPHA, NO_BETA)
    reply.plan = NULL
    begin_walk(tree, &walk, &reply, 0)
    if not tree.budget.spent and best_known_move(tree, &walk, &reply.move):
        reply.plan = tree.plan
        mean_chances(tree, &reply, 0, REPLY_WALKS, tree.engine_seat, after, &utility)
        fit_chances(after, rival, min(max(after[rival] + value - utility, 0), 1))
    walk_back(tree, &walk)
    tree.take_side(hero)
    return after[hero] - before[hero]


cdef double mean_effect(Tree tree, int index, int walks, int depth) noexcept nogil:
    cdef Candidate move = tree.candidates.items[index]
    cdef double total = 0
    cdef Walk walk
    cdef int number
    for number in range(walks):
        begin_walk(tree, &walk, &move, 0)
        walk_to_leaf(tree, &walk, move.move, (number + 0.5) / walks)
        tree.plan = NULL
        end_the_turn(tree, &walk)
        total += effect_of_reply(tree, depth)
        walk_back(tree, &walk)
        if tree.must_stop():
            break
    return total / walks


cdef int gather_contenders(Tree tree) noexcept nogil:
    """Brings the best few different moves to the front, and returns how many there are."""
    cdef Candidate* items = tree.candidates.items
    cdef int count = 1, index, earlier
    sort_by_value(items + 1, tree.candidates.count - 1)
    for index in range(1, tree.candidates.count):
        if count == MOST_CONTENDERS or (
            log_odds(items[0].value) - log_odds(items[index].value) > WIDEST_GAP
        ):
            break
        earlier = 0
        while earlier < count and not same_move(items[earlier].move, items[index].move):
            earlier += 1
        if earlier == count:
            items[count], items[index] = items[index], items[count]
            count += 1
    return count


cdef void weigh_replies(Tree tree, int rounds, bint only_move) noexcept nogil:
    """Revises the root moves that deepen() left. Each round doubles the leaves, and goes deeper."""
    cdef int count = gather_contenders(tree)
    cdef double[<int>MOST_CONTENDERS] effects, settled
    cdef double worst = 1
    cdef Candidate* candidate
    cdef int done = 0, index
    if only_move and count == 1:
        return
    while done < rounds and not tree.budget.spent:
        for index in range(count):
            effects[index] = mean_effect(tree, index, 2 << done, (1 + done) * UNIT // 2)
        if not tree.budget.spent:
            settled = effects
            done += 1
    if done == 0:
        return
    for index in range(tree.candidates.count):
        candidate = &tree.candidates.items[index]
        if index < count:
            worst = min(worst, settled[index])
        candidate.value = min(
            max(candidate.value + TRUST * (settled[index] if index < count else worst), 0), 1
        )
    sort_by_value(tree.candidates.items, count)
