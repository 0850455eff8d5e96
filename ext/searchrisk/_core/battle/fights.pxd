from searchrisk._core.base.rng cimport Rng
from searchrisk._core.battle.dice cimport BattleModel


# Rolls at least once, until the territory falls or the stack is down to `stop_at`.
cdef void fight(Rng* rng, BattleModel model, int* stack, int* defenders, int stop_at) noexcept nogil
