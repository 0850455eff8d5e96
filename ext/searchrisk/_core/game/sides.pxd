# Who is hostile to whom. Everything that attacks, defends or supports asks here.
#
# A side is a team, or a player who is in none. A neutral is a side of its own, and so is NOBODY.

from libc.stdint cimport uint64_t

from searchrisk._core.game.board cimport Board, count_bits
from searchrisk._core.game.state cimport State, was_taken


cdef inline bint are_foes(const Board* board, int player, int other) noexcept nogil:
    """Whether `player` may attack what `other` holds."""
    return (board.foes[player] >> other) & 1


cdef inline unsigned foes_of(const Board* board, int player) noexcept nogil:
    """The same, as a bit for each seat."""
    return 0xFF & board.foes[player]


cdef inline unsigned teammates_of(const Board* board, int player) noexcept nogil:
    """A bit for each seat on the player's side, the player's own included."""
    return 0xFF & ~board.foes[player]


cdef inline int team_size(const Board* board, int player) noexcept nogil:
    return count_bits(teammates_of(board, player))


cdef inline unsigned truces_of(const Board* board, int player) noexcept nogil:
    """A bit for each seat that has a truce with the player. They stay foes: it binds nobody.

    `spared_by` in goals.pxd leaves out the truces that must end for the game to go on.
    """
    return board.truces[player]


cdef inline const uint64_t* friendly_land(const State* state, int player) noexcept nogil:
    """The set of territories that the player's side holds."""
    return state.holdings + state.board.land_set[player] * state.board.words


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
    """Whether a border leads from the territory to a foe's. Trench is for `may_attack_from`."""
    return meets_foes(state, state.board.exit_sets, index)


cdef inline bint on_front(const State* state, int index) noexcept nogil:
    """Whether a border joins it to a foe's, in either direction."""
    return meets_foes(state, state.board.link_sets, index)


cdef inline bint may_attack_from(const State* state, int index) noexcept nogil:
    """For a territory of the mover's: false if the trench rule holds it back for this turn."""
    return not was_taken(state, index)
