"""Finds the different ways to play the rest of a turn, by a search for each kind of turn.

A trade is searched from the position after it. So are the best first moves, and those that the
caller asks about. Each then gets a root of its own, where the search looks hardest for plans.
"""

from searchrisk._core.advice.ways cimport (
    LONGEST_OPENING,
    MOST_COMPARED,
    MOST_WAYS,
    Branch,
    Way,
    classify,
    enter,
    open_with,
    rank_ways,
)
from searchrisk._core.game.legal cimport best_trade, trade_is_forced
from searchrisk._core.game.rules cimport END_ATTACK, OCCUPY, PLACE, TRADE, Move
from searchrisk._core.game.state cimport ATTACKING, FORTIFYING, OVER, PLACING, State
from searchrisk._core.search.budget cimport now
from searchrisk._core.search.candidates cimport (
    ASKED_ABOUT,
    KEEPS_CARDS,
    NO_ATTACK,
    ONE_CONQUEST,
    Candidate,
    sort_by_value,
)
from searchrisk._core.search.tree cimport Tree
from searchrisk._core.search.walks cimport Walk, walk_back

cdef enum:
    WAYS_A_SEQUEL = 4
    MOST_BRANCHES = 34  # with and without a trade, for the root and for each move asked about

cdef double QUIET_SHARE = 0.06  # of the allowance, for each of the two quiet searches
cdef double SEQUEL_SHARE = 0.25  # and for each search after a first move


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
    enter(team.leader, &walk, branch)
    cdef int depth = team.search(request), count = team.leader.candidates.count - base
    cdef Candidate* items = team.leader.candidates.items + base
    if not team.budget.out_of_memory:
        sort_by_value(items + 1, count - 1)
        for index in range(count):
            if items[index].cost == ASKED_ABOUT:
                add_way(ways, branch, &items[index], depth, True)
            elif index == 0 or (index < most and items[index].bonus > -1) or (
                most > 1 and items[index].move.kind == END_ATTACK
            ):
                add_way(ways, branch, &items[index], depth, is_asked)
    if branch.length == 0 and branch.restraint <= KEEPS_CARDS:
        walk.plans = team.leader.candidates.plans.count
    else:
        team.leader.candidates.count = base
    walk_back(team.leader, &walk)
    for index in range(found, ways.count):
        classify(team.leader, &ways.items[index])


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
    enter(tree, &walk, &branch)
    if not trade_is_forced(tree.state):
        branches[0], count = branch, 1
        branches[0].restraint = KEEPS_CARDS
    while (
        branch.length < LONGEST_OPENING
        and (branch.length == plain or trade_is_forced(tree.state))
        and best_trade(tree.state, &trade)
    ):
        open_with(tree, &walk, trade)
        branch.opening[branch.length] = trade
        branch.length += 1
    if branch.length > plain:
        branches[count] = branch
        count += 1
    walk_back(tree, &walk)
    return count


cdef int phase_after(Tree tree, const Branch* branch, Move move) noexcept nogil:
    """OVER unless the move can follow in the opening: it throws no dice, and leaves more to do."""
    cdef Walk walk
    if move.kind not in (PLACE, TRADE, OCCUPY, END_ATTACK) or branch.length == LONGEST_OPENING:
        return OVER
    enter(tree, &walk, branch)
    open_with(tree, &walk, move)
    cdef int phase = tree.state.turn.phase if tree.state.turn.mover == tree.hero else OVER
    walk_back(tree, &walk)
    return phase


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
    if not ways.ranked[0].is_asked:
        while branch.length and branch.opening[branch.length - 1].kind != TRADE:
            branch.length -= 1
    elif branch.length and branch.opening[0].kind != TRADE:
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


cdef void find_sequels(
    Team team, Ways* ways, const Request* request, double deadline, int64_t node_limit, int wanted
) noexcept nogil:
    """Other turns after the best first moves, which one poor sequel must not condemn."""
    cdef const Way* way
    cdef Branch branch
    for way in ways.ranked[:min(ways.count, WAYS_A_SEARCH)]:
        branch = way.branch
        if wanted and not way.is_asked and (
            phase_after(team.leader, &branch, way.first.move) in (ATTACKING, FORTIFYING)
        ):
            branch.opening[branch.length] = way.first.move
            branch.length += 1
            allow_share(team, deadline, node_limit, 1.0 / (wanted + 1))
            search_branch(team, ways, request, &branch, WAYS_A_SEQUEL, False)
            wanted -= 1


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
    cdef int sequels = allowance.sequels
    cdef double later_share = quiet * 2 * QUIET_SHARE
    if state.turn.phase == ATTACKING:  # only stopping has a sequel, and a small one
        sequels = min(sequels, 1)
        later_share += sequels * QUIET_SHARE / 2
    elif state.turn.phase != FORTIFYING:
        later_share += sequels * SEQUEL_SHARE
    for index in range(request.extra_count):
        branch.length = 0
        if phase_after(team.leader, &branch, request.extra_moves[index]) != OVER:
            branch.opening[0], branch.length = request.extra_moves[index], 1
            count += add_branches(team.leader, branches + count, branch)
        else:
            root_moves[at_root.extra_count] = request.extra_moves[index]
            at_root.extra_count += 1
    for index in range(count):
        allow_share(team, deadline, allowance.nodes, 1 / (count - index + count * later_share))
        search_branch(
            team, ways, &further if branches[index].length else &at_root, &branches[index],
            WAYS_A_SEARCH if index < own else 1, index >= own,
        )
    rank_ways(ways)
    find_sequels(team, ways, &further, deadline, allowance.nodes, sequels)
    rank_ways(ways)
    if quiet and ways.count:
        find_quiet_ways(team, ways, &further, deadline, allowance.nodes)
        rank_ways(ways)
