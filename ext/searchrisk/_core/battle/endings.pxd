# The exact endings of a battle.

from searchrisk._core.battle.dice cimport BattleModel, Dice, Ending


cdef struct Assault:
    const double* chances  # chances[n]: that the attack starts with `stack` - n armies
    int count  # of chances; the smallest of those stacks is above `stop_at`
    int stack
    int defenders
    int stop_at

cdef int most_endings(int stack, int defenders) noexcept nogil

# Each of these three lists conquests first, largest stack first, then the other endings, fewest
# defenders first. It returns the count, or -1 when memory runs out. Only the first balances them.
cdef int battle_endings(
    BattleModel model, int stack, int defenders, int stop_at, Ending* out
) noexcept nogil
cdef int assault_endings(const Dice* dice, const Assault* assault, Ending* out) noexcept nogil
cdef int roll_endings(
    const Dice* dice, int stack, int defenders, int stop_at, Ending* out
) noexcept nogil

# With true dice, which allow all that any version of Balanced Blitz does.
cdef bint ending_is_possible(
    BattleModel model, int stack, int defenders, int stop_at, int stack_left, int defenders_left
) noexcept nogil
