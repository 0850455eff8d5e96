# Battles fought to the end, in constant time. `attackers` leaves out the army that stays behind.

cdef enum:
    FORECAST_SIZE = 64  # battles with both sides below this are tabled

cdef struct Bucket:
    int stack
    int defenders
    float chance
    float surplus  # what rounding took from the attacker: true mean stack - stack, or for a
    #                defeat, defenders - true mean defenders

cdef float WIN_CHANCES[2][FORECAST_SIZE][FORECAST_SIZE]  # [defense dice - 2][attackers][defenders]
cdef float CONQUEST_COSTS[2][FORECAST_SIZE]  # [defense dice - 2][defenders]
cdef float EXCHANGE_RATES[2]  # attackers lost for each defender, with all the dice

cdef float large_win_chance(int defense_dice, int attackers, int defenders) noexcept nogil

# Fills at most `conquests` (1..8) buckets, largest stack first, then at most `defeats` (1..4),
# fewest defenders first, and returns the count. A side with a chance under 1e-4 is left out.
cdef int battle_buckets(
    int defense_dice, int stack, int defenders, int conquests, int defeats, Bucket* out
) noexcept nogil


cdef inline float win_chance(int defense_dice, int attackers, int defenders) noexcept nogil:
    if <unsigned int>(attackers | defenders) < FORECAST_SIZE:
        return WIN_CHANCES[defense_dice - 2][attackers][defenders]
    return large_win_chance(defense_dice, attackers, defenders)


cdef inline float expected_losses(int defense_dice, int defenders) noexcept nogil:
    """The mean cost of a conquest to an overwhelming stack."""
    cdef int tabled = min(defenders, FORECAST_SIZE - 1)
    return (
        CONQUEST_COSTS[defense_dice - 2][tabled]
        + EXCHANGE_RATES[defense_dice - 2] * (defenders - tabled)
    )
