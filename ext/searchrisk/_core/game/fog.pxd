# Fog of war: what a player sees of the board.
#
# A state is either whole, or one player's view (`fog.hidden_count` > 0). A view is a state like any
# other, on which every function works, but what stands on its hidden territories is a guess. No
# guess depends on the one before it or on the true board, only on what is seen and on the seed.
#
# Seen are: the side's territories and those linked to them, who is still in the game, where the
# capitals are, and the totals that `fog.shown_territories` and `fog.shown_armies` name. Every guess
# keeps all of these. Nothing is hidden during the claim phase, or once the game is over.
#
# To advise: copy the state, `see_as` the mover, and for each sample copy that and `guess_hidden`.
# All of these write through set_owner and set_armies, so the key and `touched` stay right, but
# no Undo covers them. Without fog they change no territory and draw no random number.

from libc.stdint cimport uint64_t

from searchrisk._core.base.rng cimport Rng
from searchrisk._core.game.board cimport has_bit
from searchrisk._core.game.sides cimport are_foes, is_hostile
from searchrisk._core.game.state cimport State


# Fills a set with the territories that the viewer sees.
cdef void find_seen(const State* state, int viewer, uint64_t* seen) noexcept nogil

# Turns a whole state into the viewer's view, with the usual guess. A view of the viewer's side
# keeps its hidden set. A foe's view is first taken for the truth, as a rival in a line sees it.
cdef void hide_board(State* state, int viewer) noexcept nogil

# `hide_board`, and `hide_secrets` for the cards and missions.
cdef void see_as(State* state, int viewer) noexcept nogil

# Puts another random board that fits the view on the hidden territories. The state stays a view.
cdef void guess_hidden(State* state, Rng* rng) noexcept nogil

# The one guess that a view gets by default. Where it can, it leaves every living foe a hidden
# territory, so that no kill looks certain which is not.
cdef void guess_usual(State* state) noexcept nogil

# Leaves that share of the guessed armies beyond the first, where their owner's total is not shown.
cdef void thin_guess(State* state, double share) noexcept nogil

# Takes the guess for the truth, so that the state is whole and can be played on.
cdef void lift_fog(State* state) noexcept nogil


cdef inline bint is_hidden(const State* state, int index) noexcept nogil:
    """Whether what stands there is a guess. It no longer is once the viewer's side has taken it."""
    return has_bit(state.fog.hidden, index) and is_hostile(state, state.fog.viewer, index)


cdef inline bint is_foreign_view(const State* state, int player) noexcept nogil:
    """Whether the state is the view of one of the player's foes."""
    return state.fog.hidden_count > 0 and are_foes(state.board, player, state.fog.viewer)
