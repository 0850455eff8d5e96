"""Finds the different ways to play the rest of a turn, by a search for each kind of turn.

A trade is searched from the position after it, and so is a move that the caller asks about. Each
then gets a root of its own, where the search looks hardest for plans.
"""

from libc.string cimport memset

from searchrisk._core.base.rng cimport scramble
from searchrisk._core.game.legal cimport best_trade, trade_is_forced
from searchrisk._core.game.rules cimport (
    FORTIFY,
    OCCUPY,
    PLACE,
    TRADE,
    Luck,
    Undo,
    do_move,
    undo_move,
)
from searchrisk._core.game.state cimport (
    ATTACKING,
    OVER,
    PLACING,
    UNKNOWN,
    Card,
    State,
    next_held,
)
from searchrisk._core.search.budget cimport now
from searchrisk._core.search.candidates cimport (
    ASKED_ABOUT,
    KEEPS_CARDS,
    NO_ATTACK,
    ONE_CONQUEST,
    sort_by_value,
)
from searchrisk._core.search.walks cimport (
    LIKELIEST,
    add_chances,
    begin_walk,
    visit_leaves,
    walk_back,
    walk_to_leaf,
)

cdef enum:
    MOST_BRANCHES = 34  # with and without a trade, for the root and for each move asked about

cdef double QUIET_SHARE = 0.06  # of the allowance, for each of the two quiet searches
cdef Luck NO_LUCK = Luck(0, 0, Card(UNKNOWN, -1), False)


cdef void enter(Tree tree, Walk* walk, const Branch* branch) noexcept nogil:
    cdef int index
    tree.candidates.restraint = branch.restraint
    for index in range(branch.length):
        do_move(tree.state, branch.opening[index], &NO_LUCK, &walk.undos[index])
    walk.length = branch.length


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
    way.ending = way.likeness = way.purpose = state.territories_key + state.turn.cards_key
    if phase == PLACING or phase == ATTACKING:
        way.purpose = land + state.turn.sets_traded
        way.likeness = way.purpose + scramble(~<uint64_t>main_stack)
        if phase == PLACING and way.first.move.kind == PLACE:
            way.likeness += way.first.move.target << 16
    elif move.kind == FORTIFY:
        way.purpose = move.source << 16 | move.target
    walk_back(tree, &walk)


cdef void add_way(
    Ways* ways, const Branch* branch, const Candidate* first, int depth, bint is_asked
) noexcept nogil:
    if ways.count == MOST_WAYS:
        return
    cdef Way* way = &ways.items[ways.count]
    way.branch, way.first, way.depth, way.is_asked = branch[0], first[0], depth, is_asked
    way.trial, way.score = -1, first.value
    if first.plan != NULL:
        way.plan = first.plan[0]
        way.first.plan = &way.plan
    ways.ranked[ways.count] = way
    ways.count += 1


cdef void search_branch(
    Team team, Ways* ways, const Request* request, const Branch* branch, int most, bint is_asked
) noexcept nogil:
    """Adds its best `most` ways. The root's own moves stay in the tree, as the alternatives."""
    cdef int base = team.leader.candidates.count, found = ways.count, index
    cdef Walk walk
    walk.plans = team.leader.candidates.plans.count
    enter(team.leader, &walk, branch)
    cdef int depth = team.search(request), count = team.leader.candidates.count - base
    cdef Candidate* items = team.leader.candidates.items + base
    if not team.budget.out_of_memory:
        sort_by_value(items + 1, count - 1)
        for index in range(count):
            if items[index].cost == ASKED_ABOUT:
                add_way(ways, branch, &items[index], depth, True)
            elif index < most and (index == 0 or items[index].bonus > -1):
                add_way(ways, branch, &items[index], depth, is_asked)
    if branch.length == 0 and branch.restraint <= KEEPS_CARDS:
        walk.plans = team.leader.candidates.plans.count
    else:
        team.leader.candidates.count = base
    walk_back(team.leader, &walk)
    for index in range(found, ways.count):
        classify(team.leader, &ways.items[index])


cdef void rank_ways(Ways* ways) noexcept nogil:
    cdef Way* way
    cdef int index, place
    for index in range(1, ways.count):
        way, place = ways.ranked[index], index
        while place > 0 and ways.ranked[place - 1].score < way.score:
            ways.ranked[place] = ways.ranked[place - 1]
            place -= 1
        ways.ranked[place] = way


cdef void find_plain_ways(Team team, Ways* ways, const Request* request, int most) noexcept nogil:
    """By one search, within the team's present limits."""
    cdef Branch root
    root.length = root.restraint = ways.count = 0
    search_branch(team, ways, request, &root, most, False)


cdef int add_branches(Tree tree, Branch* branches, Branch branch) noexcept nogil:
    """The branch without a trade and with one, as far as each is allowed. Returns how many."""
    cdef int count = 0, plain = branch.length
    cdef Move trade
    cdef Walk walk
    walk.plans = tree.candidates.plans.count
    enter(tree, &walk, &branch)
    if not trade_is_forced(tree.state):
        branches[0], count = branch, 1
        branches[0].restraint = KEEPS_CARDS
    while (
        branch.length < LONGEST_OPENING
        and (branch.length == plain or trade_is_forced(tree.state))
        and best_trade(tree.state, &trade)
    ):
        do_move(tree.state, trade, &NO_LUCK, &walk.undos[walk.length])
        branch.opening[branch.length] = trade
        branch.length = walk.length = branch.length + 1
    if branch.length > plain:
        branches[count] = branch
        count += 1
    walk_back(tree, &walk)
    return count


cdef bint can_open(State* state, Move move) noexcept nogil:
    """Whether the move throws no dice, and leaves the mover more to do."""
    cdef int mover = state.turn.mover
    cdef Undo undo
    if move.kind not in (PLACE, TRADE, OCCUPY) or state.turn.phase < PLACING:
        return False
    do_move(state, move, &NO_LUCK, &undo)
    cdef bint goes_on = state.turn.mover == mover and state.turn.phase != OVER
    undo_move(state, &undo)
    return goes_on


cdef inline void allow_share(
    Team team, double deadline, int64_t node_limit, double share
) noexcept nogil:
    """Of what is left. So what one search does not use goes to the next."""
    cdef double time = now()
    cdef int64_t nodes = team.count_nodes()
    nodes += <int64_t>(share * min(node_limit - nodes, <int64_t>1 << 60))
    team.allow(time + share * (deadline - time), nodes)


cdef void find_quiet_ways(
    Team team, Ways* ways, const Request* request, double deadline, int64_t node_limit
) noexcept nogil:
    """They trade if the best way does."""
    cdef Branch branch = ways.ranked[0].branch
    cdef int phase = team.leader.state.turn.phase
    if ways.ranked[0].is_asked and branch.length and branch.opening[0].kind != TRADE:
        if trade_is_forced(team.leader.state):
            return
        branch.length, branch.restraint = 0, KEEPS_CARDS
    branch.restraint |= ONE_CONQUEST
    allow_share(team, deadline, node_limit, 0.5 if phase == PLACING else 1)
    search_branch(team, ways, request, &branch, 1, False)
    if phase == PLACING:  # later on, sitting still is a move of the root
        branch.restraint |= NO_ATTACK
        allow_share(team, deadline, node_limit, 1)
        search_branch(team, ways, request, &branch, 1, False)


cdef void find_ways(
    Team team, Ways* ways, const Request* request, Allowance allowance
) noexcept nogil:
    cdef State* state = team.leader.state
    cdef double deadline = now() + allowance.seconds
    cdef Branch[<int>MOST_BRANCHES] branches
    cdef Move[<int>MOST_COMPARED] root_moves
    cdef Request at_root = Request(request.depth, False, NULL, 0, 0), further = at_root
    cdef Branch branch
    at_root.extra_moves = root_moves
    branch.length = branch.restraint = ways.count = 0
    cdef int own = add_branches(team.leader, branches, branch), count = own, index
    cdef bint quiet = allowance.for_quiet_ways and not state.turn.conquered and (
        state.turn.phase == PLACING or state.turn.phase == ATTACKING
    )
    for index in range(request.extra_count):
        if can_open(state, request.extra_moves[index]):
            branch.opening[0], branch.length = request.extra_moves[index], 1
            count += add_branches(team.leader, branches + count, branch)
        else:
            root_moves[at_root.extra_count] = request.extra_moves[index]
            at_root.extra_count += 1
    for index in range(count):
        allow_share(
            team, deadline, allowance.nodes,
            1 / (count - index + quiet * count * 2 * QUIET_SHARE),
        )
        search_branch(
            team, ways, &further if branches[index].length else &at_root, &branches[index],
            WAYS_A_SEARCH if index < own else 1, index >= own,
        )
    rank_ways(ways)
    if quiet and ways.count:
        find_quiet_ways(team, ways, &further, deadline, allowance.nodes)
        rank_ways(ways)
