# distutils: extra_compile_args = -ffinite-math-only -fno-signed-zeros -fsingle-precision-constant
"""Marches every player's main stack over the whole board at once, and prices the kills.

The constants are a least-squares fit to what the route planner asks for in played positions. The
error is little over half that of counting armies.
"""

from libc.string cimport memset

from searchrisk._core.base.vectors cimport Quad, four_of, quad_below, quad_max, quad_min
from searchrisk._core.eval.features.borders cimport FRONT_ARMIES, Site
from searchrisk._core.game.board cimport OWNERS, Board, flip_bit, lowest_bit, next_bit
from searchrisk._core.game.state cimport holdings_of
from searchrisk._core.routes.costs cimport kill_cost

cdef enum:  # in territories. With wider realms on a larger board, marching takes too long.
    VAST_BOARD = 160
    WIDE_REALM = 40

cdef float FAR = 1e12
cdef float GROUP_COST = 2.7  # to get at a group, and for the armies stranded there
cdef float SIDE_STACK_USE = 0.54
cdef float MARCH_MARGIN = 6  # beyond a group's cost, for a stack to be sure of it

cdef Lanes[<int>OWNERS] WALLS  # by owner: a stack cannot march through its own side's territory
cdef int _owner
for _owner in range(MAX_PLAYERS):
    WALLS[_owner].of[_owner] = FAR


cdef void start_marches(Marches* marches, const Board* board) noexcept nogil:
    cdef int player, index, slot, edge
    for index in range(board.territories):
        for slot in range(<int>USUAL_ENTRIES):
            edge = board.entries.start[index] + slot
            marches.entries[index][slot] = (
                board.entries.items[edge] if edge < board.entries.start[index + 1]
                else board.territories
            )
    for player in range(<int>MAX_PLAYERS):
        marches.groups[player].count = -1


cdef inline void find_groups(
    Groups* groups, const Board* board, const uint64_t* held, int words
) noexcept nogil:
    cdef uint64_t[<int>MAX_WORDS] unvisited
    cdef uint64_t reached
    cdef int listed = 0, done = 0, word, start
    for word in range(words):
        groups.held[word] = unvisited[word] = held[word]
    groups.count = 0
    start = next_bit(unvisited, words, -1)
    while start >= 0:
        flip_bit(unvisited, start)
        groups.members[listed] = start
        listed += 1
        while done < listed:
            for word in range(words):
                reached = board.link_sets[groups.members[done] * words + word]
                reached &= unvisited[word]
                unvisited[word] ^= reached
                while reached:
                    groups.members[listed] = word << 6 | lowest_bit(reached)
                    listed += 1
                    reached &= reached - 1
            done += 1
        groups.ends[groups.count] = listed
        groups.count += 1
        start = next_bit(unvisited, words, start)


cdef inline void update_groups(Groups* groups, const State* state, int player) noexcept nogil:
    cdef const uint64_t* held = holdings_of(state, player)
    cdef uint64_t changed = groups.count < 0
    cdef int word
    for word in range(0 if changed else state.board.words):
        changed |= groups.held[word] ^ held[word]
    if changed and state.board.words == 1:
        find_groups(groups, state.board, held, 1)
    elif changed:
        find_groups(groups, state.board, held, state.board.words)


cdef inline void place_stacks(
    Marches* marches, const Borders* borders, const State* state
) noexcept nogil:
    cdef const Board* board = state.board
    cdef const Groups* groups
    cdef int largest  # spare armies and territory in one number, so that max() finds both
    cdef int player, member, index
    memset(marches.beyond, 0, (board.territories + 1) * sizeof(Lanes))
    memset(&marches.main_stack, 0, sizeof(Lanes))
    for player in range(board.players):
        groups, largest = &marches.groups[player], 0
        for member in range(state.territory_count[player]):
            index = groups.members[member]
            largest = max(largest, borders.sites[index].tally[<int>FRONT_ARMIES] << 10 | index)
        index = largest & 1023
        marches.main_stack.of[player] = marches.beyond[index].of[player] = largest >> 10


cdef inline void march_into(
    Marches* marches, const Board* board, const Site* site, int index, int halves
) noexcept nogil:
    cdef Quad[2] arrival
    cdef int edge, half
    for half in range(halves):
        arrival[half] = marches.beyond[marches.entries[index][0]].halves[half]
    for edge in range(1, <int>USUAL_ENTRIES):
        for half in range(halves):
            arrival[half] = quad_max(
                arrival[half], marches.beyond[marches.entries[index][edge]].halves[half]
            )
    for edge in range(board.entries.start[index] + USUAL_ENTRIES, board.entries.start[index + 1]):
        for half in range(halves):
            arrival[half] = quad_max(
                arrival[half], marches.beyond[board.entries.items[edge]].halves[half]
            )
    for half in range(halves):
        marches.arrival[index].halves[half] = arrival[half]
        marches.beyond[index].halves[half] = quad_max(
            marches.beyond[index].halves[half],
            arrival[half] - (WALLS[site.owner].halves[half] + site.cost),
        )


cdef inline void march(
    Marches* marches, const Borders* borders, const Board* board, int halves
) noexcept nogil:
    """A sweep each way finds most marches. Finding all of them foretells games no better."""
    cdef int index, last = board.territories - 1
    for index in range(board.territories):
        march_into(marches, board, &borders.sites[index], index, halves)
        march_into(marches, board, &borders.sites[last - index], last - index, halves)


cdef inline Quad price_kill(
    Marches* marches, const Borders* borders, int victim, int half
) noexcept nogil:
    """For four killers at once. Returns what their main stacks keep in the victim's territories."""
    cdef const Groups* groups = &marches.groups[victim]
    cdef Quad none = four_of(0), main_stack = marches.main_stack.halves[half]
    cdef Quad alone = none, best_help = none, all_help = none, roaming = none
    cdef Quad weakest = four_of(FAR), arrival, beside, need, help
    cdef float cost, total = MARCH_MARGIN
    cdef int group, member = 0, index
    for group in range(groups.count):
        cost, arrival, beside = 0, none, none
        while member < groups.ends[group]:
            index = groups.members[member]
            member += 1
            cost += borders.sites[index].cost
            arrival = quad_max(arrival, marches.arrival[index].halves[half])
            beside = quad_max(beside, borders.sites[index].beside.halves[half])
            roaming += marches.beyond[index].halves[half]
        beside = quad_below(beside - 1, main_stack)  # so as not to count the main one twice
        need = cost + GROUP_COST - SIDE_STACK_USE * beside - quad_min(beside, none)
        need = quad_max(need, none)
        help = need * quad_min(arrival * <float>(1 / (cost + MARCH_MARGIN)), four_of(1))
        total += cost + GROUP_COST
        alone += need
        all_help += help
        best_help, weakest = quad_max(best_help, help), quad_min(weakest, arrival)
    need = alone * <float>1.2 - <float>5.7
    marches.later_kill_price[victim].halves[half] = need
    marches.kill_price[victim].halves[half] = (
        need
        - <float>0.6 * best_help
        - <float>0.52 * quad_min(all_help, main_stack)
        - <float>0.7 * quad_max(weakest - total, none)
    )
    return roaming


cdef inline bint kills_are_far_off(const State* state) noexcept nogil:
    cdef int player
    if state.board.territories <= VAST_BOARD:
        return False
    for player in range(state.board.players):
        if 0 < state.territory_count[player] <= WIDE_REALM:
            return False
    return True


cdef void price_by_totals(Marches* marches, const Borders* borders, const State* state) noexcept nogil:
    cdef float front, cost
    cdef int killer, victim
    memset(marches.arrival, 0, state.board.territories * sizeof(Lanes))
    for killer in range(state.board.players):
        front = borders.tally[killer][<int>FRONT_ARMIES]
        marches.main_stack.of[killer] = borders.front_squares[killer] / (front + 1)
        marches.roaming.of[killer] = 0
        for victim in range(state.board.players):
            cost = <float>1.4 * kill_cost(state, victim)
            marches.later_kill_price[victim].of[killer] = cost
            marches.kill_price[victim].of[killer] = cost - front / 2


cdef void update_marches(Marches* marches, const Borders* borders, const State* state) noexcept nogil:
    cdef const Board* board = state.board
    cdef Quad roaming
    cdef int player, half
    if kills_are_far_off(state):
        price_by_totals(marches, borders, state)
        return
    for player in range(board.players):
        update_groups(&marches.groups[player], state, player)
    place_stacks(marches, borders, state)
    if board.players <= 4:  # a constant, so that the compiler unrolls the loops
        march(marches, borders, board, 1)
    else:
        march(marches, borders, board, 2)
    for half in range((board.players + 3) >> 2):
        roaming = -marches.main_stack.halves[half]
        for player in range(board.players):
            roaming += price_kill(marches, borders, player, half)
        marches.roaming.halves[half] = roaming
