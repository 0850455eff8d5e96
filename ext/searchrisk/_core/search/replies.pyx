"""Carries the default search on through the next round.

From leaves of the best few root moves, each player in turn makes a shallow search for their own
ends (max-n, which in a duel is minimax), up to and with the hero's next turn. What their choices
change, against the evaluator's guess, corrects the root move's value. The dice only pick the line
on which the round goes on, so a few rounds say as much as many that are judged by how they end.
"""

from searchrisk._core.base.logarithm cimport log_odds
from searchrisk._core.base.rng cimport Rng, golden_fraction, random_fraction
from searchrisk._core.game.legal cimport may_attack
from searchrisk._core.game.rules cimport END_ATTACK, END_TURN, Move, same_move
from searchrisk._core.game.state cimport FORTIFYING, PLACING, state_key
from searchrisk._core.search.candidates cimport ASKED_ABOUT, Candidate, sort_by_value
from searchrisk._core.search.tree cimport NO_ALPHA, NO_BETA, same_option
from searchrisk._core.search.walks cimport (
    LONGEST_WALK,
    Walk,
    begin_walk,
    best_known_move,
    expected_chance,
    settle_stack,
    walk_back,
    walk_into,
    walk_to_leaf,
)

cdef enum:
    USUAL_CONTENDERS = 5
    MOST_CONTENDERS = 8  # with the moves that the caller asks about
    MOST_ALIKE = 2  # of the contenders that differ only in their armies
    REPLY_DEPTH = 10  # less misses the plans, and more foretells a round no better

cdef float WIDEST_GAP = 0.2  # in log odds; no reply is likely to make up for more
# Below 1, because a shallow search only guesses the real reply. More did not pay in duels.
cdef double TRUST = 0.6, DUEL_TRUST = 0.4, ROUNDS_FOR_HALF_TRUST = 1.5


cdef void play_out_turn(
    TurnSearch tree, Walk* walk, Move move, double quantile, Rng* dice
) noexcept nogil:
    """Follows one searched line from `move`, and ends the turn where the search stopped."""
    walk_to_leaf(tree, walk, move, quantile)
    settle_stack(tree, walk, random_fraction(dice))
    tree.plan = NULL
    while (
        tree.state.turn.mover == tree.hero
        and walk.length < LONGEST_WALK
        and (may_attack(tree.state) or tree.state.turn.phase == FORTIFYING)
    ):
        move = Move(END_TURN if tree.state.turn.phase == FORTIFYING else END_ATTACK, 0, 0, 0)
        if tree.list_outcomes(move, 0) == 0:
            return
        walk_into(tree, walk, move, 0)


cdef double effect_of_round(TurnSearch tree, Candidate first, int number) noexcept nogil:
    """How the players' choices in one round after the root move change the hero's chance."""
    cdef int hero = tree.hero
    cdef Rng dice = state_key(tree.state) + number
    cdef double effect = 0
    cdef Move reply
    cdef Walk walk
    begin_walk(tree, &walk, &first, 0)
    play_out_turn(tree, &walk, first.move, golden_fraction(number + 1), &dice)
    while (
        tree.state.turn.phase == PLACING
        and tree.state.turn.mover != tree.hero
        and tree.state.territory_count[hero] > 0
    ):
        effect -= tree.chance_of(hero)
        tree.take_side(tree.state.turn.mover)
        tree.search(REPLY_DEPTH, NO_ALPHA, NO_BETA)
        if tree.budget.spent:
            break
        effect += expected_chance(tree, &walk, hero, 1)
        if tree.hero == hero or not best_known_move(tree, &walk, &reply):
            break
        play_out_turn(tree, &walk, reply, random_fraction(&dice), &dice)
    walk_back(tree, &walk)
    tree.take_side(hero)
    return effect


cdef inline bint may_contend(
    const Candidate* candidate, const Candidate* chosen, int count
) noexcept nogil:
    cdef int alike = 0, index
    for index in range(count):
        if same_move(chosen[index].move, candidate.move):
            return False
        alike += same_option(chosen[index].move, candidate.move)
    if candidate.bonus < 0:
        return False  # a futile attack changes so little that only a rival's whim could favour it
    return candidate.cost == ASKED_ABOUT or (count < USUAL_CONTENDERS and alike < MOST_ALIKE)


cdef int gather_contenders(TurnSearch tree) noexcept nogil:
    """Brings the best few different moves to the front, and returns how many there are."""
    cdef Candidate* items = tree.candidates.items
    cdef int count = 1, index
    sort_by_value(items + 1, tree.candidates.count - 1)
    for index in range(1, tree.candidates.count):
        if count == MOST_CONTENDERS or (
            log_odds(items[0].value) - log_odds(items[index].value) > WIDEST_GAP
        ):
            break
        if may_contend(&items[index], items, count):
            items[count], items[index] = items[index], items[count]
            count += 1
    return count


cdef void weigh_replies(TurnSearch tree, int rounds, bint only_move) noexcept nogil:
    """Revises the root moves that deepen() left. They all meet the same dice, `rounds` times."""
    cdef int count = gather_contenders(tree)
    cdef double[<int>MOST_CONTENDERS] effects, totals
    cdef double worst = rounds, trust
    cdef Candidate* candidate
    cdef int done = 0, index
    if only_move and count == 1:
        return
    while done < rounds:
        for index in range(count):
            effects[index] = effect_of_round(tree, tree.candidates.items[index], done)
            if tree.must_stop():
                break
        if tree.budget.spent:
            break
        for index in range(count):
            totals[index] = effects[index] + (totals[index] if done else 0)
        done += 1
    if done == 0:
        return
    trust = DUEL_TRUST if tree.state.board.players == 2 else TRUST
    trust /= done + ROUNDS_FOR_HALF_TRUST
    for index in range(tree.candidates.count):
        candidate = &tree.candidates.items[index]
        if index < count:
            worst = min(worst, totals[index])
        candidate.value = min(
            max(candidate.value + trust * (totals[index] if index < count else worst), 0), 1
        )
    sort_by_value(tree.candidates.items, count)
