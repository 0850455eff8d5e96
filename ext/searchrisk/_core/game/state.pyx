"""Allocates and copies states. Release one with free(); NULL means out of memory."""

from libc.stdlib cimport calloc, malloc
from libc.string cimport memcpy

from searchrisk._core.game.board cimport NOBODY


cdef inline int holding_words(const Board* board) noexcept nogil:
    return (2 if board.has_teams else 1) * OWNERS * board.words


cdef size_t state_size(const Board* board) noexcept nogil:
    return (
        sizeof(State)
        + board.territories * sizeof(Territory)
        + holding_words(board) * sizeof(uint64_t)
        + OWNERS * board.continents * sizeof(int16_t)
    )


cdef void point_at_arrays(State* state) noexcept nogil:
    state.territories = <Territory*>(state + 1)
    state.holdings = <uint64_t*>(state.territories + state.board.territories)
    state.continent_count = <int16_t*>(state.holdings + holding_words(state.board))


cdef State* new_state(const Board* board) noexcept nogil:
    """An empty board, with the first claim to be made."""
    cdef State* state = <State*>calloc(1, state_size(board))
    cdef int index
    if state == NULL:
        return NULL
    state.board = board
    point_at_arrays(state)
    for index in range(board.territories):
        state.territories[index].owner = NOBODY
        state.territories[index].battle = board.rules.battle
        if not board.impassable[index]:
            set_bit(state.holdings + NOBODY * board.words, index)
            set_bit(state.holdings + board.land_set[<int>NOBODY] * board.words, index)
            state.continent_count[board.continent_of[index] * OWNERS + NOBODY] += 1
    state.territory_count[NOBODY] = board.playable
    for index in range(MAX_PLAYERS):
        state.turn.capitals[index] = -1
    state.turn.phase = CLAIMING
    state.turn.winner = NOBODY
    state.turn.round = 1
    return state


cdef void copy_state(State* target, const State* source) noexcept nogil:
    """`target` must have been made for the same board."""
    memcpy(target, source, state_size(source.board))
    point_at_arrays(target)


cdef State* clone_state(const State* source) noexcept nogil:
    cdef State* state = <State*>malloc(state_size(source.board))
    if state != NULL:
        copy_state(state, source)
    return state
