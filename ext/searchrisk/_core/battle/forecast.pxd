# Battles fought to the end, in constant time. `attackers` leaves out the army that stays behind.

from searchrisk._core.battle.dice cimport BATTLE_MODELS, BattleModel


cdef enum:
    FORECAST_SIZE = 64  # battles with both sides below this are tabled

cdef struct Bucket:
    int stack
    int defenders
    float chance
    float surplus  # what rounding took from the attacker: true mean stack - stack, or for a
    #                defeat, defenders - true mean defenders

cdef enum:
    CONQUEST, DEFEAT  # the sides of a battle

cdef struct Side:
    float chance
    float losses  # the winner's, on average

cdef struct Tally:  # sums over the endings that cost the winner fewer than some number of armies
    float chance
    float losses  # times their chance
    float squares

# The attacker wins about as often as a normal variable falls below
# (attackers - exchange rate * defenders + lead) / sqrt(the armies times their variances).
cdef struct Fit:
    float lead
    float attacker_variance
    float defender_variance

cdef struct TalliedSide:  # of one battle
    Side whole
    const Tally* tally  # from the fewest likely losses on
    int steps

# Per model. This module fills those of the standard ones, and models.pyx the others.
cdef float WIN_CHANCES[<int>BATTLE_MODELS][FORECAST_SIZE][FORECAST_SIZE]  # [attackers][defenders]
cdef float CONQUEST_COSTS[<int>BATTLE_MODELS][FORECAST_SIZE]  # [defenders]
cdef float DEFENSE_COSTS[<int>BATTLE_MODELS][FORECAST_SIZE]  # what attackers cost a vast defense
cdef float EXCHANGE_RATES[<int>BATTLE_MODELS]  # attackers lost for each defender, with all the dice
cdef Fit FITS[<int>BATTLE_MODELS]
cdef TalliedSide* TALLIED_SIDES[<int>BATTLE_MODELS]  # see `tallied_sides`; not for standard models

cdef float large_win_chance(BattleModel model, int attackers, int defenders) noexcept nogil

# Fills at most `conquests` (1..8) buckets, largest stack first, then at most `defeats` (1..4),
# fewest defenders first, and returns the count. A side with a chance under 1e-4 is left out.
cdef int battle_buckets(
    BattleModel model, int stack, int defenders, int conquests, int defeats, Bucket* out
) noexcept nogil


cdef inline TalliedSide* tallied_sides(
    BattleModel model, int attackers, int defenders
) noexcept nogil:
    return TALLIED_SIDES[model] + 2 * (attackers * FORECAST_SIZE + defenders)


cdef inline bint favours_defense(BattleModel model) noexcept nogil:
    """Whether it is more like three defense dice than like two."""
    return EXCHANGE_RATES[model] > <float>1.25


cdef inline float win_chance(BattleModel model, int attackers, int defenders) noexcept nogil:
    if <unsigned int>(attackers | defenders) < FORECAST_SIZE:
        return WIN_CHANCES[model][attackers][defenders]
    return large_win_chance(model, attackers, defenders)


cdef inline float expected_losses(BattleModel model, int defenders) noexcept nogil:
    """The mean cost of a conquest to an overwhelming stack."""
    cdef int tabled = min(defenders, FORECAST_SIZE - 1)
    return (
        CONQUEST_COSTS[model][tabled]
        + EXCHANGE_RATES[model] * (defenders - tabled)
    )
