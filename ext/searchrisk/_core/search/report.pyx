"""Turns a finished search into an answer: the players' chances, a plan and the alternatives."""

from libc.stdlib cimport abs

from searchrisk._core.battle.endings cimport Ending, battle_endings, most_endings
from searchrisk._core.battle.forecast cimport win_chance
from searchrisk._core.game.board cimport MAX_PLAYERS, NOBODY
from searchrisk._core.game.game cimport write_move
from searchrisk._core.game.legal cimport movable_armies, objection
from searchrisk._core.game.rules cimport (
    ATTACK,
    END_ATTACK,
    END_TURN,
    FORTIFY,
    OCCUPY,
    TRADE,
    Luck,
    attack_chance,
)
from searchrisk._core.game.state cimport ATTACKING, FORTIFYING, OVER, Territory
from searchrisk._core.search.candidates cimport Candidate
from searchrisk._core.search.exact cimport ExactSearch
from searchrisk._core.search.outcomes cimport Outcome, reserve_outcomes
from searchrisk._core.search.walks cimport (
    LONGEST_WALK,
    Walk,
    begin_walk,
    best_known_move,
    fit_chances,
    list_searched_outcomes,
    mean_chances,
    walk_back,
    walk_into,
)

cdef enum:
    LARGEST_PLANNED_BATTLE = 2000  # armies; a larger one is planned by its mean ending


cdef Move with_retreat(const State* state, Move move) noexcept nogil:
    """Has an attack stop where bad dice would have spoilt its odds, to be thought over again."""
    if move.kind != ATTACK or move.armies > 1:
        return move
    cdef const Territory* target = &state.territories[move.target]
    cdef int stack = state.territories[move.source].armies
    cdef float chance = attack_chance(state, move)
    cdef float spoilt = min(chance - 0.2, 0.6)
    cdef int low = 1, high = stack - 2, middle, defenders
    if chance > 0.99:
        return move
    while low < high:
        middle = (low + high + 1) // 2
        defenders = max(target.armies - 2 * (stack - middle) // 3, (target.armies + 2) // 3)
        if win_chance(target.battle, middle - 1, defenders) < spoilt:
            low = middle
        else:
            high = middle - 1
    move.armies = low
    return move


cdef Move fit_to(const State* real, const State* searched, Move move) noexcept:
    """The searched line has rounded armies. A move that sent them all still sends them all."""
    cdef int most, searched_most
    if move.kind == OCCUPY and real.turn.phase == searched.turn.phase:
        most = real.territories[real.turn.occupy_from].armies - 1
        searched_most = searched.territories[searched.turn.occupy_from].armies - 1
        if move.armies == searched_most:
            move.armies = most
        elif move.armies == searched.turn.occupy_min:
            move.armies = real.turn.occupy_min
        move.armies = max(real.turn.occupy_min, min(move.armies, most))
    elif move.kind == FORTIFY:
        most = movable_armies(real, move.source, move.target)
        searched_most = movable_armies(searched, move.source, move.target)
        move.armies = min(move.armies, most) if move.armies < searched_most else most
    return move


cdef Luck likeliest_luck(Tree tree, const State* real, Move move, int outcomes) noexcept:
    """Expects the searched outcomes to be listed in the tree."""
    cdef const Outcome* listed = tree.outcomes.items + tree.outcomes.count
    cdef int best = 0, index
    for index in range(outcomes):
        if listed[index].chance > listed[best].chance:
            best = index
    cdef Luck luck = listed[best].luck
    if move.kind != ATTACK:
        return luck
    cdef const Territory* target = &real.territories[move.target]
    cdef int stack = real.territories[move.source].armies
    luck.stack, luck.defenders = min(luck.stack, stack), min(luck.defenders, target.armies)
    if stack + target.armies > LARGEST_PLANNED_BATTLE or not reserve_outcomes(
        &tree.outcomes, most_endings(stack, target.armies)
    ):
        return luck
    cdef Ending* endings = tree.outcomes.endings
    cdef double most = 0
    for index in range(
        battle_endings(target.battle, stack, target.armies, move.armies, endings)
    ):
        if endings[index].chance > most:
            most = endings[index].chance
            luck.stack, luck.defenders = endings[index].stack, endings[index].defenders
    return luck


cdef int nearest_outcome(Tree tree, int outcomes, Luck luck) noexcept:
    cdef const Outcome* listed = tree.outcomes.items + tree.outcomes.count
    cdef int best = 0, least = 0x7FFFFFFF, index, distance
    for index in range(outcomes):
        distance = (
            abs(listed[index].luck.stack - luck.stack)
            + abs(listed[index].luck.defenders - luck.defenders)
            + 10_000_000 * ((listed[index].luck.defenders > 0) != (luck.defenders > 0))
        )
        if distance < least:
            best, least = index, distance
    return best


cdef list likeliest_plan(Tree tree, Game game, Move first, const Candidate* best, int depth):
    """Moves to the end of the turn, each legal after the likeliest ending of those before it."""
    cdef int mover = game.state.turn.mover
    cdef Move move = first, searched = best.move
    cdef bint on_line = True, exact = isinstance(tree, ExactSearch)
    cdef int outcomes = 0
    cdef Walk walk
    cdef Luck luck
    begin_walk(tree, &walk, best, depth)
    plan = []
    while objection(game.state, move) == NULL and len(plan) < LONGEST_WALK:
        plan.append((game, write_move(move)))
        outcomes = list_searched_outcomes(tree, &walk, searched if on_line else move)
        if outcomes == 0:
            break
        luck = likeliest_luck(tree, game.state, move, outcomes)
        game = game.after(move, &luck)
        if game.state.turn.mover != mover or game.state.turn.phase == OVER:
            break
        if on_line:
            walk_into(tree, &walk, searched, nearest_outcome(tree, outcomes, luck))
            on_line = best_known_move(tree, &walk, &searched)
        if on_line:
            move = fit_to(game.state, tree.state, searched)
            on_line = objection(game.state, move) == NULL
        if not on_line:
            # Past its last move, the search took the turn to end.
            if exact or game.state.turn.phase not in (ATTACKING, FORTIFYING):
                break
            move = Move(END_ATTACK if game.state.turn.phase == ATTACKING else END_TURN, 0, 0, 0)
    walk_back(tree, &walk)
    return plan


cdef tuple report(Tree tree, Game game, int depth, extra_moves):
    """(chances, plan, alternatives), from the root moves that deepen() left in the tree."""
    cdef bint exact = isinstance(tree, ExactSearch)
    cdef Candidate best = tree.candidates.items[0]
    cdef double[<int>MAX_PLAYERS] chances, before
    cdef double utility, value, tilt = 1
    cdef Candidate candidate
    cdef int index, seat
    cdef int walks = min(4 + tree.nodes // 1000, 256)
    mean_chances(tree, &best, depth, walks, NOBODY, chances, &utility)
    # The search counts on outplaying its opponents. A reported chance takes the players as equals,
    # so all the odds are tilted by as much as that changes the best move's leaves.
    if not exact:
        tilt = (
            (chances[tree.hero] + 1e-12) / (1 - chances[tree.hero] + 1e-12)
            * (1 - utility + 1e-12) / (utility + 1e-12)
        )
    if not best.searched and (exact or best.value == 0):
        best.value = tree.candidates.items[0].value = utility  # no time to search even one move

    options = {}
    for index in range(tree.candidates.count):
        candidate = tree.candidates.items[index]
        if index and exact and not candidate.searched:
            continue
        value = min(candidate.value, best.value)
        if tilt != 1:
            value = min(value * tilt / (value * tilt + 1 - value), 1)
        move = write_move(candidate.move)
        option = move if move[0] == TRADE or move in extra_moves else move[:3]
        if option not in options or value > options[option][1]:
            options[option] = move, value
    alternatives = list(options.values())
    value = alternatives[0][1]
    alternatives.sort(key=lambda alternative: -alternative[1])

    tree.evaluator.win_chances(&tree.observer, tree.state, NOBODY, before)
    for seat in range(<int>MAX_PLAYERS):
        chances[seat] += 1e-9 * before[seat]  # in case every leaf that was walked to is a win
    fit_chances(chances, tree.hero, value)
    cdef Move chosen = best.move if exact else with_retreat(game.state, best.move)
    if write_move(best.move) not in extra_moves:
        alternatives[0] = write_move(chosen), value
    plan = likeliest_plan(tree, game, chosen, &best, depth)
    return [chance for chance in chances[:game.state.board.players]], plan, alternatives
