"""The player who decides everything by chance."""

cimport cython
from libc.stdint cimport uint64_t

from searchrisk._core.base.rng cimport Rng, random_below
from searchrisk._core.game.board cimport MAX_TERRITORIES, MAX_WORDS, NOBODY, count_bits, lowest_bit
from searchrisk._core.game.cards cimport holds_known_set
from searchrisk._core.game.legal cimport (
    best_trade,
    fortify_targets,
    may_attack,
    movable_armies,
    trade_is_allowed,
    trade_is_forced,
)
from searchrisk._core.game.rules cimport (
    ATTACK,
    CAPITAL,
    CLAIM,
    END_ATTACK,
    END_TURN,
    FORTIFY,
    OCCUPY,
    PLACE,
    Move,
)
from searchrisk._core.game.sides cimport friendly_land, may_attack_from
from searchrisk._core.game.state cimport (
    CHOOSING_CAPITAL,
    CLAIMING,
    FORTIFYING,
    OCCUPYING,
    State,
    Territory,
    holdings_of,
    placing_for,
)
from searchrisk._core.players.policy cimport Policy


cdef enum:
    ATTACK_WEIGHT = 2  # a territory that can attack is drawn this much more often than stopping


cdef inline int nth_member(const uint64_t* bits, int rank) noexcept nogil:
    cdef int word = 0
    while rank >= count_bits(bits[word]):
        rank -= count_bits(bits[word])
        word += 1
    cdef uint64_t rest = bits[word]
    cdef int step
    # Most ranks are small, and a loop of random length would be mispredicted.
    for step in range(4):
        rest &= rest - (step < rank)
    for _ in range(4, rank):
        rest &= rest - 1
    return (word << 6) + lowest_bit(rest)


cdef inline int any_member(const uint64_t* bits, int words, Rng* rng) noexcept nogil:
    """-1 if the set is empty."""
    cdef int count = 0
    cdef int word
    for word in range(words):
        count += count_bits(bits[word])
    return nth_member(bits, random_below(rng, count)) if count else -1


cdef inline int any_holding(const State* state, int owner, Rng* rng) noexcept nogil:
    return nth_member(holdings_of(state, owner), random_below(rng, state.territory_count[owner]))


cdef inline int between(Rng* rng, int least, int most) noexcept nogil:
    return least + random_below(rng, most - least + 1)


cdef inline int list_held(
    const State* state, int words, int armies, bint on_front, int* found
) noexcept nogil:
    """The mover's territories with at least `armies`; if `on_front`, only those facing an enemy."""
    cdef const uint64_t* held = state.holdings + state.turn.mover * words
    cdef const uint64_t* exits = state.board.exit_sets
    cdef const uint64_t* friends = friendly_land(state, state.turn.mover)
    cdef const Territory* territories = state.territories
    cdef int count = 0
    cdef int word, other, index
    cdef uint64_t rest, enemies
    for word in range(words):
        rest = held[word]
        while rest:
            index = found[count] = (word << 6) + lowest_bit(rest)
            rest &= rest - 1
            if words > 1 and territories[index].armies < armies:
                continue  # with one word, the branch would cost more than it saves
            enemies = not on_front
            for other in range(words):
                enemies |= exits[index * words + other] & ~friends[other]
            count += (territories[index].armies >= armies) & (enemies != 0)
    return count


cdef int drop_conquests(const State* state, int* sources, int count) noexcept nogil:
    cdef int kept = 0, source
    for source in sources[:count]:
        sources[kept] = source
        kept += may_attack_from(state, source)
    return kept


cdef inline Move any_attack(const State* state, int words, Rng* rng) noexcept nogil:
    cdef const uint64_t* friends = friendly_land(state, state.turn.mover)
    cdef int[<int>MAX_TERRITORIES] sources
    cdef uint64_t[<int>MAX_WORDS] targets
    cdef int count = list_held(state, words, 2, True, sources)
    if state.board.rules.trench:
        count = drop_conquests(state, sources, count)
    cdef int drawn = random_below(rng, ATTACK_WEIGHT * count + 1) // ATTACK_WEIGHT
    cdef int word
    if drawn == count:
        return Move(END_ATTACK, 0, 0, 0)
    for word in range(words):
        targets[word] = state.board.exit_sets[sources[drawn] * words + word] & ~friends[word]
    return Move(ATTACK, sources[drawn], any_member(targets, words, rng), 1)


cdef inline Move any_placement(const State* state, int words, Rng* rng) noexcept nogil:
    """On the front. Placed anywhere, armies pile up inland and nine games in ten never end."""
    cdef int[<int>MAX_TERRITORIES] front
    cdef int count = list_held(state, words, 0, True, front)
    cdef int target = (
        front[random_below(rng, count)] if count else any_holding(state, state.turn.mover, rng)
    )
    return Move(PLACE, 0, target, between(rng, 1, state.turn.to_place))


cdef inline Move any_fortify(const State* state, int words, Rng* rng) noexcept nogil:
    """Draws a stack, or none, then where it goes; a stack that cannot move ends the turn."""
    cdef int[<int>MAX_TERRITORIES] stacks
    cdef uint64_t[<int>MAX_WORDS] targets
    cdef int count = list_held(state, words, 2, False, stacks)
    cdef int drawn = random_below(rng, count + 1)
    cdef int target, most
    if drawn < count:
        fortify_targets(state, stacks[drawn], targets)
        target = any_member(targets, words, rng)
        most = movable_armies(state, stacks[drawn], target) if target >= 0 else 0
        if most > 0:
            return Move(FORTIFY, stacks[drawn], target, between(rng, 1, most))
    return Move(END_TURN, 0, 0, 0)


cdef inline bint wants_trade(const State* state, Rng* rng) noexcept nogil:
    return (
        trade_is_allowed(state)
        and holds_known_set(state, state.turn.mover)
        and (trade_is_forced(state) or random_below(rng, 2))
    )


@cython.final
cdef class RandomPolicy(Policy):
    is_plain = True

    cdef Move choose(self, const State* state, Rng* rng) noexcept nogil:
        # A literal 1 for `words` lets the compiler drop the inner loops on maps of up to 64.
        cdef int phase = state.turn.phase, words = state.board.words
        cdef int spare
        cdef Move trade
        if may_attack(state):
            return any_attack(state, 1, rng) if words == 1 else any_attack(state, words, rng)
        if phase == OCCUPYING:
            spare = state.territories[state.turn.occupy_from].armies - 1
            return Move(OCCUPY, 0, 0, between(rng, state.turn.occupy_min, spare))
        if phase == FORTIFYING:
            return any_fortify(state, 1, rng) if words == 1 else any_fortify(state, words, rng)
        if phase == CLAIMING:
            return Move(CLAIM, 0, any_holding(state, NOBODY, rng), 0)
        if phase == CHOOSING_CAPITAL:
            return Move(CAPITAL, 0, any_holding(state, state.turn.mover, rng), 0)
        if state.turn.for_neutral:
            return Move(PLACE, 0, any_holding(state, placing_for(state), rng), 1)
        if wants_trade(state, rng) and best_trade(state, &trade):
            return trade
        return any_placement(state, 1, rng) if words == 1 else any_placement(state, words, rng)
