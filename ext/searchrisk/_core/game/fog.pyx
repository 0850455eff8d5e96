"""Makes views of a state. guessing.pyx fills in what they hide."""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from searchrisk._core.game.board cimport MAX_WORDS, count_bits, next_bit, set_bit
from searchrisk._core.game.cards cimport hide_secrets
from searchrisk._core.game.guessing cimport UNSHOWN, Totals, fill_hidden
from searchrisk._core.game.rules cimport armies_to_place
from searchrisk._core.game.sides cimport friendly_land
from searchrisk._core.game.state cimport (
    ATTACKING,
    CLAIMING,
    OCCUPYING,
    OVER,
    SETTING_UP,
    Territory,
    Turn,
    set_armies,
    set_marks,
)


cdef void drop_from_hidden(State* state, const uint64_t* seen) noexcept nogil:
    cdef int word
    state.fog.hidden_count = 0
    for word in range(state.board.words):
        state.fog.hidden[word] &= ~seen[word]
        state.fog.hidden_count += count_bits(state.fog.hidden[word])


cdef void find_seen(const State* state, int viewer, uint64_t* seen) noexcept nogil:
    cdef const uint64_t* land = friendly_land(state, viewer)
    cdef int words = state.board.words, index = next_bit(land, words, -1), word
    memcpy(seen, land, words * sizeof(uint64_t))
    while index >= 0:
        for word in range(words):
            seen[word] |= state.board.link_sets[index * words + word]
        index = next_bit(land, words, index)


cdef void hide_unseen(State* state, int viewer) noexcept nogil:
    cdef uint64_t[<int>MAX_WORDS] seen
    cdef int index
    lift_fog(state)
    state.fog.viewer = viewer
    for index in range(state.board.territories):
        if not state.board.impassable[index]:
            set_bit(state.fog.hidden, index)
    find_seen(state, viewer, seen)
    drop_from_hidden(state, seen)
    if state.board.rules.shows_totals:
        state.fog.shown_territories = state.fog.shown_armies = 0xFF


cdef void hide_turn(State* state) noexcept nogil:
    """What a foe does in the fog. An occupation there looks as if it were over."""
    cdef Turn* turn = &state.turn
    cdef int index = next_bit(state.fog.hidden, state.board.words, -1)
    while index >= 0:
        set_marks(state, index, 0, False)
        index = next_bit(state.fog.hidden, state.board.words, index)
    if turn.phase == OCCUPYING and (
        is_hidden(state, turn.occupy_from) or is_hidden(state, turn.occupy_to)
    ):
        set_armies(state, turn.occupy_to, turn.occupy_min)
        index = turn.occupy_from
        set_armies(state, index, state.territories[index].armies - turn.occupy_min)
        turn.occupy_from = turn.occupy_to = turn.occupy_min = 0
        turn.phase = ATTACKING


cdef void guess(State* state, Rng* rng) noexcept nogil:
    """Each guess fits the totals and leaves the same players alive, so the last one tells them."""
    cdef Totals known
    cdef int player, culprit
    if not state.fog.hidden_count:
        return
    drop_from_hidden(state, friendly_land(state, state.fog.viewer))
    hide_turn(state)
    known.living = 0
    for player in range(state.board.players):
        known.living |= <unsigned>(state.territory_count[player] > 0) << player
        known.territories[player] = known.armies[player] = UNSHOWN
        if (state.fog.shown_territories >> player) & 1:
            known.territories[player] = state.territory_count[player]
        if (state.fog.shown_armies >> player) & 1:
            known.armies[player] = state.army_count[player]
    fill_hidden(state, &known, rng, &culprit)  # it cannot fail: the present board fits
    if is_foreign_view(state, state.turn.mover):
        state.turn.to_place = max(
            armies_to_place(state, state.turn.mover), <int>(state.turn.phase == SETTING_UP)
        )


cdef void hide_board(State* state, int viewer) noexcept nogil:
    if not state.board.rules.fog:
        return
    if state.fog.hidden_count and not is_foreign_view(state, viewer):
        state.fog.viewer = viewer
    elif state.turn.phase != CLAIMING and state.turn.phase != OVER:
        hide_unseen(state, viewer)
    guess_usual(state)


cdef void see_as(State* state, int viewer) noexcept nogil:
    hide_secrets(state, viewer)
    hide_board(state, viewer)


cdef void guess_hidden(State* state, Rng* rng) noexcept nogil:
    guess(state, rng)


cdef void guess_usual(State* state) noexcept nogil:
    guess(state, NULL)


cdef void thin_guess(State* state, double share) noexcept nogil:
    cdef const Territory* there
    cdef int index
    for index in range(state.board.territories if state.fog.hidden_count else 0):
        there = &state.territories[index]
        if is_hidden(state, index) and not (state.fog.shown_armies >> there.owner) & 1:
            set_armies(state, index, <int>(1.5 + share * (there.armies - 1)))


cdef void lift_fog(State* state) noexcept nogil:
    memset(state.fog.hidden, 0, sizeof(state.fog.hidden))
    state.fog.hidden_count = state.fog.viewer = 0
