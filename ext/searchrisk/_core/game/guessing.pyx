"""Guesses a board that fits a view: how much each foe holds, then where, then the armies.

A deal is even and scattered. As the rounds pass, realms differ more in size and hang together,
and their armies gather in a few stacks at the front.
"""

from libc.math cimport sqrt
from libc.stdint cimport int16_t, uint8_t

from searchrisk._core.base.elementary cimport exp
from searchrisk._core.base.rng cimport random_below, random_fraction
from searchrisk._core.game.board cimport (
    LINK_TERRITORY,
    MAX_ARMIES,
    MAX_TERRITORIES,
    NOBODY,
    OWNERS,
    Board,
    count_bits,
    has_bit,
    is_contender,
)
from searchrisk._core.game.cards cimport hand_size, next_set_worth
from searchrisk._core.game.goals cimport side_armies, side_territories
from searchrisk._core.game.sides cimport are_foes, on_front, teammates_of
from searchrisk._core.game.state cimport PLACING, SETTING_UP, set_armies, set_owner

cdef double HALF_SETTLED = 2  # the rounds after which a board is halfway from a deal to realms
cdef double SIZE_SPREAD = 0.7  # of a settled realm, either way, as a share of what is expected
# A rival's armies, as fitted to bots' games: so many for each territory, and a share of the
# viewer's wealth that grows with the fourth root of the land.
cdef double ARMIES_A_TERRITORY = 0.47, RIVALS_SHARE = 0.66
cdef double ARMY_SPREAD = 0.45  # the standard deviation of their logarithm
cdef double LEAST_SPARE = 0.5  # armies for each hidden territory, however many are seen
cdef double PULL = 40  # of each neighbour towards its own owner, on a settled board
cdef double INLAND = 0.15  # the armies there, against a front's
cdef double CAPITAL_GARRISON = 2  # as much as that many of the largest other stacks
cdef double LOST_CAPITAL = 0.25  # the chance of that, on a settled board


cdef struct Guess:
    State* state
    const Totals* known
    Rng* rng
    bint is_usual
    double settled  # from 0 at the deal towards 1
    int seen_land[<int>OWNERS]
    int64_t seen_armies[<int>OWNERS]
    int quota[<int>OWNERS]  # hidden territories
    int most[<int>OWNERS]  # that the quota may be
    int count
    int16_t hidden[<int>MAX_TERRITORIES]
    uint8_t owners[<int>MAX_TERRITORIES]  # NOBODY where none is seen or guessed yet


cdef inline double varied(Guess* guess, double spread) noexcept nogil:
    """A factor around 1."""
    if guess.is_usual:
        return 1
    return 1 + spread * guess.settled * (2 * random_fraction(guess.rng) - 1)


cdef double lognormal(Guess* guess, double spread) noexcept nogil:
    """A factor around 1 that is now and then far from it."""
    cdef double deviations = 0
    for _ in range(0 if guess.is_usual else 3):
        deviations += 2 * random_fraction(guess.rng) - 1
    return exp(spread * guess.settled * deviations)


cdef void read_view(Guess* guess) noexcept nogil:
    cdef const State* state = guess.state
    cdef int index, owner
    guess.count = 0
    for owner in range(<int>OWNERS):
        guess.seen_land[owner] = guess.seen_armies[owner] = guess.quota[owner] = 0
    for index in range(state.board.territories):
        if has_bit(state.fog.hidden, index):
            guess.hidden[guess.count], guess.owners[index] = index, NOBODY
            guess.count += 1
        else:
            owner = guess.owners[index] = state.territories[index].owner
            guess.seen_land[owner] += 1
            guess.seen_armies[owner] += state.territories[index].armies


cdef const char* bound_quota(Guess* guess, int player) noexcept nogil:
    """Sets `quota` to the fewest hidden territories that the player can hold, and `most`."""
    cdef int64_t land = guess.known.territories[player], armies = guess.known.armies[player]
    cdef bint may_hide = (guess.known.living >> player) & 1 and are_foes(
        guess.state.board, player, guess.state.fog.viewer
    )
    cdef int64_t least = may_hide and not guess.seen_land[player]
    cdef int64_t most = guess.count if may_hide else 0
    if land != UNSHOWN:
        land -= guess.seen_land[player]
        if land < 0:
            return "{player} is seen to hold more territories than that"
        if land > most:
            return "{player} cannot hold that many territories besides those that are seen"
        least = most = land
    if armies != UNSHOWN:
        armies -= guess.seen_armies[player]
        if armies < 0:
            return "{player} is seen to have more armies than that"
        least, most = max(least, (armies + MAX_ARMIES - 1) // MAX_ARMIES), min(most, armies)
        if least > most:
            return "the armies of {player} that are not seen do not fit their hidden territories"
    guess.quota[player], guess.most[player] = least, most
    return NULL


cdef void share_out(Guess* guess, int left) noexcept nogil:
    """At first those who are seen least hold most of the rest; later, those who are seen most."""
    cdef int players = guess.state.board.players, player, best
    cdef int unsure = 0, seen = 0, theirs = left
    cdef double[<int>MAX_PLAYERS] claims
    cdef double lacking, in_proportion
    for player in range(players):
        if guess.quota[player] < guess.most[player]:
            unsure += 1
            seen += guess.seen_land[player]
            theirs += guess.quota[player]
    for player in range(players):
        claims[player] = 0
        if guess.quota[player] < guess.most[player]:
            lacking = max(0.0, (theirs + seen) / <double>unsure - guess.seen_land[player])
            in_proportion = theirs * (guess.seen_land[player] + 3.0) / (seen + 3.0 * unsure)
            claims[player] = varied(guess, SIZE_SPREAD) * (
                lacking + guess.settled * (in_proportion - lacking)
            )
            if guess.is_usual and left and not guess.quota[player]:
                guess.quota[player], left = 1, left - 1
    for _ in range(left):
        best = -1
        for player in range(players):
            if guess.quota[player] < guess.most[player] and (
                best < 0
                or claims[player] * (guess.quota[best] + 0.5)
                > claims[best] * (guess.quota[player] + 0.5)
            ):
                best = player
        guess.quota[best] += 1


cdef int draw_owner(Guess* guess, int index, const int* left) noexcept nogil:
    cdef const Board* board = guess.state.board
    cdef double[<int>OWNERS] weights
    cdef double total = 0, pull = 1 + PULL * guess.settled * guess.settled
    cdef int player, edge, drawn = NOBODY
    for player in range(<int>OWNERS):
        weights[player] = 1
    for edge in range(board.links.start[index], board.links.start[index + 1]):
        weights[guess.owners[board.links.items[edge] & LINK_TERRITORY]] *= pull
    for player in range(board.players):
        weights[player] = min(weights[player], 1e9) * left[player]
        total += weights[player]
    total *= random_fraction(guess.rng)
    for player in range(board.players):
        if left[player] and total >= 0:
            drawn = player
            total -= weights[player]
    return drawn


cdef inline void swap_places(Guess* guess, int16_t* places, int one, int other) noexcept nogil:
    guess.hidden[one], guess.hidden[other] = guess.hidden[other], guess.hidden[one]
    places[guess.hidden[one]], places[guess.hidden[other]] = one, other


cdef void order_outwards(Guess* guess) noexcept nogil:
    """Sorts the hidden territories from those with a known neighbour on, and else at random."""
    cdef const Board* board = guess.state.board
    cdef int16_t[<int>MAX_TERRITORIES] places  # in `hidden`; -1 for the others
    cdef int reached = 0, place, index, edge, there
    for index in range(board.territories):
        places[index] = -1
    for place in range(guess.count):
        places[guess.hidden[place]] = place
    for place in range(guess.count):
        index = guess.hidden[place]
        for edge in range(board.links.start[index], board.links.start[index + 1]):
            if guess.owners[board.links.items[edge] & LINK_TERRITORY] != NOBODY:
                swap_places(guess, places, place, reached)
                reached += 1
                break
    for place in range(guess.count):
        reached = max(reached, place + 1)
        swap_places(guess, places, place, place + random_below(guess.rng, reached - place))
        index = guess.hidden[place]
        for edge in range(board.links.start[index], board.links.start[index + 1]):
            there = board.links.items[edge] & LINK_TERRITORY
            if places[there] >= reached:
                swap_places(guess, places, places[there], reached)
                reached += 1


cdef void guess_owners(Guess* guess) noexcept nogil:
    """Founders keep their capitals as a rule. Realms then grow from what is known into the fog."""
    cdef int[<int>OWNERS] left = guess.quota
    cdef int player, index
    for player in range(guess.state.board.players):
        index = guess.state.turn.capitals[player]
        if index >= 0 and left[player] and has_bit(guess.state.fog.hidden, index):
            if guess.owners[index] == NOBODY and (
                guess.is_usual or random_fraction(guess.rng) >= LOST_CAPITAL * guess.settled
            ):
                guess.owners[index] = player
                left[player] -= 1
    order_outwards(guess)
    for index in guess.hidden[:guess.count]:
        if guess.owners[index] == NOBODY:
            guess.owners[index] = draw_owner(guess, index, left)
            left[guess.owners[index]] -= 1
    for index in guess.hidden[:guess.count]:
        if guess.state.territories[index].owner != guess.owners[index]:
            set_owner(guess.state, index, guess.owners[index])


cdef double armies_in_setup(const Guess* guess, int player) noexcept nogil:
    """Players place in turn, so the viewer's own count tells how far set-up has come."""
    cdef const State* state = guess.state
    if not is_contender(state.board, player):
        return state.board.starting_armies
    if not state.board.rules.setup_batch:
        return state.board.starting_armies if player < state.turn.mover else 0
    return min(state.army_count[state.fog.viewer], state.board.starting_armies)


cdef double likely_armies(Guess* guess, int player) noexcept nogil:
    """All that the player has, judged by the starting armies and by the viewer's own side."""
    cdef const State* state = guess.state
    cdef const Board* board = state.board
    cdef int viewer = state.fog.viewer, members = count_bits(teammates_of(board, viewer))
    cdef double land = guess.seen_land[player] + guess.quota[player]
    if state.turn.phase == SETTING_UP:
        return armies_in_setup(guess, player)
    if not is_contender(board, player):
        return board.starting_armies * land * board.players / board.playable
    cdef double own_land = max(1, side_territories(state, viewer)) / <double>members
    cdef double own = side_armies(state, viewer)
    if state.turn.phase == PLACING and not are_foes(board, viewer, state.turn.mover):
        own += state.turn.to_place  # or the guess would change with each placement
    own += hand_size(state, viewer) * next_set_worth(state, viewer) / 3.0  # or with each trade
    cdef double like_own = (
        ARMIES_A_TERRITORY * land + RIVALS_SHARE * own / members * sqrt(sqrt(land / own_land))
    )
    cdef double as_dealt = board.starting_armies * sqrt(land * board.players / board.playable)
    return lognormal(guess, ARMY_SPREAD) * (as_dealt + guess.settled * (like_own - as_dealt))


cdef int64_t spare_armies(Guess* guess, int player) noexcept nogil:
    """Those in the fog, beyond one on each territory."""
    cdef int64_t sure = guess.seen_armies[player] + guess.quota[player]
    if guess.known.armies[player] != UNSHOWN:
        return guess.known.armies[player] - sure
    cdef double spare = max(0.0, likely_armies(guess, player) - sure)
    if guess.state.turn.phase >= PLACING:
        spare = max(spare, LEAST_SPARE * guess.quota[player])
    return <int64_t>min(spare + 0.5, guess.quota[player] * (MAX_ARMIES - 1.0))


cdef double draw_weight(Guess* guess, int index, int owner) noexcept nogil:
    cdef double drawn = random_fraction(guess.rng), stacked = drawn * drawn
    cdef double as_dealt = (1 - guess.settled) * (1 - guess.settled)
    if index == guess.state.turn.capitals[owner]:
        return CAPITAL_GARRISON
    stacked *= stacked
    stacked *= stacked * (1 if on_front(guess.state, index) else INLAND)
    return 1e-6 + as_dealt * as_dealt * drawn + guess.settled * stacked


cdef void guess_armies(Guess* guess) noexcept nogil:
    cdef double[<int>MAX_TERRITORIES] weights
    cdef double[<int>MAX_PLAYERS] weight_left
    cdef int64_t[<int>MAX_PLAYERS] spare
    cdef int64_t share
    cdef int index, owner
    for owner in range(guess.state.board.players):
        weight_left[owner], spare[owner] = 0, spare_armies(guess, owner)
    for index in guess.hidden[:guess.count]:
        weights[index] = draw_weight(guess, index, guess.owners[index])
        weight_left[guess.owners[index]] += weights[index]
    for index in guess.hidden[:guess.count]:
        owner = guess.owners[index]
        guess.quota[owner] -= 1
        share = <int64_t>(spare[owner] * weights[index] / weight_left[owner] + 0.5)
        # What is left must fit on the owner's other territories.
        share = max(share, spare[owner] - <int64_t>guess.quota[owner] * (MAX_ARMIES - 1))
        share = min(share, spare[owner], <int64_t>MAX_ARMIES - 1)
        set_armies(guess.state, index, 1 + share)
        spare[owner] -= share
        weight_left[owner] -= weights[index]


cdef const char* fill_hidden(
    State* state, const Totals* known, Rng* rng, int* culprit
) noexcept nogil:
    cdef Guess guess
    cdef Rng usual = 0
    cdef const char* fault
    cdef int least = 0, most = 0, player
    cdef double rounds = state.turn.round - 1 + state.turn.mover / <double>state.board.players
    guess.state, guess.known, guess.is_usual = state, known, rng == NULL
    guess.rng = &usual if guess.is_usual else rng
    guess.settled = rounds / (rounds + HALF_SETTLED) if state.turn.phase >= PLACING else 0
    read_view(&guess)
    for player in range(state.board.players):
        fault = bound_quota(&guess, player)
        if fault != NULL:
            culprit[0] = player
            return fault
        least += guess.quota[player]
        most += guess.most[player]
    if least > guess.count:
        return "too few territories are hidden for them; a player who is out has 0 territories"
    if most < guess.count:
        return "they leave some hidden territories without an owner"
    share_out(&guess, guess.count - least)
    guess_owners(&guess)
    guess_armies(&guess)
    return NULL
