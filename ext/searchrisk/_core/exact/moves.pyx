"""The list of every legal move, with every number of armies."""

from libc.stdlib cimport realloc

from searchrisk._core.game.goals cimport spared_by
from searchrisk._core.game.legal cimport visit_moves
from searchrisk._core.game.rules cimport ATTACK

cdef enum:
    MOST_CHOICES = 4194304
    MOST_SORTED = 256  # of a longer list, only this many of the best are put in order


cdef void push(Choices* choices, Move move) noexcept nogil:
    cdef int capacity = max(2 * choices.capacity, 1024)
    cdef void* larger = NULL
    if choices.count == choices.capacity:
        if capacity <= MOST_CHOICES:
            larger = realloc(choices.items, capacity * sizeof(Choice))
        if larger == NULL:
            choices.overflowed = True
            return
        choices.items, choices.capacity = <Choice*>larger, capacity
    choices.items[choices.count] = Choice(move, False, False, 0)
    choices.count += 1


cdef bint push_every_amount(void* choices, Move move, int most) noexcept nogil:
    while move.armies <= most and not (<Choices*>choices).overflowed:
        push(<Choices*>choices, move)
        move.armies += 1
    return not (<Choices*>choices).overflowed


cdef void list_every_move(Choices* choices, const State* state) noexcept nogil:
    """But for the attacks that would break a truce."""
    cdef unsigned spared = spared_by(state, state.turn.mover)
    cdef int first = choices.count, index
    cdef Move move
    visit_moves(state, push_every_amount, choices)
    if not spared:
        return
    for index in range(first, choices.count):
        move = choices.items[index].move
        if move.kind != ATTACK or not (spared >> state.territories[move.target].owner) & 1:
            choices.items[first] = choices.items[index]
            first += 1
    choices.count = first


cdef inline void raise_into_place(Choice* items, int place) noexcept nogil:
    cdef Choice moving = items[place]
    while place > 0 and items[place - 1].value < moving.value:
        items[place] = items[place - 1]
        place -= 1
    items[place] = moving


cdef void sort_by_value(Choice* items, int count) noexcept nogil:
    cdef int index, last = MOST_SORTED - 1
    for index in range(1, min(count, MOST_SORTED)):
        raise_into_place(items, index)
    # Backwards, as a long list is of rising amounts with rising values: few then have to move.
    for index in range(count - 1, last, -1):
        if items[index].value > items[last].value:
            items[index], items[last] = items[last], items[index]
            raise_into_place(items, last)
