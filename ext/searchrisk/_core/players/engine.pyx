"""The engine as a player: at full strength, at a weaker level, or planning a turn at a time."""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX

from searchrisk._core.advice.report cimport report
from searchrisk._core.advice.retreat cimport with_retreat
from searchrisk._core.advice.trials cimport ALL_VALUES, BEST_MOVE, COSTS
from searchrisk._core.advice.ways cimport MOST_COMPARED, first_move
from searchrisk._core.base.elementary cimport log
from searchrisk._core.base.logarithm cimport log_odds
from searchrisk._core.base.rng cimport random_fraction
from searchrisk._core.eval.evaluator cimport Evaluator
from searchrisk._core.game.game cimport Game
from searchrisk._core.game.legal cimport objection
from searchrisk._core.game.rules cimport ATTACK, END_ATTACK, END_TURN, attack_chance
from searchrisk._core.game.state cimport OVER, copy_state
from searchrisk._core.search.budget cimport now
from searchrisk._core.search.candidates cimport Candidate
from searchrisk._core.search.deepening cimport DEEPEST
from searchrisk._core.search.exact cimport ExactSearch
from searchrisk._core.search.transpositions cimport Entry, probe
from searchrisk._core.search.turn cimport TurnSearch
from searchrisk._core.search.walks cimport Walk, best_known_move

from searchrisk._core.game.board import within


cpdef enum:
    MOST_DEPTH = DEEPEST
    MOST_THREADS = 256

cdef enum:
    LONGEST_FIRST_LOOK = 2000  # nodes, at the moves of a brief search

cdef float PLAIN_CHANCE = 0.6  # a planned attack with less is thought over again
cdef float SENSIBLE_CHANCE = 0.35  # a weaker level makes no attack with less


class TooWide(Exception):
    """An exact search met more moves or endings than memory holds."""


cdef class Engine(Policy):
    """Keeps its memory between searches, and nothing else. Call `configure` first."""

    def __cinit__(self):
        self.adviser = Adviser()
        self.team = self.adviser.team
        self.configure(Evaluator(), depth=1)

    def configure(
        self, Evaluator evaluator not None, *, time=None, depth=None, nodes=None, int threads=1,
        bint exact=False, float noise=0, float oversight=0, bint keeps_plans=False,
        bint prunes=True, bint transposes=True, params=None,
    ):
        """`params` changes some of the tuned numbers. The other three are for a limit of `nodes`.

        `noise` blurs the choice among moves by that much in log odds, and `oversight` is the chance
        of not seeing a move at all. With `keeps_plans`, a position that an earlier search of the
        same turn has looked into gets the move found then. Training plays several times as fast
        that way, one game at a time.
        """
        self.limits = Limits(
            INFINITY if time is None else time, INT64_MAX if nodes is None else nodes
        )
        self.depth = DEEPEST if depth is None else within("depth", depth, 1, DEEPEST)
        self.noise, self.oversight = noise, oversight
        self.keeps_plans, self.planned_turn, self.adviser.is_exact = keeps_plans, -1, exact
        self.team.configure(
            ExactSearch if exact else TurnSearch, within("threads", threads, 1, MOST_THREADS),
            evaluator, params, prunes, transposes,
        )
        self.tree = self.team.leader
        return self

    def cut_short(self):
        """From another thread, ends the search. Repeat it until that returns."""
        self.team.budget.interrupted = True

    cdef bint follow_plan(self, const State* state, Move* move) noexcept nogil:
        cdef Entry entry
        cdef Walk walk
        if not self.keeps_plans or state.turn.serial != self.planned_turn:
            return False
        if self.tree.state.board != state.board or state.turn.mover != self.tree.hero:
            return False
        cdef int hidden = self.tree.state.fog.hidden_count
        copy_state(self.tree.state, state)
        self.adviser.take_view(self.tree.state, BEST_MOVE)
        if self.tree.state.fog.hidden_count != hidden:  # the plan was made on a guess
            return False
        if self.tree.plan == NULL:
            probe(&self.team.table, self.tree.node_key(0), &entry)
            if entry.depth < 1:
                return False
        walk.length = walk.depth = 0
        return best_known_move(self.tree, &walk, move) and objection(state, move[0]) == NULL and (
            move.kind != ATTACK or attack_chance(state, move[0]) > PLAIN_CHANCE
        )

    cdef bint plan(self, const State* state, Rng* rng, Move* move) noexcept nogil:
        """One short search, and a choice among its moves that may be careless."""
        cdef long long nodes = self.limits.nodes
        cdef Request request = Request(self.depth, True, NULL, 0, nodes * self.keeps_plans)
        cdef const Candidate* candidate
        cdef const Candidate* chosen
        cdef double best = -INFINITY, appeal
        cdef int index
        if not self.adviser.begin(state, nodes, BEST_MOVE):
            return False
        self.planned_turn = state.turn.serial
        if self.keeps_plans:
            nodes = max(nodes, <long long>LONGEST_FIRST_LOOK)
        self.team.allow(now() + self.limits.seconds, nodes)
        self.team.search(&request)
        if self.tree.candidates.count == 0:
            return False
        chosen = self.tree.candidates.items
        for index in range(self.tree.candidates.count if self.noise or self.oversight else 0):
            candidate = &self.tree.candidates.items[index]
            appeal = log_odds(candidate.value) - self.noise * log(-log(random_fraction(rng)))
            if self.oversight and candidate.move.kind not in (END_ATTACK, END_TURN):
                if candidate.move.kind == ATTACK and (
                    attack_chance(state, candidate.move) < SENSIBLE_CHANCE
                ):
                    appeal -= 2000
                elif random_fraction(rng) < self.oversight:
                    appeal = -1000 - random_fraction(rng)
            if appeal > best:
                best, chosen = appeal, candidate
        self.tree.plan, self.tree.plan_step, move[0] = chosen.plan, 1, chosen.move
        return True

    cdef bint think(self, const State* state, Move* move) noexcept nogil:
        cdef Request request = Request(self.depth, True, NULL, 0, 0)
        if not self.adviser.think(state, &request, self.limits, BEST_MOVE):
            return False
        if self.adviser.is_exact:
            move[0] = first_move(self.adviser.ways.ranked[0])
        else:
            move[0] = with_retreat(self.team, self.adviser.ways.ranked[0])
        return True

    cdef Move choose(self, const State* state, Rng* rng) noexcept nogil:
        cdef Move move
        cdef bint found
        if self.follow_plan(state, &move):
            return move
        if self.keeps_plans or self.noise or self.oversight:
            found = self.plan(state, rng, &move)
        else:
            found = self.think(state, &move)
        if self.team.budget.interrupted:
            with gil:
                self.interruption, self.tree.interruption = self.tree.interruption, None
        return move if found else Policy.choose(self, state, rng)

    def analyse(self, Game game not None, extra_moves=(), bint only_costs=False):
        """What advice/report.pyx gives, and the `nodes`. Each of `extra_moves` is compared.

        With `only_costs`, all the effort goes to the best turn and to those moves.
        """
        cdef Move[<int>MOST_COMPARED] extras
        cdef bint found
        if game.state.turn.phase == OVER:
            raise ValueError("the game is over")
        cdef Request request = Request(self.depth, False, NULL, 0, 0)
        request.extra_moves = extras
        request.extra_count = within("extra moves", len(extra_moves), 0, MOST_COMPARED)
        for index, move in enumerate(extra_moves):
            extras[index] = game.legal(move)
        with nogil:
            found = self.adviser.think(
                game.state, &request, self.limits, COSTS if only_costs else ALL_VALUES
            )
        nodes = self.team.count_nodes()
        answer = report(self.adviser, game, extra_moves) if found else None
        self.interruption, self.tree.interruption = self.tree.interruption, None
        self.raise_interruption()
        if answer is None:
            raise TooWide
        return answer | {"nodes": nodes}
