"""What a way is for, and what the others could do after it. Each is (kind, target, chance)."""

from libc.string cimport memset

from searchrisk._core.advice.ways cimport begin_way
from searchrisk._core.battle.forecast cimport win_chance
from searchrisk._core.eval.features.inputs cimport FINISH_CHANCE, Features
from searchrisk._core.eval.features.observer cimport observe
from searchrisk._core.game.board cimport (
    MAX_CONTINENTS,
    MAX_PLAYERS,
    NOBODY,
    TERRITORY_COUNT,
    is_contender,
)
from searchrisk._core.game.cards cimport next_set_worth, set_chance
from searchrisk._core.game.goals cimport is_duel, is_playing, mission_in_force, prey_of
from searchrisk._core.game.rules cimport income
from searchrisk._core.game.sides cimport are_foes
from searchrisk._core.game.state cimport (
    DESTROY,
    HOLD_TERRITORIES,
    OVER,
    PLACING,
    Mission,
    holds_continent,
)
from searchrisk._core.routes.plans cimport (
    AIMS,
    BREAK_CONTINENT,
    KILL,
    REACH_GOAL,
    SWEEP,
    TAKE_CONTINENT,
    Plans,
    add_plans,
)
from searchrisk._core.search.walks cimport Walk, visit_leaves, walk_back

cdef enum:
    ATTEMPTS = 8  # of the route planner

cdef double WORTH_SAYING = 0.1


cdef struct Tally:  # the chance of each achievement
    const State* root
    double win
    double conquest
    double kill[<int>MAX_PLAYERS]
    double take[<int>MAX_CONTINENTS]
    double spoil[<int>MAX_CONTINENTS]


cdef inline int holder_of(const State* state, int continent) noexcept nogil:
    """NOBODY if no player is paid for it."""
    cdef int first = state.board.members.start[continent]
    if first == state.board.members.start[continent + 1] or state.board.bonus[continent] <= 0:
        return NOBODY
    cdef int owner = state.territories[state.board.members.items[first]].owner
    if owner == NOBODY or not is_contender(state.board, owner):
        return NOBODY
    return owner if holds_continent(state, continent, owner) else NOBODY


cdef void count_leaf(Tree tree, double weight, void* context) noexcept nogil:
    cdef Tally* tally = <Tally*>context
    cdef const State* root = tally.root
    cdef const State* leaf = tree.state
    cdef int hero = tree.hero, index, before, after
    tally.win += weight * (leaf.turn.winner == hero)
    tally.conquest += weight * (leaf.territory_count[hero] > root.territory_count[hero])
    for index in range(root.board.players):
        tally.kill[index] += weight * (is_playing(root, index) and not is_playing(leaf, index))
    for index in range(root.board.continents):
        before, after = holder_of(root, index), holder_of(leaf, index)
        tally.take[index] += weight * (after == hero and before != hero)
        tally.spoil[index] += weight * (before != NOBODY and after != before)


cdef list aims_of(Tree tree, const State* root, const Way* way):
    """The greatest first. `conquest` is of any territory."""
    cdef Tally tally
    cdef Walk walk
    cdef int index
    memset(&tally, 0, sizeof(tally))
    tally.root = root
    begin_way(tree, &walk, way)
    visit_leaves(tree, &walk, way.first.move, 1, count_leaf, &tally)
    walk_back(tree, &walk)
    aims = [("win", -1, tally.win)]
    aims += [("eliminate", index, tally.kill[index]) for index in range(root.board.players)]
    for index in range(root.board.continents):
        if tally.take[index] > WORTH_SAYING:
            aims.append(("take_continent", index, tally.take[index]))
    for index in range(root.board.continents):
        if tally.spoil[index] > WORTH_SAYING >= tally.take[index]:
            aims.append(("break_continent", index, tally.spoil[index]))
    aims = [aim for aim in aims if aim[2] > WORTH_SAYING]
    if tally.conquest > 0 and root.turn.phase >= PLACING:
        aims.append(("conquest", -1, tally.conquest))
    return [(kind, target, min(chance, 1.0)) for kind, target, chance in aims]


cdef double hold_chance(const State* state, int index) noexcept nogil:
    """Against the strongest neighbour, with all of that player's income on it."""
    cdef int owner = state.territories[index].owner, attackers = 0, edge, rival, source
    for edge in range(state.board.entries.start[index], state.board.entries.start[index + 1]):
        source = state.board.entries.items[edge]
        rival = state.territories[source].owner
        if rival != NOBODY and is_playing(state, rival) and (prey_of(state, rival) >> owner) & 1:
            attackers = max(attackers, state.territories[source].armies - 1 + income(state, rival))
    return 1 - win_chance(
        state.territories[index].battle, attackers, state.territories[index].armies
    )


cdef tuple name_aim(const State* state, int aim, int hero):
    """(kind, target) of the mover's plan; None if it need not worry the hero."""
    cdef Mission mission = mission_in_force(state, state.turn.mover)
    if aim == REACH_GOAL or aim < TAKE_CONTINENT and (
        is_duel(state) or (mission.kind == DESTROY and mission.first == aim - KILL)
    ):
        return "win", -1
    if aim < TAKE_CONTINENT:
        return "eliminate", aim - KILL
    if aim < BREAK_CONTINENT:
        return "take_continent", aim - TAKE_CONTINENT
    if aim != SWEEP and holder_of(state, aim - BREAK_CONTINENT) == hero:
        return "break_continent", aim - BREAK_CONTINENT
    return None


cdef add_threats(dict chances, Tree tree, int armies, double weight):
    cdef Plans* plans = &tree.candidates.plans
    cdef int first = plans.count, index
    tree.state.turn.to_place = armies
    add_plans(plans, tree.state, False, ATTEMPTS)
    best = {}
    for index in range(first, plans.count):
        aim = name_aim(tree.state, plans.items[index].recipe % AIMS, tree.hero)
        best[aim] = max(best.get(aim, 0), plans.items[index].chance)
    plans.count = first
    for aim, chance in best.items():
        chances[aim] = chances.get(aim, 0) + weight * chance


cdef list threats_in(Tree tree, const State* root, const State* after):
    """Each with its player in front, who is taken to move next and to trade any set."""
    cdef State* state = tree.state
    cdef Features features
    cdef double has_set
    cdef int rival
    threats = []
    for rival in range(root.board.players if PLACING <= after.turn.phase < OVER else 0):
        if not are_foes(root.board, rival, tree.hero) or not is_playing(after, rival):
            continue
        tree.return_to(after)
        state.turn.mover, state.turn.phase, state.turn.conquered = rival, PLACING, False
        state.turn.serial += 1
        has_set, armies, chances = set_chance(state, rival, 0), income(state, rival), {}
        if has_set < 1:
            add_threats(chances, tree, armies, 1 - has_set)
        if has_set > 0:
            set_worth = next_set_worth(state, rival)
            add_threats(chances, tree, armies + set_worth, has_set)
        if state.board.rules.goal == TERRITORY_COUNT or (
            mission_in_force(state, rival).kind == HOLD_TERRITORIES
        ):  # no route is planned for a number of territories
            state.turn.to_place = armies
            observe(&tree.observer, state, NOBODY, &features)
            finish = features.players[0][<int>FINISH_CHANCE]
            chances["win", -1] = max(chances.get(("win", -1), 0), finish)
        threats += [
            (rival, *aim, min(chance, 1.0))
            for aim, chance in chances.items() if aim and chance > WORTH_SAYING
        ]
    tree.return_to(root)
    return threats
