# Who is hostile to whom. Everything that attacks, defends or supports asks here.

from libc.stdint cimport uint64_t

from searchrisk._core.game.board cimport Board
from searchrisk._core.game.state cimport State, holdings_of


cdef inline bint are_foes(const Board* board, int player, int other) noexcept nogil:
    """Whether `player` may attack what `other` holds."""
    return player != other


cdef inline unsigned foes_of(const Board* board, int player) noexcept nogil:
    """The same, as a bit for each seat."""
    return 0xFF & ~(1u << player)


cdef inline const uint64_t* friendly_land(const State* state, int player) noexcept nogil:
    return holdings_of(state, player)


cdef inline bint is_hostile(const State* state, int player, int index) noexcept nogil:
    """Whether a foe of the player holds the territory."""
    return are_foes(state.board, player, state.territories[index].owner)


cdef inline bint meets_foes(const State* state, const uint64_t* sets, int index) noexcept nogil:
    cdef int words = state.board.words
    cdef const uint64_t* held = friendly_land(state, state.territories[index].owner)
    cdef uint64_t others = 0
    cdef int word
    for word in range(words):
        others |= sets[index * words + word] & ~held[word]
    return others != 0


cdef inline bint can_attack(const State* state, int index) noexcept nogil:
    """Whether a border leads from the territory to a foe's."""
    return meets_foes(state, state.board.exit_sets, index)


cdef inline bint on_front(const State* state, int index) noexcept nogil:
    """Whether a border joins it to a foe's, in either direction."""
    return meets_foes(state, state.board.link_sets, index)
