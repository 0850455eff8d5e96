"""The interface of every evaluator, and the hand-set one."""

from libc.stdlib cimport free, malloc
from libc.string cimport memset

from searchrisk._core.base.elementary cimport expf
from searchrisk._core.eval.features cimport inputs as feature
from searchrisk._core.eval.features.observer cimport observe, start_observer
from searchrisk._core.game.board cimport MAX_PLAYERS, NOBODY, Board
from searchrisk._core.game.game cimport Game, snapshot
from searchrisk._core.game.goals cimport leader
from searchrisk._core.game.sides cimport are_foes, team_size
from searchrisk._core.game.state cimport OVER


cdef void share_in_teams(const Board* board, double* chances) noexcept nogil:
    cdef double[<int>MAX_PLAYERS] own
    cdef int seat, other
    for seat in range(board.players):
        own[seat], chances[seat] = chances[seat], 0
    for seat in range(board.players):
        for other in range(board.players):
            if not are_foes(board, seat, other):
                chances[seat] += own[other] / team_size(board, seat)


cdef class Evaluator:
    """Gives each player's chance of winning. It has no state, so threads may share one.

    This base class weighs a few features by hand; a subclass replaces `score`.
    """

    def __cinit__(self):
        self.sharpness = 1

    cdef void score(self, const Features* features, float* scores) noexcept nogil:
        """For each row of features, the logarithm of that player's odds, up to a constant."""
        cdef const float* row
        cdef int index
        for index in range(features.count):
            row = features.players[index]
            scores[index] = (
                2.0 * row[<int>feature.LOG_POWER]
                + 0.6 * row[<int>feature.TERRITORY_INCOME]
                + 0.5 * row[<int>feature.BONUS]
                + 0.6 * row[<int>feature.SAFE_BONUS]
                + 0.3 * row[<int>feature.SECURE_BONUS]
                + 0.3 * row[<int>feature.CLAIMS_BY_FORCE]
                + 0.2 * row[<int>feature.BEST_CLAIM]
                + 0.3 * row[<int>feature.CARDS]
                + 0.1 * row[<int>feature.TYPICAL_STACK]
                - 0.2 * row[<int>feature.INLAND]
                - 0.2 * row[<int>feature.AT_RISK]
                - 1.5 * row[<int>feature.DEATH_RISK]
                + 0.5 * row[<int>feature.KILL_LOOT]
                + 2.0 * row[<int>feature.GOAL_PROGRESS]
                + 0.5 * row[<int>feature.FINISH_CHANCE]
                + 3.5 * row[<int>feature.FINISHES_NOW]
                + 0.4 * row[<int>feature.CAPITAL_SAFETY]
                + 1.5 * row[<int>feature.LATE_LEAD]
            )

    cdef void row_chances(
        self, const Features* features, float sharpness, float* chances
    ) noexcept nogil:
        """They add up to 1. A team's chance is the sum of its members'."""
        cdef float best = -1e30
        cdef int index
        cdef float total = 0
        self.score(features, chances)
        for index in range(features.count):
            best = max(best, chances[index])
        for index in range(features.count):
            chances[index] = expf(max(sharpness * (chances[index] - best), <float>-30))
            total += chances[index]
        for index in range(features.count):
            chances[index] /= total

    cdef void win_chances(
        self, Observer* observer, State* state, int engine, double* chances
    ) noexcept nogil:
        """Fills in a chance for each seat. `engine` is the seat that searches, or NOBODY.

        The members of a team, living or not, share its chance evenly.
        """
        cdef Features features
        cdef float[<int>MAX_PLAYERS] by_row
        cdef double total = 0
        cdef int row
        engine = engine if self.favours_engine else NOBODY
        memset(chances, 0, MAX_PLAYERS * sizeof(double))
        if state.turn.phase == OVER:
            chances[leader(state)] = 1
        else:
            observe(observer, state, engine, &features)
            self.row_chances(&features, self.sharpness if engine == NOBODY else 1, by_row)
            for row in range(features.count):
                total += by_row[row]
            total = 1 / total  # floats alone would not tell one nearly sure win from another
            for row in range(features.count):
                chances[features.seats[row]] = by_row[row] * total
        if state.board.has_teams:
            share_in_teams(state.board, chances)

    def evaluate(self, Game game not None):
        """Each seat's chance, with no search."""
        cdef Game copy = snapshot(game.packed, game.state)
        cdef double[<int>MAX_PLAYERS] chances
        cdef Observer* observer = <Observer*>malloc(sizeof(Observer))
        if observer == NULL:
            raise MemoryError
        start_observer(observer, copy.state)
        self.win_chances(observer, copy.state, NOBODY, chances)
        free(observer)
        return [chance for chance in chances[:game.state.board.players]]
