"""Plays turns and whole games between policies."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdlib cimport free, realloc

from searchrisk._core.base.clock cimport clock_tick
from searchrisk._core.base.rng cimport random_bits, scramble
from searchrisk._core.battle.dice cimport chosen_defense_dice
from searchrisk._core.game.board cimport NOBODY, UNLIMITED, is_contender
from searchrisk._core.game.game cimport Game, snapshot, write_move
from searchrisk._core.game.goals cimport side_is_playing
from searchrisk._core.game.legal cimport objection
from searchrisk._core.game.rules cimport ATTACK, END_TURN, FORTIFY, TRADE, play_move
from searchrisk._core.game.state cimport OVER, PLACING, UNKNOWN, clone_state, holds_continent
from searchrisk._core.players.policy cimport Policy, ask_policy

from searchrisk.errors import IllegalMoveError


cdef enum:
    FORTIFIES_PER_TERRITORY = 4  # under unlimited fortify, a turn ends after this many
    MOVES_AT_A_TIME = 10000


cdef Policy PASSIVE = Policy()


cdef inline int stage_of(const State* state) noexcept nogil:
    """The phase, with all those of an ordinary turn counted as one."""
    return OVER if state.turn.phase == OVER else min(state.turn.phase, <int>PLACING)


cdef inline Go begin_go(const State* state, Rng* rng) noexcept nogil:
    cdef Rng dice = random_bits(rng)
    return Go(
        dice,
        scramble(~dice),
        FORTIFIES_PER_TERRITORY * state.board.territories,
        state.turn.mover,
        state.turn.serial,
        stage_of(state),
    )


cdef inline bint has_passed(const Go* go, const State* state) noexcept nogil:
    return (
        (state.turn.serial != go.serial)
        | (state.turn.mover != go.mover)
        | (stage_of(state) != go.stage)
    )


cdef inline Move next_move(Seats seats, const State* state, Go* go) noexcept nogil:
    if go.fortifies_left == 0:
        return Move(END_TURN, 0, 0, 0)
    return ask_policy(<Policy>seats.seated[go.mover], state, &go.choices)


cdef inline Luck advance(State* state, Move move, Go* go) noexcept nogil:
    # Every other kind of move uses something up, so only this one could go on for ever.
    go.fortifies_left -= (move.kind == FORTIFY) & (state.board.rules.fortify == UNLIMITED)
    return play_move(state, move, &go.dice)


cdef class Seats:
    """A policy for each player, in turn order; None for one who is neutral."""

    def __cinit__(self, policies):
        cdef Policy policy
        cdef int seat
        self.policies = tuple(policies)
        if len(self.policies) > MAX_PLAYERS:
            raise ValueError(f"a game has at most {<int>MAX_PLAYERS} seats")
        for seat in range(<int>MAX_PLAYERS):
            policy = self.policies[seat] if seat < len(self.policies) else None
            self.seated[seat] = <PyObject*>PASSIVE if policy is None else <PyObject*>policy

    cdef void play_turn(self, State* state, Rng* rng) noexcept nogil:
        cdef Go go = begin_go(state, rng)
        while go.stage != OVER and not has_passed(&go, state):
            advance(state, next_move(self, state, &go), &go)

    cdef raise_interruption(self):
        for policy in filter(None, self.policies):
            (<Policy>policy).raise_interruption()

    def after_turn(self, Game game not None, Rng seed):
        cdef Game after = snapshot(game.packed, game.state)
        with nogil:
            self.play_turn(after.state, &seed)
        self.raise_interruption()
        return after


@cython.final
cdef class Playout:
    """One refereed game. The caller moves for the players whose policy is None.

    Each move is checked, and followed by a look at the clock so that Ctrl-C is heard. That would
    slow random play by a fifth, so a policy that is instant and always legal may set `is_plain`.
    """

    def __cinit__(self, Game start not None, Seats seats not None, Rng seed, bint log=False):
        if len(seats.policies) != start.state.board.players:
            raise ValueError("there must be one seat for each player")
        if start.state.fog.hidden_count:
            raise ValueError("a game is played on the whole board, not on a view")
        self.state = clone_state(start.state)
        if self.state == NULL:
            raise MemoryError
        self.packed, self.seats, self.rng, self.logs = start.packed, seats, seed, log
        self.hero = NOBODY
        for seat, policy in enumerate(seats.policies):
            self.outsiders |= (policy is None and is_contender(self.state.board, seat)) << seat
            self.plain |= getattr(policy, "is_plain", False) << seat
        self.start_go()

    def __dealloc__(self):
        free(self.state)
        free(self.played)

    cdef void start_go(self) noexcept nogil:
        cdef Habits* habits = &self.counts[self.state.turn.mover]
        cdef int continent
        self.go = begin_go(self.state, &self.rng)
        if self.hero != NOBODY and not side_is_playing(self.state, self.hero):
            self.go.stage = OVER
        elif self.go.stage == PLACING:
            habits.turns += 1
            for continent in range(self.state.board.continents):
                habits.continents += holds_continent(self.state, continent, self.go.mover)

    cdef int make_room(self) except -1:
        cdef void* larger
        if self.logs and self.length == self.capacity:
            larger = realloc(self.played, (2 * self.capacity + 1024) * sizeof(Played))
            if larger == NULL:
                raise MemoryError
            self.played, self.capacity = <Played*>larger, 2 * self.capacity + 1024
        return 0

    cdef void step(self, Move move) noexcept nogil:
        cdef State* state = self.state
        cdef Habits* habits = &self.counts[self.go.mover]
        cdef bint attacks = move.kind == ATTACK
        cdef int victim = state.territories[move.target if attacks else 0].owner
        cdef Luck luck = advance(state, move, &self.go)
        habits.moves += 1
        habits.attacks += attacks
        habits.conquests += attacks & (luck.defenders == 0)
        habits.kills += attacks & (state.territory_count[victim] == 0)
        habits.trades += move.kind == TRADE
        if self.logs:
            self.played[self.length] = Played(move, luck)
            self.length += 1
        if has_passed(&self.go, state):
            self.start_go()

    cdef bint is_waiting(self) noexcept nogil:
        return self.go.stage == OVER or (
            (self.outsiders >> self.go.mover) & 1 and self.go.fortifies_left > 0
        )

    cdef void run_briefly(self) noexcept nogil:
        cdef long long tick = clock_tick()
        cdef Move move
        cdef bint watched
        for _ in range(self.capacity - self.length if self.logs else MOVES_AT_A_TIME):
            if self.is_waiting():
                return
            watched = not (self.plain >> self.go.mover) & 1
            move = next_move(self.seats, self.state, &self.go)
            if watched and objection(self.state, move) != NULL:
                self.refused, self.has_refused = move, True
                return
            self.step(move)
            if watched and clock_tick() != tick:
                return

    def run(self):
        """Plays until the game is over, or the caller is to move, and returns None.

        If a policy chooses an illegal move, it stops there and returns that move.
        """
        self.has_refused = False
        while not (self.is_waiting() or self.has_refused):
            self.make_room()
            with nogil:
                self.run_briefly()
            self.seats.raise_interruption()
            PyErr_CheckSignals()
        return write_move(self.refused) if self.has_refused else None

    def play(self, move):
        """Plays the caller's move, or raises Objection."""
        cdef Game game = self.game
        cdef Move checked = game.legal(move)
        if checked.kind == ATTACK and chosen_defense_dice(checked.armies):
            raise IllegalMoveError("illegal move: the attacker cannot choose the defender's dice")
        self.make_room()
        self.step(checked)

    @property
    def game(self):
        return snapshot(self.packed, self.state)

    @property
    def habits(self):
        """Per player: turns, moves, attacks, conquests, kills, trades and continents."""
        return [
            (own.turns, own.moves, own.attacks, own.conquests, own.kills, own.trades,
             own.continents)
            for own in self.counts[:self.state.board.players]
        ]

    @property
    def log(self):
        """Each move with its luck, as Game.play gives it."""
        return [
            (write_move(entry.move), write_luck(entry.luck)) for entry in self.played[:self.length]
        ]


cdef tuple write_luck(Luck luck):
    card = None if luck.card.kind == UNKNOWN else (luck.card.kind, luck.card.territory)
    return luck.stack, luck.defenders, card
