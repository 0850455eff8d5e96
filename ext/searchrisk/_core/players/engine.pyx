"""The engine as a player. It keeps its plan for the turn, and thinks again where the dice stray."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from searchrisk._core.advice.adviser cimport BEST_MOVE, MOST_DEPTH, Question, nodes_in
from searchrisk._core.advice.candidates cimport add_candidate, settle_candidates
from searchrisk._core.base.elementary cimport log
from searchrisk._core.base.logarithm cimport log_odds
from searchrisk._core.base.rng cimport random_fraction, scramble
from searchrisk._core.eval.evaluator cimport Evaluator
from searchrisk._core.game.rules cimport ATTACK, END_ATTACK, END_TURN, attack_chance
from searchrisk._core.game.state cimport FORTIFYING, PLACING
from searchrisk._core.search.graph cimport UNTRIED, Edge, Node, first_move
from searchrisk._core.search.options cimport LIKELY, WIDE
from searchrisk._core.search.params cimport SearchParams
from searchrisk._core.search.team cimport now
from searchrisk._core.search.turn_policy cimport (
    NO_STEP,
    nearest_step,
    step_holds,
    write_main_line,
)

from searchrisk._core.game.board import within

# Once armies dwarf what a kill pays, the first of three or more equals to attack loses by it, and
# they would stockpile for ever. So from this round on, a bot also wants to destroy armies.
cdef double PATIENT_ROUNDS = 90, IMPATIENCE_A_ROUND = 0.06, MOST_IMPATIENCE = 12

cdef double MOST_SAVED = 3  # turns' budgets
cdef double LEAST_SHARE = 0.02  # of a turn's budget, for a new plan when little is left
cdef double SHORT_FIRST_PASS = 400, LONG_FIRST_PASS = 3000  # the bounds on its allowance, in nodes
cdef float SENSIBLE_CHANCE = 0.35  # a weaker level makes no attack with less


cdef inline double refilled(double left, double usual) noexcept nogil:
    """What one turn leaves of its budget, or overspends, goes to the next."""
    return usual + max(min(left, MOST_SAVED * usual), -MOST_SAVED * usual)


cdef inline Allowance allowance(seconds, nodes):
    return Allowance(INFINITY if seconds is None else seconds, INFINITY if nodes is None else nodes)


cdef class Engine(Policy):
    """Call `configure` first."""

    def __cinit__(self):
        self.adviser = Adviser()

    def configure(
        self, Evaluator evaluator not None, *, time=None, depth=None, nodes=None, turn_time=None,
        turn_nodes=None, int threads=1, float noise=0, float oversight=0, params=None,
    ):
        """`params` changes some of the tuned numbers.

        For training and for the weaker levels, `noise` blurs the choice of a plan by that much in
        log odds, and `oversight` is the chance of not seeing a move, at each decision.
        """
        self.for_decision, self.for_turn = allowance(time, nodes), allowance(turn_time, turn_nodes)
        self.depth = MOST_DEPTH if depth is None else within("depth", depth, 1, MOST_DEPTH)
        self.noise, self.oversight = noise, oversight
        self.forget()
        self.adviser.configure(evaluator, threads, params)
        return self

    def forget(self):
        self.policy, self.left = NULL, Allowance(0, 0)

    @property
    def nodes(self):
        """That it has searched, and how many of them it evaluated."""
        return self.adviser.roller.nodes, self.adviser.roller.evaluations

    cdef void note_progress(self, const State* state) noexcept nogil:
        """A position that cannot follow the last one starts the memory afresh."""
        cdef int mover = state.turn.mover, stage = min(state.turn.phase, <int>PLACING)
        cdef uint64_t turn = scramble(
            <uint64_t>state.turn.round << 32 | state.board.territories << 16 | mover << 8 | stage
        )
        cdef int progress = state.territory_count[mover]
        progress += state.turn.phase == FORTIFYING
        progress += state.turn.phase > PLACING or state.turn.conquered != 0
        if self.policy == NULL or turn != self.turn or progress < self.progress or (
            state.turn.phase < PLACING and nearest_step(self.policy, state) <= 0
        ):
            if state.turn.round == 1:
                self.left = Allowance(0, 0)
            self.left.seconds = refilled(self.left.seconds, self.for_turn.seconds)
            self.left.nodes = refilled(self.left.nodes, self.for_turn.nodes)
            self.nodes_at_start = self.left.nodes
            self.policy, self.has_planned_fortifying = NULL, False
        self.turn, self.progress = turn, progress

    cdef int think(self, const State* state, int step, Rng* rng, Move* move) except -1 nogil:
        """Makes a new plan. `step` is the nearest that the old one had to this position."""
        cdef const SearchParams* params = &self.adviser.roller.params
        cdef double began = now()
        cdef double share = (
            params.first_share if self.policy == NULL
            else params.last_share if state.turn.phase == FORTIFYING else params.later_share
        )
        cdef double nodes = max(share * self.left.nodes, LEAST_SHARE * self.for_turn.nodes)
        cdef double first_pass = min(max(self.for_turn.nodes, SHORT_FIRST_PASS), LONG_FIRST_PASS)
        cdef Question question = Question(
            BEST_MOVE,
            min(
                max(share * self.left.seconds, LEAST_SHARE * self.for_turn.seconds),
                self.for_decision.seconds,
            ),
            <int64_t>min(nodes, self.for_decision.nodes, 1e18),
            self.depth, NULL, 0, -1, NULL,
            min((state.turn.round - PATIENT_ROUNDS) * IMPATIENCE_A_ROUND, MOST_IMPATIENCE),
            min(self.nodes_at_start, self.for_decision.nodes),
            self.for_decision.seconds, <int64_t>min(self.for_decision.nodes, first_pass),
        )
        if step != NO_STEP and self.policy.steps[step].presses_on:
            write_main_line(self.policy, step, &self.hint)
            question.hint = &self.hint
        self.policy = NULL
        if self.noise or self.oversight:
            think_carelessly(self, state, &question, rng)
        else:
            self.adviser.think(state, &question)
        self.policy = &self.adviser.candidates.ranked[0].policy
        self.left.seconds -= now() - began
        self.left.nodes -= self.adviser.team.count_nodes()
        move[0] = self.policy.steps[0].move.move
        self.has_planned_fortifying = state.turn.phase == FORTIFYING or (
            move.kind == END_ATTACK and not self.adviser.is_settled
        )
        return 0

    cdef int decide(self, const State* state, Rng* rng, Move* move) except -1 nogil:
        """Whatever the plan foresaw, the end of the turn is chosen for the dice that fell."""
        self.note_progress(state)
        cdef int step = NO_STEP
        if self.policy != NULL and not self.oversight:
            step = nearest_step(self.policy, state)
        if not step_holds(self.policy, step, state, self.adviser.roller.params.surprise, move) or (
            state.turn.phase == FORTIFYING and not self.has_planned_fortifying
            or move.kind == END_ATTACK and not self.adviser.is_settled
        ):
            self.think(state, step, rng, move)
        return 0

    cdef void fail(self) noexcept with gil:
        self.interruption = self.adviser.roller.interruption or MemoryError()
        self.adviser.roller.interruption, self.policy = None, NULL

    cdef Move choose(self, const State* state, Rng* rng) noexcept nogil:
        cdef Move move
        if not try_deciding(self, state, rng, &move) or self.adviser.team.budget.interrupted:
            self.fail()
            return Policy.choose(self, state, rng)
        return move


cdef bint try_deciding(Engine engine, const State* state, Rng* rng, Move* move) noexcept nogil:
    """False if memory runs out."""
    engine.decide(state, rng, move)
    return True


cdef int think_carelessly(
    Engine engine, const State* state, Question* question, Rng* rng
) except -1 nogil:
    """Only the search of the turn, and then a choice among its first moves that may be wrong."""
    cdef Edge* edge
    cdef Move move
    cdef double best = -INFINITY, appeal
    engine.adviser.begin(state)
    engine.adviser.is_settled = False
    engine.adviser.search(
        question, WIDE if engine.oversight else LIKELY, question.seconds,
        nodes_in(question, state, 1),
    )
    cdef Node* root = engine.adviser.roller.root
    edge = root.edges
    while edge != NULL:
        if edge.effort != UNTRIED and not edge.is_bound:
            move = first_move(edge)
            appeal = log_odds(edge.value) - engine.noise * log(-log(random_fraction(rng)))
            if engine.oversight and move.kind != END_ATTACK and move.kind != END_TURN:
                if move.kind == ATTACK and attack_chance(state, move) < SENSIBLE_CHANCE:
                    appeal -= 2000
                elif random_fraction(rng) < engine.oversight:
                    appeal = -1000 - random_fraction(rng)
            if appeal > best:
                best, root.best = appeal, edge
        edge = edge.next
    add_candidate(engine.adviser.candidates, root)
    return settle_candidates(engine.adviser.candidates, engine.adviser.roller)
