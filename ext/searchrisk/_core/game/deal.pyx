"""Sets up a new game at random."""

from libc.stdint cimport uint64_t

from searchrisk._core.base.rng cimport random_below
from searchrisk._core.game.board cimport (
    CAPITALS,
    MAX_MISSIONS,
    MAX_PLAYERS,
    MAX_TERRITORIES,
    MISSIONS,
    NOBODY,
    Board,
    MissionDeck,
    count_bits,
    is_contender,
)
from searchrisk._core.game.cards cimport hide_secrets, reveal_hand
from searchrisk._core.game.rules cimport continue_draft, setup_armies_left
from searchrisk._core.game.state cimport (
    DESTROY,
    HOLD_CONTINENTS,
    HOLD_TERRITORIES,
    NO_MISSION,
    Mission,
    holdings_of,
    next_held,
    set_armies,
    set_capital,
    set_owner,
)


cdef int random_holding(const State* state, int owner, Rng* rng) noexcept nogil:
    cdef const uint64_t* held = holdings_of(state, owner)
    cdef int passed = random_below(rng, state.territory_count[owner])
    cdef int word = 0
    while passed >= count_bits(held[word]):
        passed -= count_bits(held[word])
        word += 1
    cdef int index = 64 * word - 1
    for _ in range(passed + 1):
        index = next_held(state, owner, index)
    return index


cdef void deal_territories(State* state, bint only_to_neutrals, Rng* rng) noexcept nogil:
    """The last seats get any odd territories, as the first ones have the move."""
    cdef int players = state.board.players
    cdef int dealt, player, index
    for dealt in range(state.board.playable):
        player = players - 1 - dealt % players
        if not (only_to_neutrals and is_contender(state.board, player)):
            index = random_holding(state, NOBODY, rng)
            set_owner(state, index, player)
            set_armies(state, index, 1)


cdef void scatter_armies(State* state, int player, Rng* rng) noexcept nogil:
    cdef int[<int>MAX_TERRITORIES] held
    cdef int count = state.territory_count[player]
    cdef int index = -1
    cdef int place
    for place in range(count):
        index = held[place] = next_held(state, player, index)
    while count and setup_armies_left(state, player):
        index = held[random_below(rng, count)]
        set_armies(state, index, state.territories[index].armies + 1)


cdef int largest_stack(const State* state, int player) noexcept nogil:
    cdef int best = next_held(state, player, -1)
    cdef int index = best
    while index >= 0:
        if state.territories[index].armies > state.territories[best].armies:
            best = index
        index = next_held(state, player, index)
    return best


cdef void deal_missions(State* state, Rng* rng) noexcept nogil:
    cdef const Board* board = state.board
    cdef const MissionDeck* cards = &board.missions
    cdef Mission[2 * <int>MAX_MISSIONS + <int>MAX_PLAYERS] deck
    cdef const int* card
    cdef int size = 0
    cdef int player, drawn
    for drawn in range(cards.continent_cards):
        card = cards.continents[drawn]
        deck[size] = Mission(HOLD_CONTINENTS, card[0], card[1], card[2])
        size += 1
    for drawn in range(cards.territory_cards):
        card = cards.territories[drawn]
        deck[size] = Mission(HOLD_TERRITORIES, card[0], card[1], 0)
        size += 1
    for player in range(board.players):
        if cards.destroy_cards and is_contender(board, player):
            deck[size] = Mission(DESTROY, player, 0, 0)
            size += 1
    for player in range(board.players):
        if is_contender(board, player):
            drawn = random_below(rng, size)
            state.missions[player] = deck[drawn]
            size -= 1
            deck[drawn] = deck[size]


cdef void guess_secrets(State* state, int viewer, Rng* rng) noexcept nogil:
    """Deals afresh every card and mission that `viewer` cannot see."""
    cdef Mission[<int>MAX_PLAYERS] known
    cdef int player
    hide_secrets(state, viewer)
    for player in range(state.board.players):
        known[player] = state.missions[player]
        reveal_hand(state, player, rng)
    if state.board.rules.goal == MISSIONS:
        deal_missions(state, rng)
        for player in range(state.board.players):
            if known[player].kind != NO_MISSION:
                state.missions[player] = known[player]


cdef void deal(State* state, Start start, Rng* rng) noexcept nogil:
    """`state` comes from new_state, and its board has a territory for each player."""
    cdef int player
    deal_territories(state, start == FROM_CLAIM, rng)
    for player in range(state.board.players):
        if start == FROM_FIRST_TURN or not (
            is_contender(state.board, player) or state.board.rules.neutral_batch
        ):
            scatter_armies(state, player, rng)
        if (
            start == FROM_FIRST_TURN
            and state.board.rules.goal == CAPITALS
            and is_contender(state.board, player)
        ):
            set_capital(state, player, largest_stack(state, player))
    if state.board.rules.goal == MISSIONS:
        deal_missions(state, rng)
    continue_draft(state, 0)
