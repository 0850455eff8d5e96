"""The player who decides everything by chance."""

cimport cython
from libc.stdint cimport uint64_t

from searchrisk._core.board cimport (
    MAX_TERRITORIES,
    MAX_WORDS,
    NOBODY,
    Board,
    count_bits,
    lowest_bit,
)
from searchrisk._core.legal cimport (
    best_trade,
    fortify_targets,
    may_attack,
    movable_armies,
    trade_is_allowed,
    trade_is_forced,
)
from searchrisk._core.policy cimport Policy
from searchrisk._core.rng cimport Rng, random_below
from searchrisk._core.rules cimport (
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
from searchrisk._core.state cimport (
    CHOOSING_CAPITAL,
    CLAIMING,
    FORTIFYING,
    OCCUPYING,
    State,
    holdings_of,
)


cdef inline int nth_member(const uint64_t* bits, int rank) noexcept nogil:
    cdef int word = 0
    while rank >= count_bits(bits[word]):
        rank -= count_bits(bits[word])
        word += 1
    cdef uint64_t rest = bits[word]
    for _ in range(rank):
        rest &= rest - 1
    return (word << 6) + lowest_bit(rest)


cdef inline int any_holding(const State* state, int owner, Rng* rng) noexcept nogil:
    return nth_member(holdings_of(state, owner), random_below(rng, state.territory_count[owner]))


cdef inline int between(Rng* rng, int least, int most) noexcept nogil:
    return least + random_below(rng, most - least + 1)


cdef inline int list_stacks(const State* state, int* stacks) noexcept nogil:
    """The mover's territories that have an army to spare."""
    cdef const uint64_t* held = holdings_of(state, state.turn.mover)
    cdef int count = 0
    cdef int word, index
    cdef uint64_t rest
    for word in range(state.board.words):
        rest = held[word]
        while rest:
            index = stacks[count] = (word << 6) + lowest_bit(rest)
            count += state.territories[index].armies > 1
            rest &= rest - 1
    return count


cdef Move any_attack(const State* state, Rng* rng) noexcept nogil:
    """Each attack, and stopping, with the same chance."""
    cdef const Board* board = state.board
    cdef int[<int>MAX_TERRITORIES] stacks, attacks_before
    cdef int count = list_stacks(state, stacks), attacks = 0
    cdef int place, edge, source
    for place in range(count):
        attacks_before[place], source = attacks, stacks[place]
        for edge in range(board.exits.start[source], board.exits.start[source + 1]):
            attacks += state.territories[board.exits.items[edge]].owner != state.turn.mover
    cdef int drawn = random_below(rng, attacks + 1)
    if drawn == attacks:
        return Move(END_ATTACK, 0, 0, 0)
    place = count - 1
    while attacks_before[place] > drawn:
        place -= 1
    drawn -= attacks_before[place]
    edge = board.exits.start[stacks[place]] - 1
    while drawn >= 0:
        edge += 1
        drawn -= state.territories[board.exits.items[edge]].owner != state.turn.mover
    return Move(ATTACK, stacks[place], board.exits.items[edge], 1)


cdef Move any_fortify(const State* state, Rng* rng) noexcept nogil:
    """Draws a stack, or none, then where it goes; a stack that cannot move ends the turn."""
    cdef int[<int>MAX_TERRITORIES] stacks
    cdef uint64_t[<int>MAX_WORDS] targets
    cdef int count = list_stacks(state, stacks)
    cdef int drawn = random_below(rng, count + 1), choices = 0
    cdef int word, target, most
    if drawn < count:
        fortify_targets(state, stacks[drawn], targets)
        for word in range(state.board.words):
            choices += count_bits(targets[word])
    if choices:
        target = nth_member(targets, random_below(rng, choices))
        most = movable_armies(state, stacks[drawn], target)
        if most > 0:
            return Move(FORTIFY, stacks[drawn], target, between(rng, 1, most))
    return Move(END_TURN, 0, 0, 0)


@cython.final
cdef class RandomPolicy(Policy):
    cdef Move choose(self, const State* state, Rng* rng) noexcept nogil:
        cdef int phase = state.turn.phase, mover = state.turn.mover
        cdef int spare, target
        cdef Move trade
        if may_attack(state):
            return any_attack(state, rng)
        if phase == OCCUPYING:
            spare = state.territories[state.turn.occupy_from].armies - 1
            return Move(OCCUPY, 0, 0, between(rng, state.turn.occupy_min, spare))
        if phase == FORTIFYING:
            return any_fortify(state, rng)
        if phase == CLAIMING:
            return Move(CLAIM, 0, any_holding(state, NOBODY, rng), 0)
        if (
            trade_is_allowed(state)
            and (trade_is_forced(state) or random_below(rng, 2))
            and best_trade(state, &trade)
        ):
            return trade
        target = any_holding(state, mover, rng)
        if phase == CHOOSING_CAPITAL:
            return Move(CAPITAL, 0, target, 0)
        return Move(PLACE, 0, target, between(rng, 1, state.turn.to_place))
