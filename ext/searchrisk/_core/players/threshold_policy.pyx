"""The player who attacks when the odds pass a threshold and the conquest can be kept."""

cimport cython
from libc.stdint cimport int16_t, uint64_t

from searchrisk._core.base.rng cimport Rng, random_fraction
from searchrisk._core.battle.dice cimport BattleModel
from searchrisk._core.battle.forecast cimport expected_losses, win_chance
from searchrisk._core.game.board cimport (
    MAX_TERRITORIES,
    MAX_WORDS,
    NOBODY,
    Board,
    continent_size,
    is_contender,
    next_bit,
)
from searchrisk._core.game.goals cimport prey_of
from searchrisk._core.game.legal cimport (
    best_neutral_placement,
    best_trade,
    fortify_targets,
    land_to_pick,
    may_attack,
    movable_armies,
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
from searchrisk._core.game.sides cimport (
    are_foes,
    can_attack,
    friendly_land,
    is_hostile,
    may_attack_from,
)
from searchrisk._core.game.state cimport (
    CHOOSING_CAPITAL,
    CLAIMING,
    FORTIFYING,
    OCCUPYING,
    State,
    held_in,
    holds,
    next_held,
)
from searchrisk._core.players.policy cimport Policy

cdef float OWN_FIRST = 10  # a teammate gets the armies only if the player has no front


cdef inline float share_with(const State* state, int target) noexcept nogil:
    """The share of its continent that the mover would hold with `target`."""
    cdef int continent = state.board.continent_of[target]
    cdef float held = held_in(state, continent, state.turn.mover) + 1
    return held / continent_size(state.board, continent)


cdef inline float chance_to_take(const State* state, int attackers, int target) noexcept nogil:
    return win_chance(
        state.territories[target].battle, attackers, state.territories[target].armies
    )


cdef int threat_to(const State* state, int index) noexcept nogil:
    """The most armies that an opponent could send against it from one territory."""
    cdef const Board* board = state.board
    cdef int most = 0
    cdef int edge, there, owner
    for edge in range(board.entries.start[index], board.entries.start[index + 1]):
        there = board.entries.items[edge]
        owner = state.territories[there].owner
        if are_foes(board, state.turn.mover, owner) and is_contender(board, owner):
            most = max(most, state.territories[there].armies - 1)
    return most


cdef bint would_be_taken_back(const State* state, int attackers, int target) noexcept nogil:
    cdef BattleModel model = state.territories[target].battle
    cdef float garrison = attackers - expected_losses(model, state.territories[target].armies)
    return win_chance(model, threat_to(state, target), max(1, <int>(garrison + 0.5))) > 0.5


cdef Move best_attack(const State* state, float threshold) noexcept nogil:
    cdef const Board* board = state.board
    cdef Move best = Move(END_ATTACK, 0, 0, 0)
    cdef float best_merit = 0, chance, merit
    cdef int source = next_held(state, state.turn.mover, -1)
    cdef unsigned prey = prey_of(state, state.turn.mover)
    cdef int edge, target, attackers
    while source >= 0:
        attackers = state.territories[source].armies - 1 if may_attack_from(state, source) else 0
        for edge in range(board.exits.start[source], board.exits.start[source + 1]):
            target = board.exits.items[edge]
            if attackers and (prey >> state.territories[target].owner) & 1:
                chance = chance_to_take(state, attackers, target)
                merit = chance + share_with(state, target)
                if (
                    chance >= threshold
                    and merit > best_merit
                    and not would_be_taken_back(state, attackers, target)
                ):
                    best, best_merit = Move(ATTACK, source, target, 1), merit
        source = next_held(state, state.turn.mover, source)
    return best


cdef int best_base(const State* state) noexcept nogil:
    """Where the armies in hand make the best attack; among equals, the largest stack."""
    cdef const Board* board = state.board
    cdef const uint64_t* land = land_to_pick(state)
    cdef int source = next_bit(land, board.words, -1), best = source
    cdef float best_merit = -1, merit
    cdef unsigned prey = prey_of(state, state.turn.mover)
    cdef int edge, target, attackers
    while source >= 0:
        attackers = state.territories[source].armies - 1 + state.turn.to_place
        for edge in range(board.exits.start[source], board.exits.start[source + 1]):
            target = board.exits.items[edge]
            if (prey >> state.territories[target].owner) & 1:
                merit = attackers / (attackers + 10.0) + (
                    chance_to_take(state, attackers, target)
                    * share_with(state, target)
                    * (not would_be_taken_back(state, attackers, target))
                ) + OWN_FIRST * (state.board.has_teams and holds(state, state.turn.mover, source))
                if merit > best_merit:
                    best, best_merit = source, merit
        source = next_bit(land, board.words, source)
    return best


cdef int best_claim(const State* state, Rng* rng) noexcept nogil:
    cdef int index = next_held(state, NOBODY, -1), best = index
    cdef float best_merit = -1, merit
    while index >= 0:
        merit = share_with(state, index) + 0.01 * random_fraction(rng)
        if merit > best_merit:
            best, best_merit = index, merit
        index = next_held(state, NOBODY, index)
    return best


cdef void measure_depths(const State* state, int16_t* depths) noexcept nogil:
    """For each territory of the mover's side, the steps to the front."""
    cdef const Board* board = state.board
    cdef int16_t[<int>MAX_TERRITORIES] queue
    cdef const uint64_t* land = friendly_land(state, state.turn.mover)
    cdef int index = next_bit(land, board.words, -1), count = 0, done = 0
    cdef int edge, there
    while index >= 0:
        depths[index] = 0 if can_attack(state, index) else MAX_TERRITORIES
        queue[count] = index
        count += depths[index] == 0
        index = next_bit(land, board.words, index)
    while done < count:
        index = queue[done]
        done += 1
        for edge in range(board.entries.start[index], board.entries.start[index + 1]):
            there = board.entries.items[edge]
            if not is_hostile(state, state.turn.mover, there) and depths[there] == MAX_TERRITORIES:
                depths[there] = depths[index] + 1
                queue[count] = there
                count += 1


cdef Move march_to_front(const State* state) noexcept nogil:
    """Moves the largest inland stack as near to the front as the rules allow."""
    cdef int16_t[<int>MAX_TERRITORIES] depths
    cdef uint64_t[<int>MAX_WORDS] targets
    cdef Move best = Move(END_TURN, 0, 0, 0)
    cdef int source = next_held(state, state.turn.mover, -1)
    cdef int target, nearest
    measure_depths(state, depths)
    while source >= 0:
        if depths[source] > 0 and state.territories[source].armies - 1 > best.armies:
            fortify_targets(state, source, targets)
            nearest, target = source, next_bit(targets, state.board.words, -1)
            while target >= 0:
                if depths[target] < depths[nearest]:
                    nearest = target
                target = next_bit(targets, state.board.words, target)
            if nearest != source and movable_armies(state, source, nearest) > best.armies:
                best = Move(FORTIFY, source, nearest, movable_armies(state, source, nearest))
        source = next_held(state, state.turn.mover, source)
    return best


@cython.final
cdef class ThresholdPolicy(Policy):
    cdef float threshold

    def __cinit__(self, float threshold):
        self.threshold = threshold

    cdef Move choose(self, const State* state, Rng* rng) noexcept nogil:
        cdef int phase = state.turn.phase
        cdef Move trade
        if best_trade(state, &trade):
            return trade
        if may_attack(state):
            return best_attack(state, self.threshold)
        if phase == OCCUPYING:
            if can_attack(state, state.turn.occupy_from) and not (
                can_attack(state, state.turn.occupy_to) or threat_to(state, state.turn.occupy_to)
            ):
                return Move(OCCUPY, 0, 0, state.turn.occupy_min)
            return Move(OCCUPY, 0, 0, state.territories[state.turn.occupy_from].armies - 1)
        if phase == FORTIFYING:
            return march_to_front(state)
        if phase == CLAIMING:
            return Move(CLAIM, 0, best_claim(state, rng), 0)
        if phase == CHOOSING_CAPITAL:
            return Move(CAPITAL, 0, best_base(state), 0)
        if state.turn.for_neutral:
            return best_neutral_placement(state)
        return Move(PLACE, 0, best_base(state), state.turn.to_place)
