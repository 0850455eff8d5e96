# A position: who holds what, the cards, and where the turn stands.

from libc.stdint cimport int16_t, int64_t, uint8_t, uint64_t

from searchrisk._core.base.rng cimport scramble
from searchrisk._core.battle.dice cimport BattleModel
from searchrisk._core.game.board cimport (
    MAX_ARMIES,
    MAX_CARDS,
    MAX_PLAYERS,
    MAX_WORDS,
    OWNERS,
    Board,
    continent_size,
    flip_bit,
    next_bit,
    set_bit,
)


cdef enum Phase:
    CLAIMING, SETTING_UP, CHOOSING_CAPITAL, PLACING, ATTACKING, OCCUPYING, FORTIFYING, OVER

cdef enum CardKind:
    INFANTRY, CAVALRY, ARTILLERY, WILD, UNKNOWN, CARD_KINDS

cdef enum MissionKind:
    NO_MISSION, HOLD_CONTINENTS, HOLD_TERRITORIES, DESTROY


cdef struct Card:
    int16_t kind
    int16_t territory  # -1 if it shows none


# Continents stand in this order: those that are named, each ANY_CONTINENT, each NO_CONTINENT.
cdef struct Mission:
    int16_t kind
    int16_t first  # a continent, a number of territories, or the player to destroy
    int16_t second  # another continent, or the armies needed on each territory
    int16_t third  # one more continent


cdef struct Territory:
    int armies
    int moved  # armies that fortified into it
    int marked_in_turn  # `moved` and `taken` count in that turn only, which saves clearing them
    uint8_t owner
    uint8_t taken  # it was conquered; noted only under the trench rule
    BattleModel battle


# Everything that undo restores with one copy.
cdef struct Turn:
    uint64_t hands[MAX_PLAYERS]  # a bit for each slot of State.cards
    uint64_t cards_key  # covers the hands, the capitals and State.own_sets
    uint64_t moved_key  # covers Territory.moved and Territory.taken
    int16_t capitals[MAX_PLAYERS]  # -1 for none
    int to_place
    int sets_traded
    int round
    int serial  # counts turns, for Territory.marked_in_turn
    int16_t occupy_from
    int16_t occupy_to
    int occupy_min
    uint8_t phase
    uint8_t mover
    uint8_t winner  # NOBODY unless someone has won
    uint8_t conquered
    uint8_t card_bonus_taken
    uint8_t for_neutral  # in set-up, 1 + the neutral whose armies the mover is placing; or 0
    uint8_t fortified  # how often in this turn, where the rules count that
    uint8_t keeps_cards  # the search has placed before trading, and so need not try a trade again


# What is known of the board. All is 0 without fog. See fog.pxd.
cdef struct Fog:
    int hidden_count  # above 0, the state is a view, and what stands on `hidden` is a guess
    int viewer  # whose view it is
    unsigned shown_territories  # a bit for each player whose count of territories is no secret
    unsigned shown_armies  # the same for armies
    uint64_t hidden[MAX_WORDS]


cdef struct State:
    const Board* board
    Turn turn
    uint64_t territories_key
    int territory_count[OWNERS]
    int bonus[OWNERS]  # from whole continents
    int64_t army_count[OWNERS]
    uint64_t touched[MAX_WORDS]  # territories written since the features last caught up
    unsigned revealed  # a bit for each player whose cards and mission are no secret
    int own_sets[MAX_PLAYERS]  # each player's part of turn.sets_traded, where sets rise apart
    Mission missions[MAX_PLAYERS]
    Card cards[MAX_CARDS]
    # The next three point just past the struct, so that a state is as small as its map.
    Territory* territories
    uint64_t* holdings  # per owner, a set of territories; with teams, then one per side
    int16_t* continent_count  # per continent and owner, territories held
    Fog fog


cdef State* new_state(const Board* board) noexcept nogil
cdef State* clone_state(const State* source) noexcept nogil
cdef void copy_state(State* target, const State* source) noexcept nogil


cdef inline const uint64_t* holdings_of(const State* state, int player) noexcept nogil:
    return state.holdings + player * state.board.words


cdef inline int next_held(const State* state, int player, int after) noexcept nogil:
    """The player's next territory above `after`, or -1. Start with `after` = -1."""
    return next_bit(holdings_of(state, player), state.board.words, after)


cdef inline bint is_revealed(const State* state, int player) noexcept nogil:
    return (state.revealed >> player) & 1


cdef inline bint holds(const State* state, int player, int index) noexcept nogil:
    return state.territories[index].owner == player


cdef inline int held_in(const State* state, int continent, int player) noexcept nogil:
    return state.continent_count[continent * OWNERS + player]


cdef inline bint holds_continent(const State* state, int continent, int player) noexcept nogil:
    cdef int held = held_in(state, continent, player)
    return held > 0 and held == continent_size(state.board, continent)


cdef inline int already_moved(const State* state, int index) noexcept nogil:
    cdef const Territory* territory = &state.territories[index]
    return territory.moved if territory.marked_in_turn == state.turn.serial else 0


cdef inline bint was_taken(const State* state, int index) noexcept nogil:
    """Whether it was conquered in this turn. Always false without the trench rule."""
    cdef const Territory* territory = &state.territories[index]
    return territory.taken and territory.marked_in_turn == state.turn.serial


cdef inline int placing_for(const State* state) noexcept nogil:
    """Whose armies are in hand: the mover's, or in set-up perhaps a neutral's."""
    return state.turn.for_neutral - 1 if state.turn.for_neutral else state.turn.mover


cdef inline void set_armies(State* state, int index, int armies) noexcept nogil:
    cdef Territory* territory = &state.territories[index]
    cdef int64_t change = armies - territory.armies
    territory.armies = armies
    state.army_count[territory.owner] += change
    # Zobrist numbers are added, not xor-ed, so that one number serves any count of armies.
    state.territories_key += <uint64_t>change * state.board.zobrist[index * (OWNERS + 1) + OWNERS]
    set_bit(state.touched, index)


cdef inline void set_owner(State* state, int index, int owner) noexcept nogil:
    cdef const Board* board = state.board
    cdef Territory* territory = &state.territories[index]
    cdef int loser = territory.owner
    cdef int continent = board.continent_of[index]
    cdef int16_t* held = state.continent_count + continent * OWNERS
    cdef const uint64_t* zobrist = board.zobrist + index * (OWNERS + 1)
    if held[loser] == continent_size(board, continent):
        state.bonus[loser] -= board.bonus[continent]
    held[loser] -= 1
    held[owner] += 1
    if held[owner] == continent_size(board, continent):
        state.bonus[owner] += board.bonus[continent]
    state.territory_count[loser] -= 1
    state.territory_count[owner] += 1
    state.army_count[loser] -= territory.armies
    state.army_count[owner] += territory.armies
    flip_bit(state.holdings + loser * board.words, index)
    flip_bit(state.holdings + owner * board.words, index)
    if board.has_teams:
        flip_bit(state.holdings + board.land_set[loser] * board.words, index)
        flip_bit(state.holdings + board.land_set[owner] * board.words, index)
    state.territories_key += zobrist[owner] - zobrist[loser]
    territory.owner = owner
    set_bit(state.touched, index)


cdef inline void set_marks(State* state, int index, int moved, bint taken) noexcept nogil:
    cdef Territory* territory = &state.territories[index]
    cdef int64_t more_moved = moved - already_moved(state, index)
    cdef int64_t more_taken = <int>taken - <int>was_taken(state, index)
    state.turn.moved_key += <uint64_t>more_moved * scramble(0x30000 + index)
    state.turn.moved_key += <uint64_t>more_taken * scramble(0x50000 + index)
    territory.moved, territory.taken, territory.marked_in_turn = moved, taken, state.turn.serial


cdef inline void add_moved(State* state, int index, int armies) noexcept nogil:
    cdef int moved = min(already_moved(state, index) + armies, MAX_ARMIES)
    set_marks(state, index, moved, was_taken(state, index))


cdef inline void mark_taken(State* state, int index) noexcept nogil:
    if state.board.rules.trench:
        set_marks(state, index, already_moved(state, index), True)


cdef inline void set_capital(State* state, int player, int index) noexcept nogil:
    state.turn.capitals[player] = index
    state.turn.cards_key += scramble(0x40000 + index * MAX_PLAYERS + player)
    state.territories[index].battle = state.board.rules.capital_battle
    set_bit(state.touched, index)


cdef inline void add_own_sets(State* state, int player, int sets) noexcept nogil:
    state.own_sets[player] += sets
    state.turn.cards_key += <uint64_t>sets * scramble(0x60000 + player)


cdef inline uint64_t state_key(const State* state) noexcept nogil:
    cdef const Turn* turn = &state.turn
    cdef uint64_t flags = (
        turn.phase
        | turn.mover << 3
        | turn.winner << 6
        | turn.conquered << 10
        | turn.card_bonus_taken << 11
        | turn.keeps_cards << 12
        | <uint64_t>(turn.occupy_from | turn.fortified) << 13  # they belong to different phases
        | <uint64_t>turn.occupy_to << 23
        | <uint64_t>turn.occupy_min << 33
        | <uint64_t>turn.for_neutral << 56
    )
    return scramble(
        state.territories_key
        + turn.cards_key
        + turn.moved_key
        + scramble(flags)
        + <uint64_t>turn.to_place * 0xD6E8FEB86659FD93ULL
        + <uint64_t>turn.sets_traded * 0xA0761D6478BD642FULL
        + <uint64_t>turn.round * 0xE7037ED1A0B428DBULL
    )
