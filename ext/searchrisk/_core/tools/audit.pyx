"""Checks the core against itself, move by move. The tests call it."""

from libc.stdlib cimport free, malloc
from libc.string cimport memcmp, memset

from searchrisk._core.base.rng cimport Rng, random_below
from searchrisk._core.eval.features.inputs cimport PLAYER_FEATURES, Features
from searchrisk._core.eval.features.measures cimport Observer
from searchrisk._core.eval.features.observer cimport observe, start_observer
from searchrisk._core.game.board cimport (
    MAX_ARMIES,
    MAX_PLAYERS,
    NOBODY,
    OWNERS,
    count_bits,
    has_bit,
    lowest_bit,
)
from searchrisk._core.game.cards cimport give_card
from searchrisk._core.game.game cimport Game, snapshot
from searchrisk._core.game.goals cimport is_playing
from searchrisk._core.game.legal cimport objection, visit_moves
from searchrisk._core.game.rules cimport Luck, Move, Undo, do_move, play_move, roll_luck, undo_move
from searchrisk._core.game.sides cimport are_foes, friendly_land
from searchrisk._core.game.state cimport (
    OCCUPYING,
    OVER,
    State,
    Territory,
    add_own_sets,
    already_moved,
    copy_state,
    new_state,
    set_armies,
    set_capital,
    set_marks,
    set_owner,
    state_key,
    was_taken,
)
from searchrisk._core.players.policy cimport Policy, ask_policy


cdef struct Draw:
    Move move
    int seen
    Rng* rng


cdef bint draw_move(void* context, Move move, int most) noexcept nogil:
    cdef Draw* draw = <Draw*>context
    draw.seen += 1
    if random_below(draw.rng, draw.seen) == 0:
        draw.move = move
        draw.move.armies = most - random_below(draw.rng, most - move.armies + 1) // 2 * 2
    return True


cdef void rebuild(State* fresh, const State* blank, const State* state) noexcept nogil:
    """Makes the same position from nothing, so that no sum or key is carried over."""
    cdef int index, player
    cdef unsigned long long hand
    copy_state(fresh, blank)
    fresh.turn, fresh.fog = state.turn, state.fog
    fresh.turn.cards_key = fresh.turn.moved_key = 0
    memset(fresh.turn.hands, 0, sizeof(fresh.turn.hands))
    for index in range(state.board.territories):
        if state.territories[index].owner != NOBODY:
            set_owner(fresh, index, state.territories[index].owner)
            set_armies(fresh, index, state.territories[index].armies)
        set_marks(fresh, index, already_moved(state, index), was_taken(state, index))
    for player in range(<int>MAX_PLAYERS):
        fresh.missions[player] = state.missions[player]
        add_own_sets(fresh, player, state.own_sets[player])
        if state.turn.capitals[player] >= 0:
            set_capital(fresh, player, state.turn.capitals[player])
        hand = state.turn.hands[player]
        while hand:
            give_card(fresh, player, state.cards[lowest_bit(hand)])
            hand &= hand - 1


cdef bint same_sums(const State* a, const State* b) noexcept nogil:
    return (
        state_key(a) == state_key(b)
        and memcmp(a.territory_count, b.territory_count, sizeof(a.territory_count)) == 0
        and memcmp(a.army_count, b.army_count, sizeof(a.army_count)) == 0
        and memcmp(a.bonus, b.bonus, MAX_PLAYERS * sizeof(int)) == 0
        and memcmp(a.holdings, b.holdings, OWNERS * a.board.words * sizeof(a.holdings[0])) == 0
    )


cdef bint same_state(const State* a, const State* b) noexcept nogil:
    return (
        same_sums(a, b)
        and memcmp(&a.turn, &b.turn, <char*>&a.turn.keeps_cards - <char*>&a.turn + 1) == 0
        and memcmp(a.own_sets, b.own_sets, sizeof(a.own_sets)) == 0
        and memcmp(a.cards, b.cards, sizeof(a.cards)) == 0
        and memcmp(a.territories, b.territories, a.board.territories * sizeof(Territory)) == 0
    )


cdef bint are_in_range(const Features* features) noexcept nogil:
    cdef int row, index
    for row in range(features.count):
        for index in range(<int>PLAYER_FEATURES):
            if not -1000 < features.players[row][index] < 1000:
                return False
    return True


cdef bint same_features(const Features* a, const Features* b) noexcept nogil:
    return (
        a.count == b.count
        and memcmp(a.table, b.table, sizeof(a.table)) == 0
        and memcmp(a.players, b.players, a.count * sizeof(a.players[0])) == 0
    )


cdef const char* broken_rule(const State* state) noexcept nogil:
    cdef unsigned long long dealt = 0
    cdef int index, player, cards = 0
    cdef const Territory* territory
    for index in range(state.board.territories):
        territory = &state.territories[index]
        if not 0 <= territory.armies <= MAX_ARMIES or (territory.armies == 0) != (
            territory.owner == NOBODY
            or (state.turn.phase == OCCUPYING and index == state.turn.occupy_to)
        ):
            return "a territory has an impossible number of armies"
        if state.board.impassable[index] and territory.owner != NOBODY:
            return "a blizzard was entered"
        for player in range(state.board.players):
            if has_bit(friendly_land(state, player), index) == are_foes(
                state.board, player, territory.owner
            ):
                return "a side's land is not that of its members"
    for index in range(state.board.players):
        dealt |= state.turn.hands[index]
        cards += count_bits(state.turn.hands[index])
    if cards != count_bits(dealt):
        return "two players hold one card"
    if state.turn.phase != OVER and not is_playing(state, state.turn.mover):
        return "the player to move is out of the game"
    return NULL


cdef const char* audit_move(
    State* state, State* other, const State* blank, Observer* observers, Rng* rng
) noexcept nogil:
    cdef Draw draw = Draw(Move(0, 0, 0, 0), 0, rng)
    cdef Features kept, fresh
    cdef Undo undo
    visit_moves(state, draw_move, &draw)
    if draw.seen == 0 or objection(state, draw.move) != NULL:
        return "no legal move was listed, or one that is refused"
    cdef Luck luck = roll_luck(state, draw.move, rng)
    copy_state(other, state)
    do_move(state, draw.move, &luck, &undo)
    if state.turn.phase != OVER and random_below(rng, 2):
        observe(&observers[0], state, NOBODY, &kept)
    undo_move(state, &undo)
    if not same_state(state, other):
        return "undo did not restore the state"
    draw.seen = 0  # another move, or what the first one left behind would go unnoticed
    visit_moves(state, draw_move, &draw)
    luck = roll_luck(state, draw.move, rng)
    do_move(state, draw.move, &luck, &undo)
    rebuild(other, blank, state)
    if not same_sums(state, other):
        return "the key or the totals differ from fresh ones"
    if state.turn.phase != OVER and random_below(rng, 2):
        observe(&observers[0], state, NOBODY, &kept)
        start_observer(&observers[1], other)
        observe(&observers[1], other, NOBODY, &fresh)
        if not are_in_range(&fresh):
            return "a feature is out of range"
        if not same_features(&kept, &fresh):
            return "the features differ from fresh ones"
    return broken_rule(state)


def audit_game(Game start not None, Rng seed, int moves):
    """Plays moves drawn from all the legal ones, with every check after each.

    Returns how many it played, and what went wrong or None.
    """
    cdef Game game = snapshot(start.packed, start.state)
    cdef Game other = snapshot(start.packed, start.state)
    cdef State* blank = new_state(start.state.board)
    cdef Observer* observers = <Observer*>malloc(2 * sizeof(Observer))
    cdef const char* fault = NULL
    cdef int played = 0
    try:
        if blank == NULL or observers == NULL:
            raise MemoryError
        start_observer(&observers[0], game.state)
        with nogil:
            while played < moves and fault == NULL and game.state.turn.phase != OVER:
                fault = audit_move(game.state, other.state, blank, observers, &seed)
                played += 1
        return played, fault.decode() if fault != NULL else None
    finally:
        free(blank)
        free(observers)


def audit_play(Game start not None, Policy policy not None, Rng seed, int moves):
    """As `audit_game` with the policy's moves, and far faster.

    It checks that each move is legal, the board after each turn, and the key and totals at the end.
    """
    cdef Game game = snapshot(start.packed, start.state)
    cdef Game other = snapshot(start.packed, start.state)
    cdef State* state = game.state
    cdef const char* fault = NULL
    cdef int played = 0, mover
    cdef Move move
    with nogil:
        while played < moves and fault == NULL and state.turn.phase != OVER:
            move, mover = ask_policy(policy, state, &seed), state.turn.mover
            played += 1
            fault = objection(state, move)
            if fault == NULL:
                play_move(state, move, &seed)
                if state.turn.mover != mover or state.turn.phase == OVER:
                    fault = broken_rule(state)
    cdef State* blank = new_state(state.board)
    if blank == NULL:
        raise MemoryError
    rebuild(other.state, blank, state)
    free(blank)
    if fault == NULL and not same_sums(state, other.state):
        fault = "the key or the totals differ from fresh ones"
    return played, fault.decode() if fault != NULL else None
