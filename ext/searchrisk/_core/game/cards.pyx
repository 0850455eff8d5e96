"""The deck, the hands, and what makes a set."""

from searchrisk._core.base.rng cimport random_below, scramble
from searchrisk._core.game.board cimport (
    FIXED_CARDS,
    LISTED_CARDS,
    MAX_ARMIES,
    NO_CARDS,
    PROGRESSIVE_CARDS,
    RISIKO_CARDS,
    Rules,
    lowest_bit,
)
from searchrisk._core.game.state cimport CARD_KINDS, NO_MISSION, UNKNOWN, WILD, Mission, is_revealed

cdef enum:
    MIXED = 3  # in Rules.kind_values
    RISIKO_WILD_SET = 12

cdef float WILD_CHANCE = 2 / 44.0


cdef inline uint64_t card_key(int player, Card card) noexcept nogil:
    return scramble(0x1000000 + ((card.territory + 1) << 8 | card.kind << 4 | player))


cdef inline uint64_t held_slots(const State* state) noexcept nogil:
    cdef uint64_t held = 0
    cdef int player
    for player in range(state.board.players):
        held |= state.turn.hands[player]
    return held


cdef int free_slot(const State* state) noexcept nogil:
    """Where the next card will go; -1 when the hands hold all the cards there is room for."""
    cdef uint64_t unused = ~held_slots(state)
    return lowest_bit(unused) if unused else -1


cdef void give_card(State* state, int player, Card card) noexcept nogil:
    cdef int slot = free_slot(state)
    if slot >= 0:
        state.cards[slot] = card
        state.turn.hands[player] |= <uint64_t>1 << slot
        state.turn.cards_key += card_key(player, card)


cdef void discard(State* state, int player, int slot) noexcept nogil:
    state.turn.hands[player] &= ~(<uint64_t>1 << slot)
    state.turn.cards_key -= card_key(player, state.cards[slot])


cdef void pass_hand(State* state, int giver, int taker) noexcept nogil:
    cdef int slot
    while state.turn.hands[giver]:
        slot = lowest_bit(state.turn.hands[giver])
        discard(state, giver, slot)
        state.turn.hands[taker] |= <uint64_t>1 << slot
        state.turn.cards_key += card_key(taker, state.cards[slot])


cdef Card draw_card(const State* state, Rng* rng) noexcept nogil:
    """A card that no hand holds, from a deck of the wilds and one for each ordinary territory."""
    cdef int territories = state.board.territories
    cdef int drawn = 0, copies
    cdef uint64_t held
    cdef Card card, other
    for _ in range(32):
        drawn = random_below(rng, territories + state.board.wilds)
        card = Card(state.board.card_kinds[drawn], drawn) if drawn < territories else Card(WILD, -1)
        copies = not is_set_aside(state, drawn) if drawn < territories else 1 + drawn - territories
        held = held_slots(state)
        while held:
            other = state.cards[lowest_bit(held)]
            held &= held - 1
            copies -= other.kind == WILD if card.kind == WILD else other.territory == drawn
        if copies > 0:
            return card
    return Card(drawn % 3, -1)  # a small map's deck has run out


cdef void replace_card(State* state, int player, int slot, Card card) noexcept nogil:
    state.turn.cards_key += card_key(player, card) - card_key(player, state.cards[slot])
    state.cards[slot] = card


cdef void reveal_hand(State* state, int player, Rng* rng) noexcept nogil:
    cdef uint64_t hand = state.turn.hands[player]
    while hand:
        if state.cards[lowest_bit(hand)].kind == UNKNOWN:
            replace_card(state, player, lowest_bit(hand), draw_card(state, rng))
        hand &= hand - 1


cdef void hide_secrets(State* state, int viewer) noexcept nogil:
    """Leaves only what `viewer` can see: the others' cards and missions become unknown.

    Those of a revealed player stay.
    """
    cdef int player
    cdef uint64_t hand
    for player in range(state.board.players):
        if player != viewer and not is_revealed(state, player):
            state.missions[player] = Mission(NO_MISSION, 0, 0, 0)
            hand = state.turn.hands[player]
            while hand:
                replace_card(state, player, lowest_bit(hand), Card(UNKNOWN, -1))
                hand &= hand - 1


cdef inline void count_kinds(const State* state, uint64_t slots, int* counts) noexcept nogil:
    cdef int kind
    for kind in range(<int>CARD_KINDS):
        counts[kind] = 0
    while slots:
        counts[state.cards[lowest_bit(slots)].kind] += 1
        slots &= slots - 1


cdef inline bint kinds_make_set(const Rules* rules, const int* counts) noexcept nogil:
    cdef int most_alike = max(counts[0], counts[1], counts[2])
    if most_alike >= 3 or (counts[0] and counts[1] and counts[2]):
        return True
    if rules.cards == RISIKO_CARDS:
        return counts[<int>WILD] > 0 and most_alike >= 2
    return counts[<int>WILD] > 0 and counts[0] + counts[1] + counts[2] + counts[<int>WILD] >= 3


cdef inline uint64_t trio(int first, int second, int third) noexcept nogil:
    return <uint64_t>1 << first | <uint64_t>1 << second | <uint64_t>1 << third


cdef bint is_set(const State* state, int first, int second, int third) noexcept nogil:
    cdef int[5] counts
    count_kinds(state, trio(first, second, third), counts)
    return kinds_make_set(&state.board.rules, counts)


cdef bint holds_known_set(const State* state, int player) noexcept nogil:
    cdef int[5] counts
    count_kinds(state, state.turn.hands[player], counts)
    return kinds_make_set(&state.board.rules, counts)


cdef int usual_set_worth(const State* state, int sets_traded) noexcept nogil:
    """What a set pays after `sets_traded` others; the mean where that depends on its cards."""
    cdef const Rules* rules = &state.board.rules
    if rules.cards == PROGRESSIVE_CARDS:
        return 4 + 2 * sets_traded if sets_traded < 5 else min(5 * sets_traded - 10, MAX_ARMIES)
    if rules.cards == LISTED_CARDS:
        return rules.set_values[min(sets_traded, rules.set_value_count - 1)]
    return 0 if rules.cards == NO_CARDS else rules.usual_kind_value


cdef int set_worth(const State* state, int first, int second, int third) noexcept nogil:
    cdef bint risiko = state.board.rules.cards == RISIKO_CARDS
    cdef const int* values = state.board.rules.kind_values
    cdef int[5] counts
    cdef int kind, wilds, worth = 0
    count_kinds(state, trio(first, second, third), counts)
    if counts[<int>UNKNOWN] or not (risiko or state.board.rules.cards == FIXED_CARDS):
        return next_set_worth(state, state.turn.mover)
    wilds = counts[<int>WILD]
    if risiko and wilds:
        return RISIKO_WILD_SET
    for kind in range(3):
        if counts[kind] >= 2:
            return values[kind]
        if counts[kind] + wilds == 3:
            worth = max(worth, values[kind])
    return max(worth, values[<int>MIXED])


cdef float chance_of_set(const Rules* rules, int* counts, int unknown) noexcept nogil:
    cdef float chance = 0
    cdef int kind
    if kinds_make_set(rules, counts):
        return 1
    if unknown == 0:
        return 0
    for kind in range(<int>UNKNOWN):
        counts[kind] += 1
        chance += (
            (WILD_CHANCE if kind == WILD else (1 - WILD_CHANCE) / 3)
            * chance_of_set(rules, counts, unknown - 1)
        )
        counts[kind] -= 1
    return chance


# By [RisiKo! or not][the count of each kind in a hand of under five cards, in base five].
cdef float[2][3125] SET_CHANCES


cdef void fill_set_chances() noexcept nogil:
    cdef Rules rules
    cdef int[5] counts
    cdef int risiko, code, kind, rest, size
    for risiko in range(2):
        rules.cards = RISIKO_CARDS if risiko else FIXED_CARDS
        for code in range(3125):
            rest, size = code, 0
            for kind in range(<int>CARD_KINDS):
                counts[kind] = rest % 5
                size += rest % 5
                rest //= 5
            if size < FULL_HAND:
                SET_CHANCES[risiko][code] = chance_of_set(&rules, counts, counts[<int>UNKNOWN])


fill_set_chances()
cdef int[5] KIND_CODES = [1, 5, 25, 125, 625]


cdef float set_chance(const State* state, int player, int extra_cards) noexcept nogil:
    """The chance that the hand, with `extra_cards` more from the deck, holds a set."""
    cdef uint64_t hand = state.turn.hands[player]
    cdef int code = extra_cards * KIND_CODES[<int>UNKNOWN]
    cdef int size = count_bits(hand) + extra_cards
    if size < 3 or size >= FULL_HAND:
        return size >= FULL_HAND
    while hand:
        code += KIND_CODES[state.cards[lowest_bit(hand)].kind]
        hand &= hand - 1
    return SET_CHANCES[state.board.rules.cards == RISIKO_CARDS][code]
