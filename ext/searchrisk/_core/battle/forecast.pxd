# Battles fought to the end, in constant time. `attackers` leaves out the army that stays behind.

from searchrisk._core.battle.dice cimport BattleModel


cdef enum:
    FORECAST_SIZE = 64  # battles with both sides below this are tabled

cdef struct Bucket:
    int stack
    int defenders
    float chance
    float surplus  # what rounding took from the attacker: true mean stack - stack, or for a
    #                defeat, defenders - true mean defenders

cdef float WIN_CHANCES[2][FORECAST_SIZE][FORECAST_SIZE]  # [model][attackers][defenders]
cdef float CONQUEST_COSTS[2][FORECAST_SIZE]  # [model][defenders]
cdef float EXCHANGE_RATES[2]  # attackers lost for each defender, with all the dice

cdef float large_win_chance(BattleModel model, int attackers, int defenders) noexcept nogil

# Fills at most `conquests` (1..8) buckets, largest stack first, then at most `defeats` (1..4),
# fewest defenders first, and returns the count. A side with a chance under 1e-4 is left out.
cdef int battle_buckets(
    BattleModel model, int stack, int defenders, int conquests, int defeats, Bucket* out
) noexcept nogil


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
