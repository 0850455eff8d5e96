"""Marches every stack of every player over the board at once, a player to each vector lane.

It goes on until no march can be bettered, so the order of the territories does not matter, and one
more army changes no figure by more than about one.
"""

from libc.stdint cimport uint64_t

from searchrisk._core.base.vectors cimport Quad, any_above, four_of, quad_max, quad_min
from searchrisk._core.eval.features.borders cimport FRONT_ARMIES, Site
from searchrisk._core.game.board cimport MAX_PLAYERS, MAX_WORDS, OWNERS, lowest_bit
from searchrisk._core.game.cards cimport usual_set_worth

cdef float FAR = 1e12
cdef float LONGEST_MARCH = 10  # in new armies, besides a set's. A longer one counts as this long.

cdef Lanes[<int>OWNERS] OWN_LANE
cdef int _owner
for _owner in range(MAX_PLAYERS):
    OWN_LANE[_owner].of[_owner] = 1


cdef void start_marches(Marches* marches, const Board* board) noexcept nogil:
    cdef int index, slot, edge
    for index in range(board.territories):
        for slot in range(<int>USUAL_ENTRIES):
            edge = board.entries.start[index] + slot
            marches.entries[index][slot] = (
                board.entries.items[edge] if edge < board.entries.start[index + 1]
                else board.territories
            )
    for slot in range(<int>MAX_PLAYERS):
        marches.beyond[board.territories].of[slot] = -FAR


cdef inline void take_first_step(
    Marches* marches, const Borders* borders, int territories, float floor, int half
) noexcept nogil:
    """The borders already know the stacks beside each territory."""
    cdef Quad main = four_of(0), second = main, own, front, beside
    cdef const Site* site
    cdef int index
    for index in range(territories):
        site = &borders.sites[index]
        own = OWN_LANE[site.owner].halves[half]
        front = own * <float>site.tally[<int>FRONT_ARMIES]
        second, main = quad_max(second, quad_min(main, front)), quad_max(main, front)
        beside = site.beside.halves[half] - 1
        beside = quad_max(beside + FAR * quad_min(beside, four_of(0)), four_of(floor))
        marches.arrival[index].halves[half] = beside
        marches.beyond[index].halves[half] = quad_max(
            beside - site.cost - FAR * borders.barred[site.owner].halves[half], four_of(floor)
        )
    marches.main_stack.halves[half], marches.second_stack.halves[half] = main, second


cdef inline bint march_into(
    Marches* marches, const Board* board, const Borders* borders, int index, int halves
) noexcept nogil:
    """Returns whether any player now gets there with more."""
    cdef const Site* site = &borders.sites[index]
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
        beyond = arrival[half] - (site.cost + FAR * borders.barred[site.owner].halves[half])
        marches.arrival[index].halves[half] = arrival[half]
        marches.beyond[index].halves[half] = quad_max(before, beyond)
        is_better |= any_above(beyond, before)
    return is_better


cdef inline void march(
    Marches* marches, const Borders* borders, const Board* board, int halves, int words
) noexcept nogil:
    """Sweeps again and again over the territories whose neighbours have changed."""
    cdef uint64_t[<int>MAX_WORDS] stale
    cdef uint64_t sweep, any_stale = 1, changed
    cdef int word, other, index
    for word in range(words):
        stale[word] = ~<uint64_t>0
    stale[words - 1] >>= 64 * words - board.territories
    while any_stale:
        for word in range(words):
            sweep = stale[word]
            while sweep:
                index = word << 6 | lowest_bit(sweep)
                stale[word] &= ~(sweep & -sweep)
                sweep &= sweep - 1
                changed = march_into(marches, board, borders, index, halves)
                for other in range(words):
                    stale[other] |= board.exit_sets[index * words + other] & -changed
        any_stale = 0
        for word in range(words):
            any_stale |= stale[word]


cdef void update_marches(
    Marches* marches, const Borders* borders, const State* state
) noexcept nogil:
    cdef const Board* board = state.board
    cdef float floor = -LONGEST_MARCH - usual_set_worth(state, state.turn.sets_traded)
    cdef int halves = (board.players + 3) >> 2, half
    for half in range(halves):
        take_first_step(marches, borders, board.territories, floor, half)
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
