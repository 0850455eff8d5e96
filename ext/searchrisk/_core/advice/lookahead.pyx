"""Plays one line past the turn: a way, then each player's reply, up to the mover's next turn.

The dice only pick where the line goes on. Their luck is the evaluator's chance where a search's
line ended, less its mean over all that search's lines, and it is taken out of the result.
"""

from libc.math cimport INFINITY
from libc.string cimport memcpy, memset

from searchrisk._core.search.utility cimport set_whims
from searchrisk._core.search.turn cimport TurnSearch
from searchrisk._core.advice.ways cimport begin_way
from searchrisk._core.base.rng cimport Rng, golden_fraction, random_fraction, scramble
from searchrisk._core.eval.hunches cimport likelihood_of
from searchrisk._core.game.board cimport MAX_PLAYERS, MISSIONS, NOBODY
from searchrisk._core.game.deal cimport guess_secrets
from searchrisk._core.game.fog cimport guess_hidden, lift_fog
from searchrisk._core.game.goals cimport is_playing, mission_is_done
from searchrisk._core.game.rules cimport Move
from searchrisk._core.game.state cimport NO_MISSION, OVER, Mission
from searchrisk._core.search.budget cimport Budget
from searchrisk._core.search.candidates cimport forget_moves
from searchrisk._core.search.deepening cimport DEEPEST, Request, deepen
from searchrisk._core.search.transpositions cimport begin_generation
from searchrisk._core.search.walks cimport (
    Walk,
    add_chances,
    begin_walk,
    settle_stack,
    stay,
    visit_leaves,
    walk_to_leaf,
)

cdef enum:
    DEALS = 8  # of missions, for each line
    LINES_TO_FULL_WHIM = 5  # where there are few lines, they should be the likeliest


cdef struct Line:
    int number  # lines with the same number have the same dice and guesses, whatever the way
    int reply_nodes
    float whim
    Rng dice
    double chances[<int>MAX_PLAYERS]  # minus the luck so far
    Mission missions[<int>MAX_PLAYERS]


cdef bint search_briefly(
    Tree tree, Transpositions* table, int nodes, Candidate* best
) noexcept nogil:
    """Leaves the tree brief, and with that table. False if the tree's own budget has run out."""
    cdef Budget* outer = tree.budget
    cdef long long counted = tree.counted_nodes
    cdef long long left = outer.node_limit - outer.nodes - (tree.nodes - counted)
    cdef Budget budget = Budget(outer.deadline, left, 0, INFINITY, False, False, False)
    cdef Request request = Request(DEEPEST, False, NULL, 0, nodes)
    cdef int first = tree.candidates.count
    if not begin_generation(table, nodes):
        outer.spent = outer.out_of_memory = True
        return False
    forget_moves(&tree.candidates)
    tree.table, tree.budget, tree.counted_nodes = table, &budget, tree.nodes
    tree.plan, tree.shared = NULL, False
    deepen(tree, &request)
    if budget.out_of_memory:
        outer.spent = outer.out_of_memory = True
    else:
        best[0] = tree.candidates.items[first]
    tree.budget, tree.counted_nodes, tree.candidates.count = outer, counted, first
    return not tree.must_stop()


cdef void throw_dice(Tree tree, Line* line, Walk* walk, Move move, double quantile) noexcept nogil:
    walk_to_leaf(tree, walk, move, quantile)
    settle_stack(tree, walk, random_fraction(&line.dice))
    stay(tree, walk)
    add_chances(tree, -1, line.chances)


cdef bint finish_turn(Tree tree, Transpositions* table, Line* line) noexcept nogil:
    """As in training, a search plans the turn, and a shorter one takes over where it stopped."""
    cdef int plans = tree.candidates.plans.count
    cdef Candidate best
    cdef Walk walk
    while tree.state.turn.mover == tree.hero and tree.state.turn.phase != OVER:
        if not search_briefly(tree, table, line.reply_nodes, &best):
            return False
        begin_walk(tree, &walk, &best, 0)
        visit_leaves(tree, &walk, best.move, 1, add_chances, line.chances)
        throw_dice(tree, line, &walk, best.move, random_fraction(&line.dice))
        tree.candidates.plans.count = plans
    return True


cdef void guess_missions(Tree tree, const State* root, Line* line) noexcept nogil:
    """From several deals, each rival keeps one, the likelier the better it fits the board."""
    cdef float[<int>MAX_PLAYERS] weights
    cdef float weight
    cdef int seat
    memset(weights, 0, sizeof(weights))
    line.missions = root.missions
    for _ in range(DEALS):
        tree.state.missions = root.missions
        guess_secrets(tree.state, root.turn.mover, &line.dice)
        for seat in range(root.board.players):
            if is_playing(root, seat) and not mission_is_done(tree.state, seat, NOBODY):
                weight = likelihood_of(root, seat, tree.state.missions[seat])
                weights[seat] += weight
                if weights[seat] * random_fraction(&line.dice) <= weight:
                    line.missions[seat] = tree.state.missions[seat]


cdef void seat_mover(Tree tree, const State* root, Line* line, int turn) noexcept nogil:
    """A rival knows only their own mission."""
    cdef int mover = tree.state.turn.mover, seat
    line.dice = scramble(<Rng>line.number << 16 | turn)
    tree.take_side(mover)
    tree.candidates.restraint = 0
    set_whims(&(<TurnSearch>tree).utility, tree.state, line.whim, &line.dice)
    for seat in range(root.board.players if root.board.rules.goal == MISSIONS else 0):
        tree.state.missions[seat] = (
            line.missions[seat] if seat == mover
            else root.missions[seat] if mover == root.turn.mover
            else Mission(NO_MISSION, 0, 0, 0)
        )


cdef bint play_line(
    Tree tree, Transpositions* table, const State* root, const Way* way, Line* line
) noexcept nogil:
    cdef int hero = root.turn.mover, rounds = 0, seats = root.board.players
    cdef Walk walk
    if root.fog.hidden_count:
        guess_hidden(tree.state, &line.dice)
        lift_fog(tree.state)
    begin_way(tree, &walk, way)
    if root.fog.hidden_count:  # on this board, the way's lines end elsewhere
        memset(line.chances, 0, sizeof(line.chances))
        visit_leaves(tree, &walk, way.first.move, 1, add_chances, line.chances)
    throw_dice(tree, line, &walk, way.first.move, golden_fraction(line.number + 1))
    tree.candidates.is_imagined = True
    while finish_turn(tree, table, line):
        rounds += tree.state.turn.mover == hero
        if rounds == tree.params.rounds or tree.state.turn.phase == OVER or (
            not is_playing(tree.state, hero)
        ):
            tree.state.missions = root.missions
            add_chances(tree, 1, line.chances)
            return True
        seat_mover(tree, root, line, rounds * seats + tree.state.turn.mover)
    return False


cdef bint look_ahead(
    Tree tree, Transpositions* table, const State* root, const Way* way, int number,
    double* chances,
) noexcept nogil:
    """Fills in each seat's chance along line `number`. False if the budget runs out first."""
    cdef Transpositions* shared_table = tree.table
    cdef int plans = tree.candidates.plans.count
    cdef Line line
    line.number, line.dice, line.chances = number, scramble(~<Rng>number), way.chances
    line.reply_nodes = min((number + 1) * tree.params.reply_nodes, tree.params.most_reply_nodes)
    line.whim = tree.params.whim * min(number + 1, LINES_TO_FULL_WHIM) / <int>LINES_TO_FULL_WHIM
    if root.board.rules.goal == MISSIONS:
        guess_missions(tree, root, &line)
        tree.return_to(root)
    cdef bint is_complete = play_line(tree, table, root, way, &line)
    memcpy(chances, line.chances, sizeof(line.chances))
    tree.table, tree.candidates.plans.count = shared_table, plans
    tree.candidates.is_imagined = tree.candidates.is_brief = False
    tree.return_to(root)
    tree.take_side(root.turn.mover)
    (<TurnSearch>tree).utility.whim = 0
    return is_complete
