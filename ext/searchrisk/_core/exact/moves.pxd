from searchrisk._core.game.rules cimport Move
from searchrisk._core.game.state cimport State


cdef struct Choice:
    Move move
    char is_asked  # the caller wants its value
    char is_searched  # in the present iteration
    double value


# The choices of every node on the present path, end to end. Free `items`.
cdef struct Choices:
    Choice* items
    int count
    int capacity
    bint overflowed


cdef void push(Choices* choices, Move move) noexcept nogil
cdef void list_every_move(Choices* choices, const State* state) noexcept nogil
cdef void sort_by_value(Choice* items, int count) noexcept nogil
