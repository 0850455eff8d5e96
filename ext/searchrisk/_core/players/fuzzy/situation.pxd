# What a personality sees in a position. docs/personalities.md defines each reading.

from libc.stdint cimport int16_t

from searchrisk._core.base.rng cimport Rng, random_fraction
from searchrisk._core.game.board cimport MAX_CONTINENTS, MAX_TERRITORIES, OWNERS, Board
from searchrisk._core.game.state cimport Mission, State, holds
from searchrisk._core.players.fuzzy.inference cimport Controller, infer
from searchrisk._core.routes.costs cimport cost_to_take

cdef enum:
    STAKES = 16  # larger stakes are garrisoned as the last of these
    CAPITAL_STAKE = 6  # a capital counts as a continent with this bonus


# The inputs of the rules, which inference reads as an array.
cdef struct Readings:
    float round
    float rivals
    float dominance
    float standing
    float menace
    float cards
    float set_worth
    float escalation
    float conquered
    float bonus
    float share
    float value
    float size
    float effort
    float chance
    float outlay
    float profit
    float chain
    float reserve
    float strength
    float focus
    float stake
    float shortfall
    float danger
    float mass
    float opening
    float room
    float odds
    float exposure
    float cost
    float surplus
    float breaks
    float frontier
    float payout
    float peril


cdef struct Mind:
    Controller ambition
    Controller garrison
    Controller place
    Controller attack
    Controller trade
    Controller hunt
    Controller conquer
    Controller raid
    float noise


cdef struct Threat:
    float worst  # armies that the most dangerous neighbour could attack with
    float second
    int16_t source  # of the worst
    int16_t foes  # territories of others that can attack it


cdef struct Situation:
    const State* state
    const Board* board
    const Mind* mind
    Rng* rng
    Readings readings
    int me
    unsigned prey  # a bit for each seat that the player would attack
    int focus  # the continent that the player is after, or -1
    int largest  # of the player's stacks
    float spare  # armies that could attack from where they stand
    float top_power  # of the strongest rival
    Mission mission
    float power[<int>OWNERS]
    float reinforcement[<int>OWNERS]  # what each may add to an attack; negative if it never moves
    float conquest_cost[<int>OWNERS]  # of all that each holds
    float garrison_level[<int>STAKES]  # negative until it is needed
    float continent_cost[<int>MAX_CONTINENTS]  # of the part that others hold
    float continent_force[<int>MAX_CONTINENTS]  # the player's spare armies in it or next to it
    Threat threats[<int>MAX_TERRITORIES]  # to the player's own


cdef void read_situation(Situation* situation, const State* state, Rng* rng) noexcept nogil
cdef float read_continent(Situation* situation, int continent) noexcept nogil
cdef Threat threat_to(const Situation* situation, int index) noexcept nogil
cdef int stake_in(const Situation* situation, int index) noexcept nogil
cdef float garrison_against(Situation* situation, int index, float threat) noexcept nogil
cdef float card_worth(const State* state) noexcept nogil


cdef inline float judge(Situation* situation, const Controller* decision) noexcept nogil:
    return infer(decision, <const float*>&situation.readings)


cdef inline float judge_roughly(Situation* situation, const Controller* decision) noexcept nogil:
    cdef float slip = 0
    if situation.mind.noise > 0:
        slip = <float>(random_fraction(situation.rng) - random_fraction(situation.rng))
    return judge(situation, decision) + situation.mind.noise * slip


cdef inline bint is_mine(const Situation* situation, int index) noexcept nogil:
    return holds(situation.state, situation.me, index)


cdef inline bint is_prey(const Situation* situation, int index) noexcept nogil:
    return (situation.prey >> situation.state.territories[index].owner) & 1


cdef inline int armies_on(const Situation* situation, int index) noexcept nogil:
    return situation.state.territories[index].armies


cdef inline float cost_of(const Situation* situation, int index) noexcept nogil:
    return cost_to_take(situation.state, index)


cdef inline float strength_of(const Situation* situation, int player) noexcept nogil:
    return situation.power[player] / situation.top_power


cdef inline float threat_without(const Situation* situation, int index, int taken) noexcept nogil:
    """The threat to one of the player's territories once `taken` has fallen."""
    cdef const Threat* threat = &situation.threats[index]
    return threat.second if threat.source == taken else threat.worst


cdef inline float garrison_of(Situation* situation, int index) noexcept nogil:
    return garrison_against(situation, index, situation.threats[index].worst)
