# The players in the order that they will move, with the sums that all the features share.

from searchrisk._core.game.board cimport MAX_PLAYERS
from searchrisk._core.game.cards cimport sets_behind, usual_set_worth
from searchrisk._core.game.state cimport State

cdef extern from "<math.h>" nogil:
    float sqrtf(float)
    float fabsf(float)


cdef struct Player:
    int seat
    unsigned prey  # the seats that it attacks
    int cards
    float income
    float fresh  # armies to place next turn, without a trade
    float set_chance
    float hand_worth
    float power
    float defense  # what a kill would cost
    float sets_before  # that others are expected to trade before its next turn, if they count
    float next_set  # the worth of a set then
    float growth  # how much dearer a kill is after that turn
    int turns_to_due  # until it must trade, at a card a turn
    float due_set  # the worth of a set then


cdef struct TurnOrder:
    Player players[<int>MAX_PLAYERS]  # in the order of Features.seats
    int rows[<int>MAX_PLAYERS]  # by seat; -1 for a player who is out or neutral
    int count
    bint drafting
    bint mid_turn
    float lateness
    float set_worth
    float kill_bonus
    float per_power  # one over the mean
    float per_income
    float per_army
    float per_territory


cdef void seat_players(TurnOrder* order, const State* state) noexcept nogil


cdef inline bint hunts(const TurnOrder* order, int row, int other) noexcept nogil:
    return (order.players[row].prey >> order.players[other].seat) & 1


cdef inline float worth_after(const State* state, int seat, float sets) noexcept nogil:
    """The worth of the player's set, once that many more have raised it."""
    cdef int traded = sets_behind(state, seat) + <int>sets
    cdef float worth = usual_set_worth(state, traded)
    return worth + (sets - <int>sets) * (usual_set_worth(state, traded + 1) - worth)


cdef inline float beats(float margin, float per_spread) noexcept nogil:
    """The chance that a campaign succeeds with `margin` armies more than it should cost."""
    cdef float x = min(max(margin * per_spread, <float>-1), <float>1)
    return <float>0.5 + x * (1 - <float>0.5 * fabsf(x))


cdef inline float per_spread(float cost) noexcept nogil:
    return 1 / (<float>3.2 * sqrtf(cost + 1) + <float>0.1 * cost)


cdef inline float campaign_chance(
    const Player* player, float margin, float set_worth, float scale
) noexcept nogil:
    """`beats`, for a player who may also have a set to trade."""
    cdef float without = beats(margin, scale)
    return without + player.set_chance * (beats(margin + set_worth, scale) - without)


cdef inline float reinforcement(const TurnOrder* order, const Player* player) noexcept nogil:
    return player.fresh + player.set_chance * order.set_worth
