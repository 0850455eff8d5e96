"""Plays turns with real dice: the one that is being judged, and then each player's reply.

A turn's luck is the evaluator's chance where it ended, less the mean that its search foresaw. That
averages about zero, so taking it out of a rollout leaves the same mean with far less noise.
"""

cimport cython
from libc.math cimport floor, sqrt
from libc.stdlib cimport free
from libc.string cimport memset

from searchrisk._core.base.rng cimport random_fraction
from searchrisk._core.battle.dice cimport Ending
from searchrisk._core.eval.hunches cimport likelihood_of
from searchrisk._core.game.board cimport MAX_PLAYERS, MISSIONS, NOBODY
from searchrisk._core.game.cards cimport hide_secrets, reveal_hand
from searchrisk._core.game.deal cimport guess_secrets
from searchrisk._core.game.fog cimport guess_hidden, hide_board, lift_fog, thin_guess
from searchrisk._core.game.goals cimport is_playing, mission_is_done
from searchrisk._core.game.legal cimport trade_is_due
from searchrisk._core.game.rules cimport ATTACK, Luck, Undo, do_move, roll_luck
from searchrisk._core.game.state cimport PLACING, Mission, clone_state, copy_state
from searchrisk._core.search.options cimport LIKELY
from searchrisk._core.search.outcomes cimport is_great, list_or_merge_endings, luck_of
from searchrisk._core.search.team cimport out_of_memory
from searchrisk._core.search.turn_policy cimport (
    NO_STEP,
    add_best_moves,
    clear_policy,
    free_policy,
    nearest_step,
    step_holds,
    write_main_line,
)

cdef enum:
    DEALS = 8  # of missions, for each rollout
    EVEN_BATTLES = 16  # of a turn; the dice of later ones are simply thrown
    LONGEST_TURN = 200  # moves, and so many more for each territory. It is judged where it stands.
    MOVES_A_TERRITORY = 4
    LARGEST_POLICY = 4096  # steps; a larger one learns no more
    MOST_NODES_AN_EFFORT = 200

# Steps of irrational length, one for each battle of a turn, fill the unit cube evenly.
cdef double[<int>EVEN_BATTLES] STRIDES = [
    sqrt(square) for square in (1.25, 2, 3, 7, 11, 13, 19, 23, 29, 31, 41, 43, 47, 53, 59, 61)
]
STRIDES[0] -= 0.5  # the golden ratio


@cython.final
cdef class Roller(TurnSearch):
    def __dealloc__(self):
        free(self.world)
        free(self.drawn)
        free_policy(&self.improvised)

    cdef int begin(self, const State* state) except -1 nogil:
        free(self.world)
        free(self.drawn)
        self.world, self.drawn = clone_state(state), clone_state(state)
        if self.world == NULL or self.drawn == NULL:
            out_of_memory()
        return TurnSearch.begin(self, state)

    cdef void take_view(self, const State* state, bint has_fog) noexcept nogil:
        """Gives the search only what the mover sees.

        Its guess at the fog is thin, as an attack can stop or turn aside at what it uncovers.
        """
        self.take_position(state)
        self.favoured = state.turn.mover
        hide_secrets(self.state, state.turn.mover)
        if has_fog:
            hide_board(self.state, state.turn.mover)
            thin_guess(self.state, 1 - self.params.boldness)

    cdef int think_again(
        self, const TurnPolicy* policy, int step, float effort, double* before
    ) except -1 nogil:
        """A brief search of the view, which also tries going on as the policy's step would.

        `before` gets the chances that the policy had come to: those of stopping here, unless it was
        in the middle of a campaign.
        """
        cdef bint presses_on = step != NO_STEP and policy.steps[step].presses_on
        cdef int seat
        if presses_on:
            write_main_line(policy, step, &self.hint)
        self.start(LIKELY, &self.hint if presses_on else NULL, NODES_AN_EFFORT * effort)
        self.last_node = self.nodes + <long long>(MOST_NODES_AN_EFFORT * effort)
        if presses_on or not self.root.may_stop:
            self.search(self.root, effort)
        for seat in range(<int>MAX_PLAYERS):
            before[seat] = self.root.chances[seat]
        return self.search(self.root, effort)

    cdef int play_move(self, Move move, Dice* dice) except -1 nogil:
        cdef State* world = self.world
        cdef Luck luck = luck_of(0, 0)
        cdef Undo undo
        if move.kind == ATTACK:
            throw_dice(self, move, dice, &luck)
            if self.battle_count < MOST_BATTLES:
                self.battles[self.battle_count] = Battle(
                    move.source, move.target, not luck.defenders
                )
                self.battle_count += 1
        do_move(world, move, &luck, &undo)
        self.nodes += 1
        if world.turn.conquered and trade_is_due(world):
            reveal_hand(world, world.turn.mover, &dice.rng)
        return 0

    cdef int play_turn(
        self, TurnPolicy* policy, Thought thought, Dice* dice, double* luck
    ) except -1 nogil:
        """Follows the policy to the end of the turn.

        With no policy, the turn is an imagined one: its mover sees through any fog, and its luck is
        added to `luck`.
        """
        cdef State* world = self.world
        cdef int mover = world.turn.mover, serial = world.turn.serial, step, seat
        cdef bint is_imagined = policy == NULL, is_draft = world.turn.phase < PLACING
        cdef float effort = self.reply_effort if is_imagined else self.params.brief_effort
        cdef double[<int>MAX_PLAYERS] reached, foreseen
        cdef int battles_foreseen = 0
        cdef Move move
        self.battle_count = 0
        for _ in range(LONGEST_TURN + MOVES_A_TERRITORY * world.board.territories):
            if not is_same_turn(world, mover, serial) or (world.turn.phase < PLACING) != is_draft:
                break
            step = NO_STEP if policy == NULL else nearest_step(policy, world)
            if not step_holds(policy, step, world, self.params.imagined_surprise, &move):
                if thought == GIVES_UP:
                    return 0
                self.take_view(world, not is_imagined)
                self.think_again(policy, step, effort, reached)
                for seat in range(<int>MAX_PLAYERS if is_imagined else 0):
                    if dice.battles > battles_foreseen:
                        luck[seat] += reached[seat] - foreseen[seat]
                    foreseen[seat] = self.root.chances[seat]
                battles_foreseen = dice.battles
                if thought != LEARNS or policy.count > LARGEST_POLICY or self.budget.spent:
                    policy = &self.improvised
                    clear_policy(policy, world)
                step = add_best_moves(policy, self, self.root)
                move = policy.steps[step].move.move
            self.play_move(move, dice)
        if is_imagined and dice.battles > battles_foreseen:
            self.take_position(world)
            hide_secrets(self.state, mover)
            self.judge(mover, reached)
            for seat in range(<int>MAX_PLAYERS):
                luck[seat] += reached[seat] - foreseen[seat]
        return 0

    cdef int rehearse(
        self, const State* root, TurnPolicy* policy, Thought thought, Rng seed, int number
    ) except -1 nogil:
        """Plays the turn once, on a board that fits the mover's view, and leaves `world` there."""
        cdef Dice dice = dice_for(seed, number, 0)
        if root.fog.hidden_count:
            copy_state(self.drawn, root)
            guess_hidden(self.drawn, &dice.rng)
            lift_fog(self.drawn)
        copy_state(self.world, self.drawn)
        return self.play_turn(policy, thought, &dice, NULL)

    cdef void judge_world(self, int viewer, double* chances) noexcept nogil:
        """Among equals, and with the cards and missions that the viewer knows."""
        self.take_position(self.world)
        hide_secrets(self.state, viewer)
        self.judge(NOBODY, chances)

    cdef bint roll_out(
        self, const State* root, TurnPolicy* policy, Rng seed, int number, int rounds,
        Sample* sample,
    ) except -1 nogil:
        """Plays the turn, and on until the mover's next has come round so many times.

        False if the budget ran out.
        """
        cdef State* world = self.world
        cdef int hero = root.turn.mover, seats = root.board.players, played = 0, seat
        cdef double[<int>MAX_PLAYERS] first, last, luck
        cdef Dice dice
        self.rehearse(root, policy, IMPROVISES, seed, number)
        self.judge_world(hero, first)
        memset(luck, 0, sizeof(luck))
        if root.board.rules.goal == MISSIONS:
            dice = dice_for(~seed, number, 0)
            guess_missions(self, root, &dice.rng)
        while world.turn.phase != OVER and not self.must_stop():
            played += world.turn.mover == hero and world.turn.phase >= PLACING
            if played == rounds or not is_playing(world, hero):
                break
            dice = dice_for(seed, number, 1 + played * seats + world.turn.mover)
            reveal_hand(world, world.turn.mover, &dice.rng)
            self.play_turn(NULL, IMPROVISES, &dice, luck)
        self.judge_world(hero, last)
        for seat in range(<int>MAX_PLAYERS):
            sample.surprises[seat] = last[seat] - first[seat] - luck[seat]
        sample.luck = luck[hero]
        return not self.budget.spent


cdef int throw_dice(Roller self, Move attack, Dice* dice, Luck* luck) except -1 nogil:
    """Even dice pick from the endings, best first, by a number that steps on with each play."""
    cdef bint is_even = dice.number >= 0 and dice.battles < EVEN_BATTLES
    cdef const Ending* endings
    cdef int count, index = 0
    cdef double drawn = 0.5 + dice.number * STRIDES[dice.battles % EVEN_BATTLES]
    dice.battles += 1
    if attack.armies > 1 if is_great(self.world, attack) else not is_even:
        luck[0] = roll_luck(self.world, attack, &dice.rng)
        return 0
    drawn = drawn - floor(drawn) if is_even else random_fraction(&dice.rng)
    count = list_or_merge_endings(&self.endings, self.world, attack)
    endings = self.endings.items
    while index + 1 < count and drawn >= endings[index].chance:
        drawn -= endings[index].chance
        index += 1
    luck[0] = luck_of(endings[index].stack, endings[index].defenders)
    return 0


cdef void guess_missions(Roller self, const State* root, Rng* rng) noexcept nogil:
    """From several deals, each rival keeps one, the likelier the better it fits the board."""
    cdef float[<int>MAX_PLAYERS] weights
    cdef float weight
    cdef Mission mission
    cdef int seat
    memset(weights, 0, sizeof(weights))
    self.take_position(root)
    for _ in range(DEALS):
        self.state.missions = root.missions
        guess_secrets(self.state, root.turn.mover, rng)
        for seat in range(root.board.players):
            mission = self.state.missions[seat]
            if is_playing(root, seat) and not mission_is_done(self.state, seat, NOBODY):
                weight = likelihood_of(root, seat, mission)
                weights[seat] += weight
                if weights[seat] * random_fraction(rng) <= weight:
                    self.world.missions[seat] = mission
