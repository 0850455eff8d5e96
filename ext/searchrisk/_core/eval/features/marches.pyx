"""Marches every stack of every player over the board at once, a player to each vector lane.

It goes on until no march can be bettered, so the order of the territories does not matter, and one
more army changes no figure by more than about one. On a large map it takes back only the marches
that a move has spoilt, which ends in the very same figures as a fresh start.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from searchrisk._core.base.vectors cimport Quad, any_above, four_of, quad_max, quad_min, where_equal
from searchrisk._core.eval.features.borders cimport FRONT_ARMIES, Site
from searchrisk._core.game.board cimport (
    MAX_PLAYERS,
    MAX_WORDS,
    OWNERS,
    lowest_bit,
    next_bit,
    set_bit,
)
from searchrisk._core.game.cards cimport usual_set_worth

cdef float FAR = 1e12
cdef float LONGEST_MARCH = 10  # in new armies, besides a set's. A longer one counts as this long.

cdef Lanes[<int>OWNERS] OWN_LANE
cdef int _owner
for _owner in range(MAX_PLAYERS):
    OWN_LANE[_owner].of[_owner] = 1


cdef void start_marches(Marches* marches, const Board* board) noexcept nogil:
    cdef int index, slot, edge
    marches.floor = 0
    for index in range(board.territories):
        for slot in range(<int>USUAL_ENTRIES):
            edge = board.entries.start[index] + slot
            marches.entries[index][slot] = (
                board.entries.items[edge] if edge < board.entries.start[index + 1]
                else board.territories
            )
    for slot in range(<int>MAX_PLAYERS):
        marches.beyond[board.territories].of[slot] = -FAR


cdef inline void rank_stack(Quad* main, Quad* second, const Site* site, int half) noexcept nogil:
    cdef Quad front = OWN_LANE[site.owner].halves[half] * <float>site.tally[<int>FRONT_ARMIES]
    second[0], main[0] = quad_max(second[0], quad_min(main[0], front)), quad_max(main[0], front)


cdef inline Quad spare_beside(const Site* site, float floor, int half) noexcept nogil:
    cdef Quad spare = site.beside.halves[half] - 1
    return quad_max(spare + FAR * quad_min(spare, four_of(0)), four_of(floor))


cdef inline Quad past(const Borders* borders, int index, Quad arrival, int half) noexcept nogil:
    cdef const Site* site = &borders.sites[index]
    return arrival - (site.cost + FAR * borders.barred[site.owner].halves[half])


cdef inline void start_afresh(
    Marches* marches, const Borders* borders, int territories, float floor, int half
) noexcept nogil:
    cdef Quad main = four_of(0), second = main, beside
    cdef int index
    for index in range(territories):
        rank_stack(&main, &second, &borders.sites[index], half)
        beside = spare_beside(&borders.sites[index], floor, half)
        marches.arrival[index].halves[half] = beside
        marches.beyond[index].halves[half] = quad_max(
            past(borders, index, beside, half), four_of(floor)
        )
    marches.main_stack.halves[half], marches.second_stack.halves[half] = main, second


cdef void take_back(
    Marches* marches, Borders* borders, const Board* board, int index, Quad gone, int half
) noexcept nogil:
    """Forgets the marches that got here with `gone`, and those that went on from them.

    It raises nothing, so each figure that is left still equals the one that it came from.
    """
    cdef Quad arrival = marches.arrival[index].halves[half]
    cdef Quad before = marches.beyond[index].halves[half], beyond, onward
    cdef int edge, there
    arrival = where_equal(
        arrival, gone, quad_min(arrival, marches.beside[index].halves[half]), arrival
    )
    beyond = quad_max(past(borders, index, arrival, half), four_of(marches.floor))
    marches.arrival[index].halves[half] = arrival
    set_bit(borders.stale_sites, index)
    if not any_above(before, beyond):
        return
    beyond = marches.beyond[index].halves[half] = quad_min(before, beyond)
    gone = where_equal(before, beyond, four_of(FAR), before)
    for edge in range(board.exits.start[index], board.exits.start[index + 1]):
        there = board.exits.items[edge]
        onward = marches.arrival[there].halves[half]
        if any_above(where_equal(onward, gone, onward, four_of(-FAR)), four_of(-FAR)):
            take_back(marches, borders, board, there, gone, half)


cdef void take_back_spoilt(
    Marches* marches, Borders* borders, const Board* board, const uint64_t* changed, int half
) noexcept nogil:
    cdef Quad main = four_of(0), second = main, gone
    cdef int index = next_bit(changed, board.words, -1)
    while index >= 0:
        gone = marches.beside[index].halves[half]
        marches.beside[index].halves[half] = spare_beside(
            &borders.sites[index], marches.floor, half
        )
        take_back(marches, borders, board, index, gone, half)
        index = next_bit(changed, board.words, index)
    for index in range(board.territories):
        rank_stack(&main, &second, &borders.sites[index], half)
        marches.arrival[index].halves[half] = quad_max(
            marches.arrival[index].halves[half], marches.beside[index].halves[half]
        )
    marches.main_stack.halves[half], marches.second_stack.halves[half] = main, second


cdef inline bint march_into(
    Marches* marches, const Board* board, const Borders* borders, int index, int halves
) noexcept nogil:
    """Returns whether any player now gets there with more."""
    cdef Quad[2] arrival
    cdef Quad before, beyond
    cdef bint is_better = False
    cdef int edge, half
    for half in range(halves):
        arrival[half] = marches.arrival[index].halves[half]
    for edge in range(<int>USUAL_ENTRIES):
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
        before = marches.beyond[index].halves[half]
        beyond = past(borders, index, arrival[half], half)
        marches.arrival[index].halves[half] = arrival[half]
        marches.beyond[index].halves[half] = quad_max(before, beyond)
        is_better |= any_above(beyond, before)
    return is_better


cdef inline void march(
    Marches* marches, Borders* borders, const Board* board, int halves, int words
) noexcept nogil:
    """Sweeps again and again over the territories whose neighbours have changed."""
    cdef uint64_t[<int>MAX_WORDS] stale
    cdef uint64_t sweep, any_stale = 1, changed
    cdef int word, other, index
    for word in range(words):
        stale[word], borders.stale_sites[word] = borders.stale_sites[word], 0
    while any_stale:
        for word in range(words):
            sweep = stale[word]
            while sweep:
                index = word << 6 | lowest_bit(sweep)
                stale[word] &= ~(sweep & -sweep)
                sweep &= sweep - 1
                changed = march_into(marches, board, borders, index, halves)
                if words == 1:
                    stale[0] |= board.exit_sets[index] & -changed
                elif changed:
                    for other in range(board.exits.start[index], board.exits.start[index + 1]):
                        set_bit(stale, board.exits.items[other])
        any_stale = 0
        for word in range(words):
            any_stale |= stale[word]


cdef void update_marches(Marches* marches, Borders* borders, const State* state) noexcept nogil:
    cdef const Board* board = state.board
    cdef float floor = -LONGEST_MARCH - usual_set_worth(state, state.turn.sets_traded)
    cdef int halves = (board.players + 3) >> 2, half, word
    cdef uint64_t[<int>MAX_WORDS] changed
    # On a small map a move spoils so many marches that a fresh start is faster.
    if board.words > 1 and floor == marches.floor and not board.rules.trench:
        changed = borders.stale_sites
        for half in range(halves):
            take_back_spoilt(marches, borders, board, changed, half)
    else:
        marches.floor = floor
        for half in range(halves):
            start_afresh(marches, borders, board.territories, floor, half)
        if board.words > 1:
            memcpy(marches.beside, marches.arrival, board.territories * sizeof(Lanes))
        for word in range(board.words):
            borders.stale_sites[word] = ~<uint64_t>0
        borders.stale_sites[board.words - 1] >>= 64 * board.words - board.territories
    if board.rules.trench:
        return
    # With constants, the compiler unrolls the loops.
    if board.words == 1 and halves == 1:
        march(marches, borders, board, 1, 1)
    elif board.words == 1:
        march(marches, borders, board, 2, 1)
    elif halves == 1:
        march(marches, borders, board, 1, board.words)
    else:
        march(marches, borders, board, 2, board.words)
