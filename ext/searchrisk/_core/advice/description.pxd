cimport cython

from searchrisk._core.advice.rollout cimport Roller, Thought
from searchrisk._core.eval.evaluator cimport Evaluator
from searchrisk._core.game.board cimport NOBODY, is_contender
from searchrisk._core.game.game cimport Game
from searchrisk._core.game.state cimport State, holds_continent
from searchrisk._core.search.team cimport Budget, now
from searchrisk._core.search.turn_policy cimport TurnPolicy


@cython.final
cdef class Advice:
    cdef Evaluator evaluator
    cdef Game view  # where the turn begins
    cdef TurnPolicy policy


cdef enum:
    GRACE = 3  # times its limits, for the least plays
    NODES_FOR_A_TURN = 3000  # however small those limits are

cdef struct Plays:  # how often to play a turn
    int least
    int most
    double seconds  # once there are the least, either of these also ends it
    double nodes


cdef struct Finish:
    double deadline
    long long last_node


cdef inline Finish begin_plays(Roller roller, const Plays* plays) noexcept nogil:
    """On a vast map even one turn can take too long. Past the grace, each soon stops attacking."""
    cdef Budget* budget = roller.budget
    roller.must_stop()
    budget.deadline = now() + GRACE * max(plays.seconds, 0.002)
    budget.node_limit = budget.nodes + <long long>(GRACE * plays.nodes) + NODES_FOR_A_TURN
    budget.spent = budget.interrupted
    return Finish(now() + plays.seconds, roller.nodes + <long long>plays.nodes)


cdef inline bint needs_more(
    Roller roller, const Plays* plays, Finish finish, int done
) noexcept nogil:
    return done == 0 or done < plays.most and not roller.must_stop() and (
        done < plays.least or now() < finish.deadline and roller.nodes < finish.last_node
    )


cdef dict describe_turn(
    Roller roller, Game view, TurnPolicy* policy, Thought thought, Plays plays
)


cdef inline int holder_of(const State* state, int continent) noexcept nogil:
    """NOBODY if no player is paid for it."""
    cdef int first = state.board.members.start[continent]
    if first == state.board.members.start[continent + 1] or state.board.bonus[continent] <= 0:
        return NOBODY
    cdef int owner = state.territories[state.board.members.items[first]].owner
    if owner == NOBODY or not is_contender(state.board, owner):
        return NOBODY
    return owner if holds_continent(state, continent, owner) else NOBODY
