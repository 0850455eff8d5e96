cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport int64_t

from searchrisk._core.base.rng cimport Rng
from searchrisk._core.game.board cimport MAX_PLAYERS, PackedBoard
from searchrisk._core.game.rules cimport Luck, Move
from searchrisk._core.game.state cimport State


# One player's turn, or step of the draft.
cdef struct Go:
    Rng dice
    Rng choices  # apart from the dice, which then do not depend on how much a policy draws
    int fortifies_left
    int mover
    int serial
    int stage


cdef struct Habits:
    int64_t turns
    int64_t moves
    int64_t attacks
    int64_t conquests
    int64_t kills
    int64_t trades
    int64_t continents  # held at the start of each turn, summed


cdef struct Played:
    Move move
    Luck luck


cdef class Seats:
    cdef readonly tuple policies
    cdef PyObject* seated[MAX_PLAYERS]  # borrowed; the passive policy where there is none

    # Plays until the mover's turn, or step of the draft, passes or the game is over. It takes one
    # number from `rng` however the turn goes, so games with one seed share dice turn by turn.
    cdef void play_turn(self, State* state, Rng* rng) noexcept nogil
    cdef raise_interruption(self)


@cython.final
cdef class Playout:
    cdef PackedBoard packed
    cdef Seats seats
    cdef State* state
    cdef Rng rng
    cdef Go go
    cdef unsigned outsiders  # a bit for each player whom the caller moves
    cdef int hero  # play stops once this player's side is out; NOBODY if it goes on
    cdef unsigned plain  # a bit for each policy that need not be watched
    cdef Habits[<int>MAX_PLAYERS] counts
    cdef bint logs
    cdef Played* played
    cdef size_t length, capacity
    cdef Move refused
    cdef bint has_refused

    cdef void start_go(self) noexcept nogil
    cdef int make_room(self) except -1  # in the log, before each `step`
    cdef void step(self, Move move) noexcept nogil  # the move must be legal
    cdef bint is_waiting(self) noexcept nogil  # for the caller's move, or the game is over
    cdef void run_briefly(self) noexcept nogil
