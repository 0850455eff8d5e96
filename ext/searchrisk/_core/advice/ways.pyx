"""Walks along a way, weighs where it ends, and tells which ways are alike."""

from libc.string cimport memset

from searchrisk._core.base.rng cimport scramble
from searchrisk._core.game.goals cimport has_won
from searchrisk._core.game.rules cimport FORTIFY, PLACE, Luck, do_move
from searchrisk._core.game.state cimport ATTACKING, OVER, PLACING, UNKNOWN, Card, State, next_held
from searchrisk._core.search.walks cimport (
    LIKELIEST,
    add_chances,
    begin_walk,
    visit_leaves,
    walk_back,
    walk_to_leaf,
)

cdef Luck NO_LUCK = Luck(0, 0, Card(UNKNOWN, -1), False)


cdef void open_with(Tree tree, Walk* walk, Move move) noexcept nogil:
    """Walks through a move that throws no dice."""
    do_move(tree.state, move, &NO_LUCK, &walk.undos[walk.length])
    walk.length += 1


cdef void enter(Tree tree, Walk* walk, const Branch* branch) noexcept nogil:
    cdef int index
    tree.candidates.restraint = branch.restraint
    walk.length, walk.plans = 0, tree.candidates.plans.count
    for index in range(branch.length):
        open_with(tree, walk, branch.opening[index])


cdef void begin_way(Tree tree, Walk* walk, const Way* way) noexcept nogil:
    """Walks through the opening. The way's next move is way.first.move."""
    begin_walk(tree, walk, &way.first, way.depth)
    enter(tree, walk, &way.branch)


cdef void weigh_leaf(Tree tree, double weight, void* context) noexcept nogil:
    cdef Way* way = <Way*>context
    add_chances(tree, weight, way.chances)
    way.expected -= weight * tree.judge()


cdef void weigh_leaves(Tree tree, Way* way) noexcept nogil:
    cdef Walk walk
    memset(way.chances, 0, sizeof(way.chances))
    way.expected = 0
    begin_way(tree, &walk, way)
    visit_leaves(tree, &walk, way.first.move, 1, weigh_leaf, way)
    walk_back(tree, &walk)
    if way.first.value == 0 and not way.first.searched:  # no time even for this move
        way.score = way.first.value = -way.expected
    cdef double chance = way.chances[tree.hero] * tree.sharers
    way.expected += chance + tree.with_armies(way.first.value, -way.first.bonus)
    way.expected = min(max(way.expected, chance / 2), 1)


cdef int first_placed(const Way* way) noexcept nogil:
    """The territory of its first placement, or -1."""
    cdef int index
    for index in range(way.branch.length):
        if way.branch.opening[index].kind == PLACE:
            return way.branch.opening[index].target
    return way.first.move.target if way.first.move.kind == PLACE else -1


cdef void classify(Tree tree, Way* way) noexcept nogil:
    cdef const State* state = tree.state
    cdef int phase = state.turn.phase, main_stack = -1, index
    cdef Move move = first_move(way)
    cdef uint64_t land = 0
    cdef Walk walk
    begin_way(tree, &walk, way)
    walk_to_leaf(tree, &walk, way.first.move, LIKELIEST)
    index = next_held(state, tree.hero, -1)
    while index >= 0:
        land += scramble(index + 1)
        if main_stack < 0 or (
            state.territories[index].armies > state.territories[main_stack].armies
        ):
            main_stack = index
        index = next_held(state, tree.hero, index)
    way.winning_land = 0
    if state.turn.phase == OVER and has_won(state, tree.hero):
        way.winning_land = state.territory_count[tree.hero]
    way.ending = way.likeness = way.purpose = state.territories_key + state.turn.cards_key
    if phase == PLACING or phase == ATTACKING:
        way.purpose = land + state.turn.sets_traded
        way.likeness = way.purpose + scramble(~<uint64_t>main_stack)
        if phase == PLACING:
            way.likeness += first_placed(way) << 16
    elif move.kind == FORTIFY:
        way.purpose = move.source << 16 | move.target
    walk_back(tree, &walk)


cdef void rank_ways(Ways* ways) noexcept nogil:
    cdef Way* way
    cdef int index, place
    for index in range(1, ways.count):
        way, place = ways.ranked[index], index
        while place > 0 and ways.ranked[place - 1].score < way.score:
            ways.ranked[place] = ways.ranked[place - 1]
            place -= 1
        ways.ranked[place] = way
