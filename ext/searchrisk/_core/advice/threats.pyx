"""What each rival could do after a turn, if they moved next and traded any set.

The turn is played many times. Wherever it ends, each rival plans a route to each aim within reach,
and that is played with real dice too.
"""

from libc.string cimport memset

from searchrisk._core.advice.description cimport Finish, begin_plays, holder_of, needs_more
from searchrisk._core.advice.rollout cimport Dice, dice_for
from searchrisk._core.game.board cimport MAX_CONTINENTS, MAX_PLAYERS
from searchrisk._core.game.cards cimport next_set_worth, set_chance
from searchrisk._core.game.fog cimport is_hidden
from searchrisk._core.game.goals cimport is_playing
from searchrisk._core.game.rules cimport Move, income
from searchrisk._core.game.sides cimport are_foes
from searchrisk._core.game.state cimport OVER, PLACING, State, Turn, copy_state
from searchrisk._core.routes.plans cimport (
    BREAK_CONTINENT,
    FEWEST_ATTEMPTS,
    KILL,
    REACH_GOAL,
    SWEEP,
    TAKE_CONTINENT,
    fit_step,
    is_decisive,
    make_plan,
)
from searchrisk._core.search.options cimport list_aims

cdef enum:
    SEED = 2
    ATTEMPTS = 2 * FEWEST_ATTEMPTS  # of the route planner
    TRIES = 48  # of each plan, over all the plays of the turn together
    LEAST_TRIES = 4
    AIM_SLOTS = BREAK_CONTINENT + MAX_CONTINENTS

cdef double WORTH_SAYING = 0.1


cdef bint is_reached(const State* end, int aim, int rival, int hero) noexcept nogil:
    if aim >= BREAK_CONTINENT:
        return holder_of(end, aim - BREAK_CONTINENT) != hero
    if aim >= TAKE_CONTINENT:
        return holder_of(end, aim - TAKE_CONTINENT) == rival
    return aim >= KILL and end.territory_count[aim - KILL] == 0 and end.turn.winner != rival


cdef int try_plan(
    Roller roller, int aim, int hero, int first, int tries, float* reached, float* won
) except -1 nogil:
    """Plays the search's draft from its position, and gives the share of tries that succeed."""
    cdef State* world = roller.world
    cdef int rival = roller.state.turn.mover, number, step
    cdef Dice dice
    cdef Move move
    reached[0] = won[0] = 0
    for number in range(first, first + tries):
        copy_state(world, roller.state)
        dice, step, roller.battle_count = dice_for(SEED, number, 0), 0, 0
        while step < roller.draft.length and fit_step(&roller.draft.steps[step], world, &move):
            roller.play_move(move, &dice)
            step += 1
        reached[0] += is_reached(world, aim, rival, hero) / <float>tries
        won[0] += (world.turn.winner == rival) / <float>tries
    return 0


cdef int add_threats(
    Roller roller, int hero, int number, int tries, double weight, double* chances
) except -1 nogil:
    """Of the mover in the search's position. A win, by whatever aim, goes under REACH_GOAL."""
    cdef const State* state = roller.state
    cdef float reached, won, best_win = 0
    cdef int index, aim, attempts
    roller.route.state = NULL
    for index in range(list_aims(&roller.options, state) if weight > 0 else 0):
        aim = roller.options.items[index].aim
        if roller.must_stop():
            break
        if aim == SWEEP or (
            aim >= BREAK_CONTINENT and holder_of(state, aim - BREAK_CONTINENT) != hero
        ):
            continue
        attempts = ATTEMPTS if is_decisive(aim) else 2
        if make_plan(&roller.draft, &roller.route, state, aim, 0, attempts):
            try_plan(roller, aim, hero, number * tries, tries, &reached, &won)
            chances[aim] += weight * reached
            best_win = max(best_win, won)
    chances[<int>REACH_GOAL] += weight * best_win
    roller.route.state = NULL
    return 0


cdef int add_rivals_threats(
    Roller roller, int hero, int number, int tries, double* chances
) except -1 nogil:
    """From where the last play ended."""
    cdef State* state = roller.state
    cdef double has_set
    cdef int rival
    if not PLACING <= roller.world.turn.phase < OVER:
        return 0
    roller.take_position(roller.world)
    state.turn.serial += 1
    state.turn.phase, state.turn.conquered = PLACING, False
    state.turn.occupy_from = state.turn.occupy_to = state.turn.fortified = 0
    cdef Turn turn = state.turn
    for rival in range(state.board.players):
        if are_foes(state.board, rival, hero) and is_playing(state, rival):
            has_set = set_chance(state, rival, 0)
            state.turn.mover, state.turn.to_place = rival, income(state, rival)
            state.turn.hands[rival] = 0  # so that no trade comes between its moves
            add_threats(roller, hero, number, tries, 1 - has_set, chances + rival * AIM_SLOTS)
            state.turn.to_place += next_set_worth(state, rival)
            add_threats(roller, hero, number, tries, has_set, chances + rival * AIM_SLOTS)
            state.turn = turn
    return 0


cdef bint is_in_sight(const State* view, int continent) noexcept:
    cdef int member
    cdef const int* start = view.board.members.start
    for member in range(start[continent], start[continent + 1]):
        if not is_hidden(view, view.board.members.items[member]):
            return True
    return False


cdef tuple name_aim(int aim):
    if aim < KILL:
        return "win", -1
    if aim < TAKE_CONTINENT:
        return "eliminate", aim - KILL
    if aim < BREAK_CONTINENT:
        return "take_continent", aim - TAKE_CONTINENT
    return "break_continent", aim - BREAK_CONTINENT


cdef list threats_after(
    Roller roller, Game view, TurnPolicy* policy, Thought thought, Plays plays
):
    """Each is (player, kind, target, chance)."""
    cdef const State* root = view.state
    cdef double[<int>MAX_PLAYERS][<int>AIM_SLOTS] chances
    cdef int done = 0, rival, aim
    cdef bint varies = True
    cdef Finish finish = begin_plays(roller, &plays)
    memset(chances, 0, sizeof(chances))
    with nogil:
        while varies and needs_more(roller, &plays, finish, done):
            roller.rehearse(root, policy, thought, SEED, done)
            varies = roller.battle_count > 0 or root.fog.hidden_count > 0
            add_rivals_threats(
                roller, root.turn.mover, done,
                max(TRIES // (plays.most if varies else 1), LEAST_TRIES), &chances[0][0],
            )
            done += 1
    return [
        (rival, *name_aim(aim), min(chances[rival][aim] / done, 1))
        for rival in range(root.board.players)
        for aim in range(<int>AIM_SLOTS)
        if chances[rival][aim] > WORTH_SAYING * done and (
            not TAKE_CONTINENT <= aim < BREAK_CONTINENT or is_in_sight(root, aim - TAKE_CONTINENT)
        )
    ]
