"""What a turn does, found by playing its policy many times: its aims, odds and main line."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX
from libc.string cimport memset

from searchrisk._core.advice.rollout cimport GIVES_UP, Battle, is_same_turn
from searchrisk._core.battle.dice cimport Ending
from searchrisk._core.battle.forecast cimport win_chance
from searchrisk._core.game.board cimport (
    FIXED_CARDS,
    MAX_CONTINENTS,
    MAX_PLAYERS,
    MAX_TERRITORIES,
    RISIKO_CARDS,
)
from searchrisk._core.game.game cimport write_move
from searchrisk._core.game.goals cimport is_playing, prey_of
from searchrisk._core.game.legal cimport unknown_trade
from searchrisk._core.game.rules cimport ATTACK, FORTIFY, PLACE, Luck, Move, income
from searchrisk._core.game.sides cimport are_foes
from searchrisk._core.game.state cimport PLACING, holds, next_held
from searchrisk._core.search.graph cimport first_move
from searchrisk._core.search.outcomes cimport list_endings, list_or_merge_endings, luck_of
from searchrisk._core.search.params cimport SearchParams, read_params
from searchrisk._core.search.team cimport Team
from searchrisk._core.search.turn_policy cimport (
    NO_STEP,
    add_best_moves,
    clear_policy,
    free_policy,
    nearest_step,
    step_holds,
)

cdef enum:
    SEED = 1  # another than that of the plays which chose the turn
    LONGEST_LINE = 400  # moves
    LARGEST_LISTED_BATTLE = 2000  # armies; in the main line, a larger one ends in a bucket

# The main line wins each battle with the first of these chances. Several long shots can add up to a
# likely aim, and the line must show that too, so it then takes the next.
ENOUGH_TO_WIN = (0.5, 0.35, 0.2, 0.05)


cdef struct Tally:  # in how many plays each thing happened
    int plays
    int wins
    int conquests
    int kills[<int>MAX_PLAYERS]
    int takes[<int>MAX_CONTINENTS]
    int breaks[<int>MAX_CONTINENTS]
    int falls[<int>MAX_TERRITORIES]


@cython.final
cdef class Advice:
    """The best turn, kept for the caller to follow."""

    def __cinit__(self, Evaluator evaluator not None, Game view not None):
        self.evaluator, self.view = evaluator, view
        clear_policy(&self.policy, view.state)

    def __dealloc__(self):
        free_policy(&self.policy)

    def follow(self, Game game not None):
        """Its move in a position of the same turn. It stays as it is, so threads may share it."""
        cdef const State* state = game.state
        cdef double[<int>MAX_PLAYERS] chances
        cdef SearchParams params = read_params(None)
        cdef Move move
        if state.board.territories + 1 != self.policy.width:
            raise ValueError("the position is on another map")
        cdef int step = nearest_step(&self.policy, state)
        if step_holds(&self.policy, step, state, params.imagined_surprise, &move):
            return write_move(move)
        cdef Roller roller = Roller()
        cdef Team team = Team([roller])
        roller.evaluator, roller.params = self.evaluator, params
        team.begin()
        team.allow(INFINITY, INT64_MAX)
        roller.begin(state)
        roller.take_view(state, True)
        roller.think_again(&self.policy, step, params.brief_effort, chances)
        team.raise_interruption()
        return write_move(first_move(roller.root.best))


cdef void count_play(Tally* tally, const State* start, const State* end) noexcept nogil:
    """Under fog, `start` is the board that this play began on."""
    cdef int mover = start.turn.mover, index, before, after
    tally.plays += 1
    tally.wins += end.turn.winner != NOBODY and not are_foes(end.board, mover, end.turn.winner)
    tally.conquests += end.territory_count[mover] > start.territory_count[mover]
    for index in range(start.board.players):
        tally.kills[index] += is_playing(start, index) and not is_playing(end, index)
    for index in range(start.board.continents):
        before, after = holder_of(start, index), holder_of(end, index)
        tally.takes[index] += after == mover and before != mover
        tally.breaks[index] += before != NOBODY and after != before
    index = next_held(end, mover, -1)
    while index >= 0:
        tally.falls[index] += not holds(start, mover, index)
        index = next_held(end, mover, index)


cdef list aims_in(const Tally* tally, const State* start):
    """Each is (kind, target, chance), the greatest kind first. `conquest` is of any territory."""
    cdef int index, continents = start.board.continents
    counts = [("win", -1, tally.wins)]
    counts += [("eliminate", index, tally.kills[index]) for index in range(start.board.players)]
    counts += [("take_continent", index, tally.takes[index]) for index in range(continents)]
    counts += [("break_continent", index, tally.breaks[index]) for index in range(continents)]
    counts.append(("conquest", -1, tally.conquests * (start.turn.phase >= PLACING)))
    return [(kind, target, count / <double>tally.plays) for kind, target, count in counts if count]


cdef double hold_chance(const State* state, int index) noexcept nogil:
    """Against the strongest neighbour, with all of that player's income on it."""
    cdef int owner = state.territories[index].owner, attackers = 0, edge, rival, source
    for edge in range(state.board.entries.start[index], state.board.entries.start[index + 1]):
        source = state.board.entries.items[edge]
        rival = state.territories[source].owner
        if rival != NOBODY and is_playing(state, rival) and (prey_of(state, rival) >> owner) & 1:
            attackers = max(attackers, state.territories[source].armies - 1 + income(state, rival))
    return 1 - win_chance(
        state.territories[index].battle, attackers, state.territories[index].armies
    )


cdef Ending likeliest_ending(
    Roller roller, const State* state, Move attack, double enough
) except *:
    """With the chance of a conquest in place of its own. With `enough` of that, it is won."""
    cdef Ending[2] best = [Ending(0, 0, 0), Ending(0, 0, 0)]
    cdef double conquest = 0
    cdef Ending ending
    cdef int armies = state.territories[attack.source].armies
    armies += state.territories[attack.target].armies
    cdef int count = (
        list_endings(&roller.endings, state, attack) if armies <= LARGEST_LISTED_BATTLE
        else list_or_merge_endings(&roller.endings, state, attack)
    )
    for ending in roller.endings.items[:count]:
        conquest += ending.chance * (ending.defenders == 0)
        if ending.chance > best[ending.defenders > 0].chance:
            best[ending.defenders > 0] = ending
    ending = best[conquest < enough and best[1].chance > best[0].chance]
    ending.chance = min(conquest, 1)
    return ending


cdef tuple main_line(Roller roller, Game game, TurnPolicy* policy, Thought thought, double enough):
    """The steps, each (game, move, an attack's chance), and the game after them."""
    cdef int mover = game.state.turn.mover, serial = game.state.turn.serial
    cdef int step = NO_STEP, last
    cdef bint is_draft = game.state.turn.phase < PLACING
    cdef double[<int>MAX_PLAYERS] chances
    cdef Ending ending
    cdef Luck luck
    cdef Move move
    steps = []
    while is_same_turn(game.state, mover, serial) and len(steps) < LONGEST_LINE and (
        (game.state.turn.phase < PLACING) == is_draft
    ):
        last, step = step, nearest_step(policy, game.state)
        if thought == GIVES_UP and step <= last:
            break
        if not steps:
            move = policy.steps[0].move.move
        elif game.state.turn.conquered and unknown_trade(game.state, &move):
            if game.state.board.rules.cards in (FIXED_CARDS, RISIKO_CARDS) or thought == GIVES_UP:
                break  # what such a set pays is unknown too
        elif not step_holds(policy, step, game.state, roller.params.imagined_surprise, &move):
            if thought == GIVES_UP:
                break
            roller.take_view(game.state, True)
            roller.think_again(policy, step, roller.params.brief_effort, chances)
            step = add_best_moves(policy, roller, roller.root)
            move = policy.steps[step].move.move
        ending = Ending(0, 0, 0)
        if move.kind == ATTACK:
            ending = likeliest_ending(roller, game.state, move, enough)
        steps.append((game, write_move(move), ending.chance if move.kind == ATTACK else None))
        luck = luck_of(ending.stack, ending.defenders)
        game = game.after(move, &luck)
    return steps, game


cdef dict describe_turn(
    Roller roller, Game view, TurnPolicy* policy, Thought thought, Plays plays
):
    """Its `steps` and their `end`, its `aims`, and by territory the chance that it `falls`.

    `battles` has, for the first, second... attack along each border, how often it was made and won.
    `holds` has, for each territory that it reinforces, the chance of holding it.
    """
    cdef const State* root = view.state
    cdef Tally tally
    cdef Battle battle
    cdef int index
    memset(&tally, 0, sizeof(tally))
    battles = {}
    cdef Finish finish = begin_plays(roller, &plays)
    while needs_more(roller, &plays, finish, tally.plays):
        with nogil:
            roller.rehearse(root, policy, thought, SEED, tally.plays)
            count_play(&tally, roller.drawn, roller.world)
        fought = {}
        for battle in roller.battles[:roller.battle_count]:
            border = battle.source, battle.target
            fought[border] = fought.get(border, 0) + 1
            counts = battles.setdefault((*border, fought[border]), [0, 0])
            counts[0] += 1
            counts[1] += battle.is_won
        if not battles and not root.fog.hidden_count:
            break
    cdef Game end
    cdef Tally shown
    aims = aims_in(&tally, root)
    likely = {(kind, target) for kind, target, chance in aims if chance > 0.5}
    begin_plays(roller, &plays)
    for enough in ENOUGH_TO_WIN:
        steps, end = main_line(roller, view, policy, thought, enough)
        memset(&shown, 0, sizeof(shown))
        count_play(&shown, root, end.state)
        if root.fog.hidden_count or roller.must_stop() or (
            likely <= {aim[:2] for aim in aims_in(&shown, root)}
        ):
            break
    return {
        "steps": steps,
        "end": end,
        "aims": aims,
        "battles": battles,
        "falls": {
            index: tally.falls[index] / <double>tally.plays
            for index in range(root.board.territories) if tally.falls[index]
        },
        "holds": {
            move[2]: hold_chance(end.state, move[2])
            for _, move, _ in steps if move[0] in (PLACE, FORTIFY)
        },
    }
