# Who is still playing, and who has won.

from searchrisk._core.game.board cimport (
    ANY_CONTINENT,
    CAPITALS,
    MAX_TERRITORIES,
    MISSIONS,
    NOBODY,
    NO_CONTINENT,
    TERRITORY_COUNT,
    continent_size,
    is_contender,
    lowest_bit,
)
from searchrisk._core.game.sides cimport are_foes, foes_of, is_hostile, teammates_of, truces_of
from searchrisk._core.game.state cimport (
    DESTROY,
    HOLD_CONTINENTS,
    HOLD_TERRITORIES,
    OVER,
    Mission,
    State,
    held_in,
    holds_continent,
    next_held,
)


cdef inline bint is_playing(const State* state, int player) noexcept nogil:
    """Whether the player still takes turns. Before the board is full, nobody is out."""
    return is_contender(state.board, player) and (
        state.territory_count[player] > 0 or state.territory_count[<int>NOBODY] > 0
    )


cdef inline unsigned playing_seats(const State* state) noexcept nogil:
    cdef unsigned seats = 0
    cdef int player
    for player in range(state.board.players):
        seats |= <unsigned>is_playing(state, player) << player
    return seats


cdef inline bint side_is_playing(const State* state, int player) noexcept nogil:
    """Whether the player can still win, if only through a teammate."""
    return playing_seats(state) & teammates_of(state.board, player) != 0


cdef inline bint has_no_rival(const State* state, int player) noexcept nogil:
    return playing_seats(state) & foes_of(state.board, player) == 0


cdef inline unsigned spared_by(const State* state, int player) noexcept nogil:
    """The seats that a player who keeps truces leaves alone: none, once no other rival is left."""
    cdef unsigned partners = truces_of(state.board, player)
    if partners and playing_seats(state) & foes_of(state.board, player) & ~partners:
        return partners
    return 0


cdef inline unsigned prey_of(const State* state, int player) noexcept nogil:
    """The seats that such a player attacks."""
    return foes_of(state.board, player) & ~spared_by(state, player)


cdef inline int side_territories(const State* state, int player) noexcept nogil:
    cdef unsigned members = teammates_of(state.board, player)
    cdef int count = 0
    while members:
        count += state.territory_count[lowest_bit(members)]
        members &= members - 1
    return count


cdef inline long long side_armies(const State* state, int player) noexcept nogil:
    cdef unsigned members = teammates_of(state.board, player)
    cdef long long count = 0
    while members:
        count += state.army_count[lowest_bit(members)]
        members &= members - 1
    return count


cdef inline double rival_armies(const State* state, int player) noexcept nogil:
    """Those of all the other sides, and one more, so that it is never 0."""
    cdef double armies = 1 - side_armies(state, player)
    cdef int seat
    for seat in range(state.board.players):
        armies += state.army_count[seat]
    return armies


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


cdef inline int nearest_other(const State* state, int player, Mission mission) noexcept nogil:
    """Of the continents that the mission does not name, the one that lacks the fewest."""
    cdef int nearest = mission.first, fewest = MAX_TERRITORIES + 1
    cdef int continent, size
    for continent in range(state.board.continents):
        size = continent_size(state.board, continent)
        if size and continent != mission.first and continent != mission.second:
            if size - held_in(state, continent, player) < fewest:
                nearest, fewest = continent, size - held_in(state, continent, player)
    return nearest


cdef inline Mission with_nearest(const State* state, int player, Mission mission) noexcept nogil:
    """A mission for any continents, as one for the nearest. A lone continent is named twice."""
    if mission.kind != HOLD_CONTINENTS:
        return mission
    if mission.first < 0:
        mission.first = nearest_other(state, player, mission)
    if mission.second == NO_CONTINENT:
        mission.second = mission.first
    elif mission.second == ANY_CONTINENT:
        mission.second = nearest_other(state, player, mission)
    if mission.third == ANY_CONTINENT:
        mission.third = nearest_other(state, player, mission)
    return mission


cdef inline Mission mission_in_force(const State* state, int player) noexcept nogil:
    """What is asked of the player now, which is never more than two continents.

    A mission to destroy oneself, a teammate or a player who is gone becomes one to hold land.
    A third continent is asked for while the first two are held.
    """
    cdef Mission mission = state.missions[player]
    if mission.kind == DESTROY and (
        not are_foes(state.board, player, mission.first)
        or state.territory_count[mission.first] == 0
    ):
        return Mission(
            HOLD_TERRITORIES,
            state.board.rules.goal_territories,
            state.board.missions.fallback_armies,
            0,
        )
    if min(mission.first, mission.second) < 0:
        mission = with_nearest(state, player, mission)
    if (
        mission.kind == HOLD_CONTINENTS
        and mission.third != NO_CONTINENT
        and holds_continent(state, mission.first, player)
        and holds_continent(state, mission.second, player)
    ):
        mission = with_nearest(state, player, mission)
        return Mission(HOLD_CONTINENTS, mission.third, mission.third, NO_CONTINENT)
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


cdef inline bint holds_enough_capitals(const State* state, int player) noexcept nogil:
    """All of them; or in the short game, the side's own and so many of its foes'."""
    cdef int other, capital, taken = 0, lacking = 0
    for other in range(state.board.players):
        capital = state.turn.capitals[other]
        if capital >= 0 and is_hostile(state, player, capital):
            if not are_foes(state.board, player, other) or not state.board.rules.goal_capitals:
                return False
            lacking += 1
        else:
            taken += capital >= 0 and are_foes(state.board, player, other)
    return not lacking or taken >= state.board.rules.goal_capitals


cdef inline bint reaches_goal(const State* state, int player, int victim) noexcept nogil:
    """`victim` is whom the player has just eliminated, or NOBODY."""
    if victim != NOBODY and has_no_rival(state, player):
        return True
    if state.board.rules.goal == TERRITORY_COUNT:
        return side_territories(state, player) >= state.board.rules.goal_territories
    if state.board.rules.goal == CAPITALS:
        return holds_enough_capitals(state, player)
    return state.board.rules.goal == MISSIONS and mission_is_done(state, player, victim)


cdef inline int hunter_of(const State* state, int victim) noexcept nogil:
    """Who, still playing, has the mission to destroy `victim`; or NOBODY."""
    cdef int player
    for player in range(state.board.players):
        if state.missions[player].kind == DESTROY and state.missions[player].first == victim:
            if is_playing(state, player) and are_foes(state.board, player, victim):
                return player
    return NOBODY


cdef inline long long standing(const State* state, int player) noexcept nogil:
    """Ranks an unfinished game's sides: by territories, then armies, or the other way round."""
    if state.board.rules.rank_by_armies:
        return (side_armies(state, player) << 16) + side_territories(state, player)
    return (<long long>side_territories(state, player) << 32) + side_armies(state, player)


cdef inline int leader(const State* state) noexcept nogil:
    """The winner if there is one, else the first seat of the side that stands best."""
    cdef int best = state.turn.mover
    cdef int player
    if state.turn.winner != NOBODY:
        return state.turn.winner
    for player in range(state.board.players - 1, -1, -1):
        if is_contender(state.board, player) and standing(state, player) >= standing(state, best):
            best = player
    return best


cdef inline bint has_won(const State* state, int player) noexcept nogil:
    """Whether the game is over and went to the player's side, by its goal or on points.

    It is also true of a teammate who was eliminated on the way.
    """
    return state.turn.phase == OVER and not are_foes(state.board, player, leader(state))
