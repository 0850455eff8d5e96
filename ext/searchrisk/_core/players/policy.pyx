"""The interface of every player that runs in the core."""

from libc.stdlib cimport free

from searchrisk._core.game.fog cimport see_as
from searchrisk._core.game.game cimport Game, write_move
from searchrisk._core.game.legal cimport visit_moves
from searchrisk._core.game.state cimport OVER, clone_state


cdef bint keep_last(void* last, Move move, int most) noexcept nogil:
    (<Move*>last)[0] = move
    return True


cdef class Policy:
    """Chooses moves. One object serves one thread at a time, and any number of seats and games.

    A choice depends on the random numbers and the positions of the turn so far, and never on the
    other players' cards or missions. This base class is the passive player: it never attacks or
    fortifies.
    """

    cdef Move choose(self, const State* state, Rng* rng) noexcept nogil:
        """A legal move, in a game that is not over."""
        cdef Move move
        visit_moves(state, keep_last, &move)
        return move

    cdef Move choose_in_fog(self, const State* state, Rng* rng) noexcept nogil:
        """What is legal depends only on what the mover sees, so the move suits the true board."""
        cdef State* view = clone_state(state)
        if view == NULL:
            with gil:
                self.interruption = MemoryError()
            return Policy.choose(self, state, rng)
        see_as(view, state.turn.mover)
        cdef Move move = self.choose(view, rng)
        free(view)
        return move

    cdef raise_interruption(self):
        """Nothing can be raised from `choose`, so its caller asks afterwards."""
        interruption, self.interruption = self.interruption, None
        if interruption is not None:
            raise interruption

    def forget(self):
        """Drops whatever it remembers of a game."""

    def move(self, Game game not None, Rng seed):
        cdef Move move
        if game.state.turn.phase == OVER:
            raise ValueError("the game is over")
        with nogil:
            move = ask_policy(self, game.state, &seed)
        self.raise_interruption()
        return write_move(move)
