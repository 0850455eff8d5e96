"""Turns a played game into training samples: features, and TD(lambda) targets."""

from libc.math cimport pow
from libc.stdlib cimport free, malloc

from searchrisk._core.base.rng cimport Rng, random_fraction
from searchrisk._core.eval.evaluator cimport Evaluator
from searchrisk._core.eval.features.inputs cimport (
    HAS_ENGINE,
    IS_ENGINE,
    PLAYER_FEATURES,
    TABLE_FEATURES,
    Features,
)
from searchrisk._core.eval.features.observer cimport Observer, observe, start_observer
from searchrisk._core.game.board cimport MAX_PLAYERS, NOBODY
from searchrisk._core.game.cards cimport hide_secrets
from searchrisk._core.game.game cimport Game, snapshot
from searchrisk._core.game.rules cimport Luck, Move, Undo, do_move
from searchrisk._core.game.state cimport OVER, PLACING, State, copy_state

from searchrisk._core.game.board import within

cdef enum:
    KNOWING = 0  # which seat is the engine's, as in play
    IMPARTIAL = 1  # as in reported chances

# The search compares positions in which the engine has just moved, so those are kept more often.
cdef double OWN_TURN_WEIGHT = 3


cdef struct Moment:
    Features features
    double chances[2][<int>MAX_PLAYERS]  # by view and seat: first the estimate, then the target
    double weight


cdef void describe(
    Moment* moment, Evaluator evaluator, Observer* observer, State* seen, int engine
) noexcept:
    cdef Features* features = &moment.features
    cdef Features impartial
    cdef int row
    hide_secrets(seen, engine)
    start_observer(observer, seen)
    observe(observer, seen, engine, features)
    evaluator.chances_from(features, 1, moment.chances[KNOWING])
    impartial = features[0]
    impartial.table[<int>HAS_ENGINE] = 0
    for row in range(features.count):
        impartial.players[row][<int>IS_ENGINE] = 0
    evaluator.chances_from(&impartial, 1, moment.chances[IMPARTIAL])
    moment.weight = OWN_TURN_WEIGHT if features.seats[features.count - 1] == engine else 1
    if seen.territory_count[engine] == 0 or seen.turn.phase < PLACING:
        moment.weight /= 3


cdef void find_targets(
    Moment* moments, int count, const State* end, int engine, double decay
) noexcept:
    """A target is a mix of later estimates and the result; their weight decays round by round."""
    cdef double[<int>MAX_PLAYERS] target
    cdef double estimate, keep, total
    cdef int view, index, seat
    for view in range(2):
        for seat in range(<int>MAX_PLAYERS):
            target[seat] = moments[count - 1].chances[view][seat]
            if end.turn.winner != NOBODY:
                target[seat] = seat == end.turn.winner
            elif end.turn.phase == OVER and view == KNOWING and seat == engine:
                target[seat] *= 1e-3  # to the engine, a game that never ends is a loss
        for index in range(count - 1, -1, -1):
            keep = pow(decay, 1.0 / moments[index].features.count)
            total = 0
            for seat in range(<int>MAX_PLAYERS):
                total += target[seat]
            for seat in range(<int>MAX_PLAYERS):
                estimate = moments[index].chances[view][seat]
                moments[index].chances[view][seat] = target[seat] / total
                target[seat] = keep * target[seat] / total + (1 - keep) * estimate


cdef tuple pick_samples(const Moment* moments, int count, int most, Rng* rng):
    cdef const Features* features
    cdef double total = 0
    cdef float[2] targets
    cdef int index, row, view
    counts, tables, rows, row_targets = bytearray(), bytearray(), bytearray(), bytearray()
    for index in range(count):
        total += moments[index].weight
    for index in range(count):
        features = &moments[index].features
        if random_fraction(rng) * total >= most * moments[index].weight:
            continue
        counts.append(features.count)
        tables += (<const char*>features.table)[:TABLE_FEATURES * sizeof(float)]
        rows += (<const char*>features.players)[:features.count * PLAYER_FEATURES * sizeof(float)]
        for row in range(features.count):
            for view in range(2):
                targets[view] = moments[index].chances[view][features.seats[row]]
            row_targets += (<const char*>targets)[:sizeof(targets)]
    return counts, tables, rows, row_targets


def draw_samples(
    Game start not None, list log, int engine, Evaluator evaluator not None, double decay,
    int most, Rng seed,
):
    """About `most` of the game's turn starts, as the seat `engine` saw them.

    `log` is as Playout.log gives it; a Game in it is the same position with cards turned up.
    Returns four buffers: per sample its number of players (uint8) and its table features, and per
    player a row of features and the two targets (float32).
    """
    cdef Game game = snapshot(start.packed, start.state)
    cdef Game seen = snapshot(start.packed, start.state)
    cdef State* state = game.state
    cdef Observer* observer = <Observer*>malloc(sizeof(Observer))
    cdef Moment* moments = <Moment*>malloc((len(log) + 1) * sizeof(Moment))
    cdef int count = 0, mover = -1, serial = -1
    cdef bint drafting = False
    cdef Move move
    cdef Luck luck
    cdef Undo undo
    try:
        within("seat", engine, 0, state.board.players - 1)
        if observer == NULL or moments == NULL:
            raise MemoryError
        for entry in log:
            if isinstance(entry, Game):
                if (<Game>entry).packed is not start.packed:
                    raise ValueError("the log holds a position of another game")
                copy_state(state, (<Game>entry).state)
                continue
            played, (stack, defenders, card) = entry
            move = game.legal(played)
            if (
                state.turn.mover != mover
                or state.turn.serial != serial
                or (state.turn.phase < PLACING) != drafting
            ):
                mover, serial = state.turn.mover, state.turn.serial
                drafting = state.turn.phase < PLACING
                copy_state(seen.state, state)
                describe(&moments[count], evaluator, observer, seen.state, engine)
                count += 1
            luck = game.possible_luck(move, stack, defenders, card)
            do_move(state, move, &luck, &undo)
        if count:
            find_targets(moments, count, state, engine, decay)
        return pick_samples(moments, count, most, &seed)
    finally:
        free(observer)
        free(moments)
