# What conquests cost, without planning them.

from searchrisk._core.battle.dice cimport CLASSIC_BATTLE, THREE_DICE_BATTLE, BattleModel
from searchrisk._core.battle.forecast cimport EXCHANGE_RATES, expected_losses
from searchrisk._core.game.state cimport State


cdef inline float cost_to_take(const State* state, int index) noexcept nogil:
    """The armies that taking a territory uses up, with the one that stays there."""
    return 1 + expected_losses(
        state.territories[index].battle, state.territories[index].armies
    )


cdef inline float variance_to_take(const State* state, int index) noexcept nogil:
    """Roughly the variance of that cost."""
    return <float>2 * state.territories[index].armies - 1


cdef inline float conquest_cost(const State* state, float armies, float territories) noexcept nogil:
    """Roughly the armies lost, or left behind, in taking territories that hold `armies`."""
    cdef BattleModel model = state.board.rules.battle
    if model == CLASSIC_BATTLE:
        return <float>0.85 * armies + <float>0.65 * territories
    if model == THREE_DICE_BATTLE:
        return <float>1.7 * armies - <float>0.2 * territories
    return (
        EXCHANGE_RATES[model] * (armies - territories)
        + (1 + expected_losses(model, 1)) * territories
    )


cdef inline float kill_cost(const State* state, int victim) noexcept nogil:
    return conquest_cost(state, state.army_count[victim], state.territory_count[victim])
