# What stays the same through a game: the map, the rules and the seats.

from libc.stdint cimport int16_t, uint8_t, uint64_t

from searchrisk._core.battle.dice cimport BattleModel


cpdef enum:
    MAX_PLAYERS = 8
    NOBODY = 8  # owns unclaimed and impassable territories; per-player arrays have a slot for it
    MAX_TERRITORIES = 1024
    MAX_CONTINENTS = 128
    MAX_ARMIES = 1000000
    MAX_CARDS = 64  # in all hands together
    MAX_WILDS = 1024  # in a deck
    MAX_MISSIONS = 32  # of one kind, in a deck
    MAX_PORTALS = 32
    MAX_FORTIFIES = 100  # of the rule `fortifies`
    NO_CONTINENT = -1
    ANY_CONTINENT = -2

cdef enum:
    OWNERS = 9
    LINK_TERRITORY = 0x3FF
    LINK_OUT = 0x400
    LINK_IN = 0x800
    MAX_WORDS = 16  # 64-bit words in a set of territories

# These three follow the order of their options' words in searchrisk/rules.py.
cdef enum CardScheme:
    NO_CARDS, PROGRESSIVE_CARDS, FIXED_CARDS, RISIKO_CARDS, LISTED_CARDS

cdef enum CardBonus:
    NO_BONUS, BONUS_ONCE, BONUS_EACH

cdef enum FortifyRule:
    NO_FORTIFY, ADJACENT, CONNECTED, UNLIMITED, ONE_STEP

cdef enum Goal:
    WORLD, TERRITORY_COUNT, CAPITALS, MISSIONS


cdef struct Rules:
    CardScheme cards
    int* set_values  # for LISTED_CARDS; the last one repeats
    int set_value_count
    int kind_values[4]  # for FIXED_CARDS and RISIKO_CARDS: three of each kind, then one of each
    int usual_kind_value  # about their mean, for cards that cannot be seen
    CardBonus card_bonus
    bint forced_trades
    int cash_after_kill
    FortifyRule fortify
    BattleModel battle
    BattleModel capital_battle
    Goal goal
    int goal_territories  # for TERRITORY_COUNT, and for a mission whose target is gone
    int goal_capitals  # of the others', besides one's own; 0 for all
    bint any_kill_counts  # a mission to destroy a player is done whoever does it
    int least_income
    int capital_income
    int round_limit
    bint rank_by_armies
    int setup_batch  # armies placed in one set-up turn; 0 for all of them
    int neutral_batch  # a neutral's armies that a player then places; 0 if they are dealt
    bint trench
    bint fog
    bint shows_totals  # under fog, everybody's count of territories and armies
    int fortifies  # a turn, under ADJACENT and CONNECTED
    int kill_bonus
    bint sets_rise_apart
    bint through_teammates


# The missions that a deal may hand out.
cdef struct MissionDeck:
    int continents[MAX_MISSIONS][3]  # as in a Mission
    int continent_cards
    int territories[MAX_MISSIONS][2]  # how many, and the armies on each
    int territory_cards
    bint destroy_cards  # one for each player
    int fallback_armies  # on each territory, once such a card's target is gone


# Lists of territories, end to end: list i is items[start[i]:start[i + 1]].
cdef struct Lists:
    int* start
    int16_t* items


cdef struct Board:
    int territories
    int continents
    int players
    int words  # in a set of this map's territories
    int playable  # territories that are not impassable
    int starting_armies
    unsigned contenders  # a bit for each player who is not neutral
    Lists exits  # per territory, where it can attack and fortify, through portals too
    Lists entries  # per territory, where it can be attacked from
    Lists links  # per territory, its exits and entries once each, marked with LINK_OUT and LINK_IN
    Lists overlooks  # per territory, the other continents that it can attack
    Lists members  # per continent; no list holds an impassable territory
    uint8_t continent_of[MAX_TERRITORIES]
    uint8_t impassable[MAX_TERRITORIES]
    int bonus[MAX_CONTINENTS]
    int gates[MAX_CONTINENTS]  # its territories that can be attacked from outside
    uint64_t* zobrist  # per territory: a number for each owner, then one for each army
    Rules rules
    uint64_t* exit_sets  # per territory, its exits again as a set of `words` words
    uint64_t* link_sets  # and its links
    uint8_t card_kinds[MAX_TERRITORIES]  # the deck has a card for each territory
    int wilds  # and this many more
    MissionDeck missions
    # Per owner. sides.pxd reads these.
    unsigned foes[OWNERS]  # a bit for each owner on another side; NOBODY is a side too
    unsigned truces[OWNERS]
    uint8_t land_set[OWNERS]  # which of a state's sets of holdings is that of the owner's side
    bint has_teams


cdef class PackedBoard:
    cdef Board board
    cdef list buffers  # and the battle models, which the Board only numbers

    cdef void* allocate(self, size_t size) except NULL
    cdef Lists pack(self, lists) except *
    cdef uint64_t* pack_sets(self, lists) except NULL
    cdef read_sides(self, teams, truces)
    cdef read_borders(self, exits)
    cdef read_rules(self, rules)
    cdef read_missions(self, deck)


cdef extern from *:
    int lowest_bit "__builtin_ctzll"(unsigned long long) noexcept nogil
    int count_bits "__builtin_popcountll"(unsigned long long) noexcept nogil


cdef inline bint has_bit(const uint64_t* bits, int index) noexcept nogil:
    return (bits[index >> 6] >> (index & 63)) & 1


cdef inline void set_bit(uint64_t* bits, int index) noexcept nogil:
    bits[index >> 6] |= <uint64_t>1 << (index & 63)


cdef inline void flip_bit(uint64_t* bits, int index) noexcept nogil:
    bits[index >> 6] ^= <uint64_t>1 << (index & 63)


cdef inline int next_bit(const uint64_t* bits, int words, int after) noexcept nogil:
    """The first member of the set above `after`, or -1. Start with `after` = -1."""
    cdef int word = (after + 1) >> 6
    if word >= words:
        return -1
    cdef uint64_t rest = bits[word] & (~<uint64_t>0 << ((after + 1) & 63))
    while not rest:
        word += 1
        if word >= words:
            return -1
        rest = bits[word]
    return (word << 6) + lowest_bit(rest)


cdef inline int continent_size(const Board* board, int continent) noexcept nogil:
    return board.members.start[continent + 1] - board.members.start[continent]


cdef inline bint borders(const Board* board, int source, int target) noexcept nogil:
    cdef int edge
    for edge in range(board.exits.start[source], board.exits.start[source + 1]):
        if board.exits.items[edge] == target:
            return True
    return False


cdef inline bint is_contender(const Board* board, int player) noexcept nogil:
    return (board.contenders >> player) & 1
