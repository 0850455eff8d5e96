# Who is still playing, and who has won.

from searchrisk._core.game.board cimport CAPITALS, MISSIONS, NOBODY, TERRITORY_COUNT, is_contender
from searchrisk._core.game.sides cimport is_hostile
from searchrisk._core.game.state cimport (
    DESTROY,
    HOLD_CONTINENTS,
    HOLD_TERRITORIES,
    Mission,
    State,
    holds_continent,
    next_held,
)


cdef inline bint is_playing(const State* state, int player) noexcept nogil:
    """Whether the player still takes turns. Before the board is full, nobody is out."""
    return is_contender(state.board, player) and (
        state.territory_count[player] > 0 or state.territory_count[<int>NOBODY] > 0
    )


cdef inline bint is_duel(const State* state) noexcept nogil:
    """Whether just two players still take turns, whoever else has a seat."""
    cdef int player, playing = 0
    for player in range(state.board.players):
        playing += is_playing(state, player)
    return playing == 2


cdef inline int next_player(const State* state, int player) noexcept nogil:
    for _ in range(state.board.players):
        player = 0 if player + 1 == state.board.players else player + 1
        if is_playing(state, player):
            break
    return player


cdef inline Mission mission_in_force(const State* state, int player) noexcept nogil:
    """A mission to destroy oneself, or a player who is gone, becomes one to hold territories."""
    cdef Mission mission = state.missions[player]
    if mission.kind == DESTROY and (
        mission.first == player or state.territory_count[mission.first] == 0
    ):
        return Mission(HOLD_TERRITORIES, state.board.rules.goal_territories, 1)
    return mission


cdef inline int count_garrisons(const State* state, int player, int armies) noexcept nogil:
    """The player's territories that hold at least `armies`."""
    cdef int count = 0
    cdef int index = next_held(state, player, -1)
    if armies <= 1:
        return state.territory_count[player]
    while index >= 0:
        count += state.territories[index].armies >= armies
        index = next_held(state, player, index)
    return count


cdef inline bint mission_is_done(const State* state, int player, int victim) noexcept nogil:
    cdef Mission mission = state.missions[player]
    if mission.kind == DESTROY and mission.first == victim:
        return True
    mission = mission_in_force(state, player)
    if mission.kind == HOLD_CONTINENTS:
        return (
            holds_continent(state, mission.first, player)
            and holds_continent(state, mission.second, player)
        )
    return (
        mission.kind == HOLD_TERRITORIES
        and state.territory_count[player] >= mission.first
        and count_garrisons(state, player, mission.second) >= mission.first
    )


cdef inline bint holds_every_capital(const State* state, int player) noexcept nogil:
    cdef int other, capital
    for other in range(state.board.players):
        capital = state.turn.capitals[other]
        if capital >= 0 and is_hostile(state, player, capital):
            return False
    return True


cdef inline bint has_won(const State* state, int player, int victim) noexcept nogil:
    """`victim` is whom the player has just eliminated, or NOBODY."""
    if victim != NOBODY and next_player(state, player) == player:
        return True
    if state.board.rules.goal == TERRITORY_COUNT:
        return state.territory_count[player] >= state.board.rules.goal_territories
    if state.board.rules.goal == CAPITALS:
        return holds_every_capital(state, player)
    return state.board.rules.goal == MISSIONS and mission_is_done(state, player, victim)


cdef inline long long standing(const State* state, int player) noexcept nogil:
    """Ranks an unfinished game: by territories, then armies."""
    return (<long long>state.territory_count[player] << 32) + state.army_count[player]


cdef inline int leader(const State* state) noexcept nogil:
    """The winner if there is one, else the player who stands best."""
    cdef int best = state.turn.mover
    cdef int player
    if state.turn.winner != NOBODY:
        return state.turn.winner
    for player in range(state.board.players - 1, -1, -1):
        if is_contender(state.board, player) and standing(state, player) >= standing(state, best):
            best = player
    return best
