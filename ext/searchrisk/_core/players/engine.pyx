"""The engine as a player: it sets up a search, runs its threads, and picks the move."""

from cpython.exc cimport PyErr_SetInterrupt
from libc.math cimport INFINITY, log
from libc.stdint cimport INT64_MAX
from libc.stdlib cimport free

from searchrisk._core.base.logarithm cimport log_odds
from searchrisk._core.base.rng cimport random_fraction
from searchrisk._core.eval.evaluator cimport Evaluator
from searchrisk._core.game.cards cimport hide_secrets
from searchrisk._core.game.game cimport Game
from searchrisk._core.game.legal cimport objection
from searchrisk._core.game.rules cimport ATTACK, attack_chance
from searchrisk._core.game.state cimport OVER, PLACING, copy_state
from searchrisk._core.search.budget cimport now
from searchrisk._core.search.candidates cimport Candidate
from searchrisk._core.search.deepening cimport DEEPEST, deepen
from searchrisk._core.search.exact cimport ExactSearch
from searchrisk._core.search.params cimport read_params
from searchrisk._core.search.replies cimport weigh_replies
from searchrisk._core.search.report cimport report, with_retreat
from searchrisk._core.search.transpositions cimport Entry, begin_generation, probe
from searchrisk._core.search.turn cimport TurnSearch
from searchrisk._core.search.walks cimport Walk, best_known_move

import threading

from searchrisk._core.game.board import within


cpdef enum:
    MOST_DEPTH = DEEPEST
    MOST_THREADS = 256
    MOST_COMPARED = 16  # moves that the caller may ask about

cdef enum:
    MOST_REPLY_ROUNDS = 64
    MOST_REPLY_NODES = 250000  # about what those rounds take
    NODES_FOR_REPLIES = 2000  # a search with this many for each player keeps a share for them

cdef double NODES_A_SECOND = 1e6  # roughly, to size the table and share out the time
cdef double REPLY_SHARE = 0.8


class TooWide(Exception):
    """An exact search met more moves or endings than memory holds."""


cdef class Engine(Policy):
    """Keeps its memory between searches, and nothing else. Call `configure` first."""

    def __cinit__(self):
        self.helpers = []
        self.configure(Evaluator(), depth=1)

    def __dealloc__(self):
        free(self.table.memory)

    def configure(
        self, Evaluator evaluator not None, *, time=None, depth=None, nodes=None, int threads=1,
        bint exact=False, float noise=0, bint keeps_plans=False, bint prunes=True,
        bint transposes=True, bint replies=True, params=None,
    ):
        """`noise` blurs the choice among moves by that much in log odds. `params` changes
        some of the tuned numbers.

        With `keeps_plans`, a position that an earlier search of the same turn has looked into gets
        the move found then. Training plays several times as fast that way, one game at a time.
        """
        cdef Tree tree
        self.seconds = INFINITY if time is None else time
        self.node_limit = INT64_MAX if nodes is None else nodes
        self.request.depth = DEEPEST if depth is None else within("depth", depth, 1, DEEPEST)
        self.threads = threads
        self.weighs_replies = replies and not (exact or keeps_plans)
        self.noise, self.keeps_plans, self.planned_turn = noise, keeps_plans, -1
        within("threads", threads, 1, MOST_THREADS)
        kind = ExactSearch if exact else TurnSearch
        if type(self.tree) is not kind or len(self.helpers) != threads - 1:
            self.tree, self.helpers = kind(), [kind() for _ in range(threads - 1)]
        self.tree.watches_signals, self.exact = True, exact
        for tree in [self.tree, *self.helpers]:
            tree.evaluator, tree.table, tree.budget = evaluator, &self.table, &self.budget
            tree.params, tree.shared = read_params(params), True
            tree.prunes, tree.transposes = prunes, transposes
        return self

    cdef bint begin(self, const State* state) noexcept nogil:
        cdef double start = now()
        cdef double nodes = min(
            <double>self.node_limit,
            self.seconds * NODES_A_SECOND * self.threads,
            1000 * 5.0 ** self.request.depth,
        )
        self.tree.shared = self.threads > 1
        self.budget = Budget(
            start + self.seconds, self.node_limit, 0, start + 0.02, False, False, False
        )
        if not self.tree.begin(state):
            return False
        hide_secrets(self.tree.state, state.turn.mover)
        return begin_generation(&self.table, nodes)

    cdef bint follow_plan(self, const State* state, Move* move) noexcept nogil:
        cdef Entry entry
        cdef Walk walk
        if not self.keeps_plans or state.turn.serial != self.planned_turn:
            return False
        if self.tree.state.board != state.board or state.turn.mover != self.tree.hero:
            return False
        copy_state(self.tree.state, state)
        hide_secrets(self.tree.state, state.turn.mover)
        if self.tree.plan == NULL:
            probe(&self.table, self.tree.node_key(0), &entry)
            if entry.depth < 1:
                return False
        walk.length = walk.depth = 0
        return best_known_move(self.tree, &walk, move) and objection(state, move[0]) == NULL and (
            move.kind != ATTACK or attack_chance(state, move[0]) > 0.6
        )

    def cut_short(self):
        """From another thread, ends the search's present stage. Repeat it until that returns."""
        self.budget.spent = True

    def _help(self, Tree tree):
        with nogil:
            deepen(tree, &self.request)

    cdef int think(self) noexcept nogil:
        """Searches the turn, then the replies with what is left. Returns the depth reached."""
        cdef Budget* budget = &self.budget
        cdef double deadline = budget.deadline
        cdef int64_t node_limit = budget.node_limit
        cdef bint has_replies = self.weighs_replies and self.tree.state.turn.phase >= PLACING
        cdef double nodes = min(node_limit, self.seconds * NODES_A_SECOND)
        cdef double kept = min(REPLY_SHARE * nodes, MOST_REPLY_NODES)
        if has_replies and nodes >= NODES_FOR_REPLIES * self.tree.state.board.players:
            budget.deadline -= kept / NODES_A_SECOND
            budget.node_limit -= <int64_t>kept
        cdef int depth = self.search_turn(), rounds
        budget.deadline, budget.node_limit, budget.spent = deadline, node_limit, False
        self.tree.shared = False
        if has_replies and not (budget.out_of_memory or self.tree.must_stop()):
            rounds = min(2 * (self.request.depth - 1), MOST_REPLY_ROUNDS)
            weigh_replies(<TurnSearch>self.tree, rounds, self.request.only_move)
        return depth

    cdef int search_turn(self) noexcept nogil:
        cdef int depth
        if not self.tree.shared:
            return deepen(self.tree, &self.request)
        with gil:
            threads = []
            try:
                for helper in self.helpers:
                    if (<Tree>helper).begin(self.tree.state):
                        thread = threading.Thread(target=self._help, args=(helper,), daemon=True)
                        thread.start()
                        threads.append(thread)
            except RuntimeError:
                pass  # the system has no more threads to give; those that started will do
            except BaseException as error:
                self.tree.interruption, self.budget.interrupted = error, True
            with nogil:
                depth = deepen(self.tree, &self.request)
            self.budget.spent = True
            while threads:
                try:
                    threads[len(threads) - 1].join()
                    threads.pop()
                except BaseException as error:
                    self.tree.interruption = error
        return depth

    cdef Move choose(self, const State* state, Rng* rng) noexcept nogil:
        cdef const Candidate* candidate
        cdef const Candidate* chosen
        cdef double best = -INFINITY, blurred
        cdef Move move
        cdef int index
        self.request.only_move, self.request.extra_count = True, 0
        if self.follow_plan(state, &move):
            return move
        if not self.begin(state):
            return Policy.choose(self, state, rng)
        if self.keeps_plans and state.turn.phase != PLACING:
            self.budget.node_limit //= 4  # the turn was planned at its start
        self.planned_turn = state.turn.serial
        self.think()
        if self.budget.interrupted:
            with gil:  # nothing can be raised from here, so the caller meets the signal again
                self.tree.interruption = None
                PyErr_SetInterrupt()
        if self.tree.candidates.count == 0:
            return Policy.choose(self, state, rng)
        chosen = &self.tree.candidates.items[0]
        for index in range(self.tree.candidates.count if self.noise else 0):
            candidate = &self.tree.candidates.items[index]
            blurred = log_odds(candidate.value) - self.noise * log(-log(random_fraction(rng)))
            if blurred > best:
                best = blurred
                chosen = candidate
        self.tree.plan, self.tree.plan_step = chosen.plan, 1
        if self.exact or self.keeps_plans:
            return chosen.move
        return with_retreat(state, chosen.move)

    def analyse(self, Game game not None, extra_moves=()):
        """Returns (chances by seat, plan, alternatives, depth, nodes).

        The plan is a list of (game, move). The alternatives are (move, value), the best first, for
        each territory or pair and for each of `extra_moves`.
        """
        cdef Move[<int>MOST_COMPARED] extras
        cdef bint started
        cdef int depth = 0
        cdef Tree tree = self.tree
        if game.state.turn.phase == OVER:
            raise ValueError("the game is over")
        self.request.extra_count = within("extra moves", len(extra_moves), 0, MOST_COMPARED)
        for index, move in enumerate(extra_moves):
            extras[index] = game.legal(move)
        self.request.only_move, self.request.extra_moves = False, extras
        with nogil:
            started = self.begin(game.state)
            if started:
                depth = self.think()
        interruption, tree.interruption = tree.interruption, None
        if interruption is not None:
            raise interruption
        if not started or self.budget.out_of_memory:
            raise TooWide
        nodes = tree.nodes + sum([(<Tree>helper).nodes for helper in self.helpers])
        return report(tree, game, depth, extra_moves) + (depth, nodes)
