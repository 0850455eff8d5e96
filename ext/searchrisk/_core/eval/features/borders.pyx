"""Keeps the Borders in step with a state.

It catches up only when asked, from State.touched, so a move that is undone before any evaluation
costs nothing. All sums are integers, so the result is exactly that of a fresh start.
"""

from libc.limits cimport INT_MAX
from libc.string cimport memset

from searchrisk._core.battle.forecast cimport win_chance
from searchrisk._core.game.board cimport (
    LINK_IN,
    LINK_OUT,
    LINK_TERRITORY,
    MAX_PLAYERS,
    MAX_WORDS,
    NOBODY,
    OWNERS,
    Board,
    lowest_bit,
    set_bit,
)
from searchrisk._core.game.goals cimport playing_seats, prey_of
from searchrisk._core.game.sides cimport friendly_land, truces_of
from searchrisk._core.game.state cimport Territory
from searchrisk._core.routes.costs cimport cost_to_take

cdef float NEARLY_SURE = 0.85

# By a set of players, a lane of all ones for each member, so that FACING needs no branches.
cdef int[256][<int>MAX_PLAYERS] LANES
cdef int _players, _player
for _players in range(256):
    for _player in range(MAX_PLAYERS):
        LANES[_players][_player] = -((_players >> _player) & 1)


cdef inline void count_site(Borders* borders, const Site* site, int sign) noexcept nogil:
    cdef int* tally = borders.tally[site.owner]
    cdef int[<int>MEASURES] sums  # a local, so that the compiler need not fear an overlap
    cdef int64_t front = site.tally[<int>FRONT_ARMIES]
    cdef int measure
    for measure in range(<int>MEASURES):
        sums[measure] = tally[measure] + sign * site.tally[measure]
    for measure in range(<int>MEASURES):
        tally[measure] = sums[measure]
    borders.front_squares[site.owner] += sign * front * front


cdef inline void count_in_regions(
    Borders* borders, const Board* board, int index, int owner, int armies, int sign
) noexcept nogil:
    cdef int edge
    borders.regions[board.continent_of[index]].armies[owner] += sign * armies
    for edge in range(board.overlooks.start[index], board.overlooks.start[index + 1]):
        borders.regions[board.overlooks.items[edge]].outside[owner] += sign * max(armies - 1, 0)
        set_bit(borders.stale_regions, board.overlooks.items[edge])


cdef inline void measure_site(Site* site, BattleModel usual) noexcept nogil:
    cdef int spare = max(site.armies - 1, 0)
    cdef int* tally = site.tally
    cdef const int* lanes = LANES[site.facing]
    cdef int[<int>MAX_PLAYERS] facing
    cdef float loss = 0
    cdef int player
    if site.threat >= 0:
        loss = win_chance(site.battle, site.threat + USUAL_PUSH, site.armies)
    tally[<int>EXPOSED] = site.threat >= 0
    tally[<int>LOSS_CHANCE] = <int>(loss * CERTAIN)
    tally[<int>ARMIES_AT_RISK] = <int>(loss * site.armies + <float>0.5)
    tally[<int>TIED_ARMIES] = min(spare, max(site.threat, 0))
    if site.weakest:
        tally[<int>FRONT_ARMIES] = spare
        tally[<int>FREE_ARMIES] = max(spare - site.weakest, 0)
        tally[<int>ATTACK_CHANCE] = <int>(win_chance(usual, spare, site.weakest) * CERTAIN)
        tally[<int>SOFT_TARGETS] = (
            win_chance(usual, spare + USUAL_PUSH, site.weakest) > NEARLY_SURE
        )
    else:
        tally[<int>FRONT_ARMIES] = tally[<int>FREE_ARMIES] = 0
        tally[<int>ATTACK_CHANCE] = tally[<int>SOFT_TARGETS] = 0
    for player in range(<int>MAX_PLAYERS):
        facing[player] = spare & lanes[player]
    for player in range(<int>MAX_PLAYERS):
        tally[<int>FACING + player] = facing[player]


cdef inline void refresh_site(Borders* borders, const State* state, int index) noexcept nogil:
    cdef const Board* board = state.board
    cdef Site* site = &borders.sites[index]
    cdef const Territory* here = &state.territories[index]
    cdef const Territory* there
    cdef unsigned others = borders.prey[here.owner], hostile = borders.hunters[here.owner]
    cdef unsigned facing = 0, seat
    cdef int strongest = 0  # armies and owner in one number, so that max() finds both
    cdef int weakest = INT_MAX
    cdef int edge, link, can_hit, can_be_hit
    cdef int[<int>OWNERS] beside
    memset(beside, 0, sizeof(beside))
    for edge in range(board.links.start[index], board.links.start[index + 1]):
        link = board.links.items[edge]
        there = &state.territories[link & LINK_TERRITORY]
        seat = 1u << there.owner
        can_hit = -<int>(((seat & others) != 0) & ((link & LINK_OUT) != 0))
        can_be_hit = -<int>(((seat & hostile) != 0) & ((link & LINK_IN) != 0))
        facing |= seat & can_hit
        weakest = min(weakest, there.armies | (INT_MAX & ~can_hit))
        strongest = max(strongest, (there.armies << 3 | there.owner) & can_be_hit)
        beside[there.owner] = max(beside[there.owner], there.armies & can_be_hit)
    for edge in range(<int>MAX_PLAYERS):
        site.beside.of[edge] = beside[edge]
    if not facing:
        weakest = 0
    if (
        site.armies == here.armies
        and site.owner == here.owner
        and site.threat == (strongest >> 3) - 1
        and site.weakest == weakest
        and site.facing == facing
        and site.menace == strongest & 7
        and site.battle == here.battle
    ):
        return
    set_bit(borders.stale_regions, board.continent_of[index])
    count_site(borders, site, -1)
    site.armies, site.owner, site.battle = here.armies, here.owner, here.battle
    site.threat, site.menace = (strongest >> 3) - 1, strongest & 7
    site.weakest, site.facing = weakest, facing
    site.cost = cost_to_take(state, index)
    measure_site(site, board.rules.battle)
    count_site(borders, site, 1)


cdef inline void note_change(
    Borders* borders, const State* state, int index, uint64_t* affected
) noexcept nogil:
    cdef const Board* board = state.board
    cdef const Site* site = &borders.sites[index]
    cdef const Territory* here = &state.territories[index]
    cdef const uint64_t* friends = friendly_land(state, here.owner)
    cdef const uint64_t* links = board.link_sets + index * board.words
    # A friendly neighbour does not depend on how many armies stand here.
    cdef uint64_t unaffected = -<uint64_t>(here.owner == site.owner)
    cdef int word
    if site.armies == here.armies and unaffected and site.battle == here.battle:
        return
    count_in_regions(borders, board, index, site.owner, site.armies, -1)
    count_in_regions(borders, board, index, here.owner, here.armies, 1)
    set_bit(affected, index)
    for word in range(board.words):
        affected[word] |= links[word] & ~(friends[word] & unaffected)


cdef void update_borders(Borders* borders, State* state) noexcept nogil:
    cdef uint64_t[<int>MAX_WORDS] affected
    cdef uint64_t bits
    cdef int word
    if borders.playing and borders.playing != playing_seats(state):
        start_borders(borders, state)
    memset(affected, 0, sizeof(affected))
    for word in range(state.board.words):
        bits = state.touched[word]
        state.touched[word] = 0
        while bits:
            note_change(borders, state, word << 6 | lowest_bit(bits), affected)
            bits &= bits - 1
    for word in range(state.board.words):
        bits = affected[word]
        borders.stale_sites[word] |= bits
        while bits:
            refresh_site(borders, state, word << 6 | lowest_bit(bits))
            bits &= bits - 1


cdef void take_sides(Borders* borders, const State* state) noexcept nogil:
    cdef int owner, player
    for owner in range(<int>OWNERS):
        borders.prey[owner] = prey_of(state, owner)
        if truces_of(state.board, owner):
            borders.playing = playing_seats(state)
    for owner in range(<int>OWNERS):
        for player in range(<int>MAX_PLAYERS):
            if owner == NOBODY or (borders.prey[player] >> owner) & 1:
                borders.hunters[owner] |= (1u << player) & state.board.contenders
            else:
                borders.barred[owner].of[player] = 1


cdef void start_borders(Borders* borders, State* state) noexcept nogil:
    """Forgets everything; the next update reads the whole board."""
    cdef const Board* board = state.board
    cdef int index
    memset(borders, 0, <char*>&borders.regions[board.continents] - <char*>borders)
    memset(borders.sites, 0, board.territories * sizeof(Site))
    take_sides(borders, state)
    for index in range(board.continents):
        set_bit(borders.stale_regions, index)
    for index in range(board.territories):
        borders.sites[index].owner = NOBODY
        borders.sites[index].battle = ~state.territories[index].battle  # so even a free one is read
        set_bit(state.touched, index)
