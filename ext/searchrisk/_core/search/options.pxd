from searchrisk._core.game.rules cimport Move
from searchrisk._core.game.state cimport State
from searchrisk._core.search.filter cimport FILTER_INPUTS, Filter

cdef enum:
    MOST_OPTIONS = 256
    MOST_VARIANTS = 4

cdef enum Breadth:  # each adds to those before it
    UNLISTED
    LIKELY  # attacks with a fair chance, and plans that could decide the game
    BROAD  # other attacks and plans
    WIDE  # all that advice lists


cdef struct Option:  # a move, or the aim of a plan
    Move move
    int aim
    float logit  # its rating by the filter


cdef struct Lesson:  # an option with what the filter saw of it, for training
    Option option
    int kind
    float inputs[<int>FILTER_INPUTS]


cdef struct Options:
    Filter filter
    int count
    int room  # only so many of the best rated are kept
    Option items[<int>MOST_OPTIONS]  # the best rated first
    Lesson* lessons  # NULL, or room for MOST_OPTIONS
    int lesson_count


cdef void list_options(
    Options* options, const State* state, int listed, int breadth, bint is_root
) noexcept nogil
cdef int list_variants(const State* state, Move move, Move* variants) noexcept nogil
cdef int list_aims(Options* options, const State* state) noexcept nogil
