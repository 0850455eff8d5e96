# A way is one manner of playing the rest of the turn: a few opening moves, and then whatever a
# search from there found best for each fall of the dice.

from libc.stdint cimport uint64_t

from searchrisk._core.game.board cimport MAX_PLAYERS
from searchrisk._core.game.rules cimport END_ATTACK, TRADE, Move
from searchrisk._core.routes.plans cimport Plan
from searchrisk._core.search.candidates cimport NO_ATTACK, ONE_CONQUEST, Candidate
from searchrisk._core.search.tree cimport Tree
from searchrisk._core.search.walks cimport Walk


cpdef enum:
    MOST_COMPARED = 16  # moves that the caller may ask about

cdef enum:
    LONGEST_OPENING = 8
    MOST_WAYS = 80


cdef struct Branch:  # what one search is held to
    Move opening[<int>LONGEST_OPENING]  # none of them throws dice
    int length
    int restraint


cdef struct Way:
    Branch branch
    Candidate first  # after the opening, with the search's value
    Plan plan  # that `first` points to
    int depth
    bint is_asked  # it begins with a move that the caller asked about

    # Where its likeliest line ends. Ways that agree in these are, in turn: the same, the same but
    # for details, and of the same purpose.
    uint64_t ending
    uint64_t likeness
    uint64_t purpose
    int winning_land  # the territories that it then holds if it has won the game, and else 0

    int trial  # the number of the trial that stands for it, or -1
    double chances[<int>MAX_PLAYERS]  # for a trial: by the evaluator, where its lines end
    double expected  # and the mover's chance by the search, without its other aims
    double score  # the search's value, as the look ahead corrects it
    double gap_error  # the standard error of its gap to the best way


cdef struct Ways:
    int count
    Way* ranked[<int>MOST_WAYS]  # by score
    Way items[<int>MOST_WAYS]


cdef void open_with(Tree tree, Walk* walk, Move move) noexcept nogil
cdef void enter(Tree tree, Walk* walk, const Branch* branch) noexcept nogil
cdef void classify(Tree tree, Way* way) noexcept nogil
cdef void rank_ways(Ways* ways) noexcept nogil
cdef void begin_way(Tree tree, Walk* walk, const Way* way) noexcept nogil
cdef void weigh_leaves(Tree tree, Way* way) noexcept nogil


cdef inline Move first_move(const Way* way) noexcept nogil:
    return way.branch.opening[0] if way.branch.length else way.first.move


cdef inline bint is_quiet(const Way* way) noexcept nogil:
    return way.branch.restraint & (ONE_CONQUEST | NO_ATTACK) or first_move(way).kind == END_ATTACK


cdef inline bint is_sequel(const Way* way) noexcept nogil:
    """Whether a search of its own came after its first move, which another way also makes."""
    return way.branch.length and way.branch.opening[way.branch.length - 1].kind != TRADE
