"""Prices every kill without planning a route, from where the stacks can march.

The constants are a least-squares fit to what the route planner asks for in played positions.
"""

from searchrisk._core.base.vectors cimport Quad, four_of, quad_max, quad_min
from searchrisk._core.eval.features.borders cimport FACING
from searchrisk._core.game.board cimport (
    LINK_TERRITORY,
    Board,
    flip_bit,
    has_bit,
    lowest_bit,
    next_bit,
)
from searchrisk._core.game.state cimport holdings_of

cdef float FAR = 1e12
cdef float GROUP_COST = 2.7  # to get at a group, and for the armies stranded there
cdef float SIDE_STACK_USE = 0.54


cdef void start_kill_prices(KillPrices* prices) noexcept nogil:
    cdef int player
    for player in range(<int>MAX_PLAYERS):
        prices.groups[player].count = -1


cdef inline void find_groups(
    Groups* groups, const Board* board, const uint64_t* held, int words
) noexcept nogil:
    cdef uint64_t[<int>MAX_WORDS] unvisited
    cdef uint64_t reached
    cdef int listed = 0, done = 0, word, start, edge, there
    for word in range(words):
        groups.held[word] = unvisited[word] = held[word]
    groups.count = 0
    start = next_bit(unvisited, words, -1)
    while start >= 0:
        flip_bit(unvisited, start)
        groups.members[listed] = start
        listed += 1
        while done < listed and words > 1:  # a few neighbours are sooner seen than a long set
            for edge in range(
                board.links.start[groups.members[done]], board.links.start[groups.members[done] + 1]
            ):
                there = groups.members[listed] = board.links.items[edge] & LINK_TERRITORY
                listed += has_bit(unvisited, there)
                unvisited[there >> 6] &= ~(<uint64_t>1 << (there & 63))
            done += 1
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


cdef inline void price_kill(
    KillPrices* prices, const Marches* marches, const Borders* borders, int victim, int half
) noexcept nogil:
    """For four killers at once."""
    cdef const Groups* groups = &prices.groups[victim]
    cdef Quad none = four_of(0), second_stack = marches.second_stack.halves[half]
    cdef Quad detours = none, used = none, aside = none
    cdef Quad best = four_of(-FAR), worst = four_of(FAR), arrival, beside
    cdef Lanes facing
    cdef float cost, total = 0
    cdef int group, member = 0, index
    for group in range(groups.count):
        cost, arrival, beside = 1, four_of(-FAR), four_of(1)
        while member < groups.ends[group]:
            index = groups.members[member]
            member += 1
            cost += borders.sites[index].cost
            arrival = quad_max(arrival, marches.arrival[index].halves[half])
            beside = quad_max(beside, borders.sites[index].beside.halves[half])
        beside -= 1
        total += cost
        detours -= quad_min(arrival, none)
        used += quad_min(quad_max(arrival, none), four_of(cost))
        aside += quad_min(SIDE_STACK_USE * quad_min(beside, second_stack), four_of(cost))
        best, worst = quad_max(best, arrival), quad_min(worst, arrival)
    for index in range(4 * half, 4 * half + 4):
        facing.of[index] = borders.tally[index][<int>FACING + victim]
    cdef Quad main = marches.main_stack.halves[half]
    prices.later[victim].halves[half] = (
        <float>1.2 * (total + (GROUP_COST - <float>1) * groups.count - aside) - <float>5.7
    )
    prices.now[victim].halves[half] = (
        <float>(1.08 * total + 2.25 * groups.count - 4.7)
        - <float>0.45 * detours  # which the other terms count too heavily
        - <float>0.65 * quad_min(used, main + second_stack)
        - <float>0.18 * quad_min(best, four_of(total))
        - <float>0.15 * quad_min(facing.halves[half], four_of(total))
        - <float>0.17 * quad_max(best - total, none)
        - <float>1.37 * quad_min(worst, none)
    )


cdef void update_kill_prices(
    KillPrices* prices, const Marches* marches, const Borders* borders, const State* state
) noexcept nogil:
    cdef int victim, half
    for victim in range(state.board.players):
        update_groups(&prices.groups[victim], state, victim)
        prices.now[victim].halves[0] = prices.now[victim].halves[1] = four_of(0)
        prices.later[victim] = prices.now[victim]  # in a draft, a player may hold nothing yet
        for half in range((state.board.players + 3) >> 2 if prices.groups[victim].count else 0):
            price_kill(prices, marches, borders, victim, half)
