"""Turns a played game into training samples: features, and TD(lambda) targets without the luck."""

cimport cython
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memset

from searchrisk._core.base.elementary cimport pow
from searchrisk._core.base.rng cimport Rng, random_fraction
from searchrisk._core.eval.evaluator cimport Evaluator
from searchrisk._core.eval.features.inputs cimport PLAYER_FEATURES, TABLE_FEATURES, Features
from searchrisk._core.eval.features.measures cimport Observer
from searchrisk._core.eval.features.observer cimport observe, start_observer
from searchrisk._core.eval.luck cimport LuckMeter
from searchrisk._core.game.board cimport MAX_CARDS, MAX_PLAYERS, NOBODY, Board
from searchrisk._core.game.fog cimport see_as
from searchrisk._core.game.game cimport Game, snapshot
from searchrisk._core.game.goals cimport is_playing
from searchrisk._core.game.rules cimport ATTACK, Luck, Move
from searchrisk._core.game.sides cimport are_foes, team_size
from searchrisk._core.game.state cimport ATTACKING, OVER, PLACING, UNKNOWN, State, copy_state

from searchrisk._core.game.board import within

# Whose eyes a turn's start is seen with. The search judges it as the player who has just moved, an
# answer as the one who is to move, and the targets and rollouts with every secret showing.
cdef double LAST_MOVERS_VIEW = 0.6, MOVERS_VIEW = 0.15
cdef double DRAFT_SHARE = 0.4  # of a draft's many like steps, those that are kept
cdef double MID_TURN_SHARE = 0.05  # of the positions before a battle, from which luck is measured


cdef struct Moment:
    Features features
    bint is_kept
    bint starts_turn
    double chances[<int>MAX_PLAYERS]  # by seat: first the estimate, then the target
    double luck[<int>MAX_PLAYERS]  # since the moment before


@cython.final
cdef class Replay:
    cdef Game game
    cdef Game view  # a copy, as one player sees it
    cdef Observer observer  # of that copy
    cdef LuckMeter meter
    cdef Rng rng
    cdef Moment* moments
    cdef int count, capacity

    def __dealloc__(self):
        free(self.moments)

    cdef Moment* add_moment(self, bint starts_turn) except NULL:
        cdef void* larger
        if self.count == self.capacity:
            larger = realloc(self.moments, (2 * self.capacity + 64) * sizeof(Moment))
            if larger == NULL:
                raise MemoryError
            self.moments, self.capacity = <Moment*>larger, 2 * self.capacity + 64
        cdef Moment* moment = &self.moments[self.count]
        self.count += 1
        moment.starts_turn = moment.is_kept = starts_turn
        memcpy(moment.luck, self.meter.luck, sizeof(moment.luck))
        memset(self.meter.luck, 0, sizeof(moment.luck))
        return moment

    cdef int note_turn(self, int last_mover, unsigned long long last_hand) except -1:
        """`last_hand` is that player's, before the card that their turn earned."""
        cdef State* state = self.game.state
        cdef Moment* moment = self.add_moment(True)
        cdef double view = random_fraction(&self.rng)
        cdef State* seen = self.view.state
        cdef int slot
        self.meter.chances(moment.chances)
        moment.is_kept = state.turn.phase >= PLACING or random_fraction(&self.rng) < DRAFT_SHARE
        copy_state(seen, state)
        if view < LAST_MOVERS_VIEW and is_playing(state, last_mover):
            see_as(seen, last_mover)
            for slot in range(<int>MAX_CARDS):
                if (state.turn.hands[last_mover] & ~last_hand) >> slot & 1:
                    seen.cards[slot].kind = UNKNOWN
        elif view < LAST_MOVERS_VIEW + MOVERS_VIEW:
            see_as(seen, state.turn.mover)
        start_observer(&self.observer, seen)
        observe(&self.observer, seen, self.meter.engine, &moment.features)
        return 0

    cdef int note_battle(self) except -1:
        cdef State* state = self.game.state
        cdef Moment* moment = self.add_moment(False)
        moment.is_kept, state.turn.phase = True, PLACING
        observe(&self.meter.observer, state, self.meter.engine, &moment.features)
        state.turn.phase = ATTACKING
        return 0

    cdef int play(self, list log) except -1:
        cdef State* state = self.game.state
        cdef int mover = state.turn.mover, serial = -1
        cdef unsigned long long hand = state.turn.hands[mover]
        cdef bint drafting = False
        cdef Move move
        cdef Luck luck
        for entry in log:
            if isinstance(entry, Game):
                if (<Game>entry).packed is not self.game.packed:
                    raise ValueError("the log holds a position of another game")
                state.turn, state.cards = (<Game>entry).state.turn, (<Game>entry).state.cards
                continue
            played, (stack, defenders, card) = entry
            move = self.game.legal(played)
            if (
                state.turn.mover != mover
                or state.turn.serial != serial
                or (state.turn.phase < PLACING) != drafting
            ):
                self.note_turn(mover, hand)
                mover, serial = state.turn.mover, state.turn.serial
                drafting = state.turn.phase < PLACING
            if move.kind == ATTACK and state.turn.phase == ATTACKING:
                if random_fraction(&self.rng) < MID_TURN_SHARE:
                    self.note_battle()
            hand, luck = state.turn.hands[mover], self.game.possible_luck(
                move, stack, defenders, card
            )
            self.meter.play(move, &luck)
        return 0

    cdef int find_targets(self, double decay, double luck_taken) except -1:
        """A target mixes later estimates and the result; their weight decays round by round."""
        cdef double[<int>MAX_PLAYERS] target
        cdef double keep, estimate
        cdef Moment* moment
        cdef int index, seat
        if self.game.state.turn.phase == OVER:
            self.meter.chances(target)
        else:
            self.meter.chances_in_turn(target)
        for seat in range(<int>MAX_PLAYERS):
            target[seat] -= luck_taken * self.meter.luck[seat]
        for index in range(self.count - 1, -1, -1):
            moment = &self.moments[index]
            keep = pow(decay, 1.0 / moment.features.count) if moment.starts_turn else 1
            for seat in range(<int>MAX_PLAYERS):
                estimate = moment.chances[seat] if moment.starts_turn else 0
                moment.chances[seat] = target[seat]
                target[seat] = (
                    keep * target[seat] + (1 - keep) * estimate - luck_taken * moment.luck[seat]
                )
        return 0

    cdef void share_by_row(self, const Moment* moment, float* targets) noexcept:
        """The network is free to share a team's chance among its members as it does now."""
        cdef const Board* board = self.game.state.board
        cdef const Features* features = &moment.features
        cdef float[<int>MAX_PLAYERS] shares
        cdef float team
        cdef int row, other, seat
        if board.has_teams:
            self.meter.evaluator.row_chances(features, 1, shares)
        for row in range(features.count):
            seat, team = features.seats[row], 0
            targets[row] = moment.chances[seat]
            if board.has_teams:
                for other in range(features.count):
                    team += shares[other] * (not are_foes(board, seat, features.seats[other]))
                targets[row] *= team_size(board, seat) * shares[row] / team

    cdef tuple samples(self, int unthinned):
        cdef const Features* features
        cdef float[<int>MAX_PLAYERS] by_row
        cdef int index
        counts, tables, rows, targets = bytearray(), bytearray(), bytearray(), bytearray()
        for index in range(self.count):
            features = &self.moments[index].features
            # Thinning by the game's length would favour the positions that happened to end soon.
            if not self.moments[index].is_kept or random_fraction(&self.rng) * index >= unthinned:
                continue
            counts.append(features.count)
            tables += (<const char*>features.table)[:TABLE_FEATURES * sizeof(float)]
            rows += (<const char*>features.players)[
                :features.count * PLAYER_FEATURES * sizeof(float)
            ]
            self.share_by_row(&self.moments[index], by_row)
            targets += (<const char*>by_row)[:features.count * sizeof(float)]
        return counts, tables, rows, targets


def draw_samples(
    Game start not None, list log, engine, Evaluator evaluator not None, double decay,
    int unthinned, Rng seed, double luck_taken=1,
):
    """The game's turn starts, ever fewer after the first `unthinned`, and a few within turns.

    `engine` is the seat of the one engine among other players, or None in a game of equals.
    `log` is as Playout.log gives it; a Game in it is the same position with cards turned up.
    Returns four buffers: per sample its number of players (uint8) and its table features, and per
    player a row of features and the target (float32).
    """
    cdef Replay replay = Replay()
    replay.game, replay.rng = snapshot(start.packed, start.state), seed
    replay.view = snapshot(start.packed, start.state)
    replay.meter = LuckMeter(evaluator)
    replay.meter.follow(
        replay.game.state,
        NOBODY if engine is None else within("seat", engine, 0, start.state.board.players - 1),
    )
    replay.play(log)
    replay.find_targets(decay, luck_taken)
    return replay.samples(unthinned)
