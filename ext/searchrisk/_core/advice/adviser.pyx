"""The one search behind advice, bots, reviews and training. docs/search.md follows it by example.

1. Propose. search/turn.pyx searches the mover's turn, and candidates.pyx picks from it a few turns
   that really differ. Each becomes a policy: a move for each way that the dice can fall.
2. Compare. comparison.pyx plays each policy with real dice, and then rolls the better ones out
   through the other players' replies. rollout.pyx does the playing.
3. Describe. report.pyx plays the best turns again, counts what happens, and gives the answer.

A small budget ends after step 1, and a bot skips step 3.
"""

from libc.stdlib cimport calloc, free, malloc

from searchrisk._core.advice.candidates cimport (
    MOST_CANDIDATES,
    MOST_ROLLOUTS,
    add_candidate,
    choose_candidates,
    list_lines,
    settle_candidates,
    trace_openings,
)
from searchrisk._core.advice.comparison cimport halve, rehearse_turns, weigh_evidence
from searchrisk._core.advice.rollout cimport NODES_AN_EFFORT
from searchrisk._core.base.elementary cimport log2, pow
from searchrisk._core.eval.evaluator cimport Evaluator
from searchrisk._core.game.fog cimport see_as
from searchrisk._core.game.rules cimport END_ATTACK
from searchrisk._core.game.state cimport PLACING, clone_state
from searchrisk._core.search.graph cimport Node
from searchrisk._core.search.options cimport LIKELY, WIDE
from searchrisk._core.search.params cimport SearchParams, read_params
from searchrisk._core.search.team cimport now, out_of_memory
from searchrisk._core.search.turn_policy cimport free_policy

from searchrisk._core.game.board import within

cdef enum:
    LONGEST_SEARCH = 150000  # nodes for step 1; more would find no other turns
    ROLLOUTS_A_DEPTH = 4
    USUAL_BUDGET = 5000  # nodes; with more, the imagined turns get more effort
    MOST_DOUBLINGS = 6  # of the plays of each turn, one for each step of depth
    LEAST_PLAYS_IN_FOG = 4

cdef int[3] MOST_PROPOSED = [6, 4, 10]  # by what is wanted
cdef double LEAST_EFFORT = 4  # of a first pass
cdef double OPENINGS_SHARE = 0.25  # of step 1, to search the candidates alike
cdef double REHEARSAL_SHARE = 0.15  # of step 2, where values are wanted; twice as much under fog
cdef double SURE = 0.9995  # a turn with this value needs no comparison


cdef inline float effort_at(int depth) noexcept nogil:
    return pow(EFFORT_A_DEPTH, min(depth, 12))


cdef class Adviser:
    """Keeps its memory between searches, and nothing else. Call `configure` first."""

    def __cinit__(self):
        self.candidates = <Candidates*>calloc(1, sizeof(Candidates))
        if self.candidates == NULL:
            raise MemoryError

    def __dealloc__(self):
        for index in range(<int>MOST_CANDIDATES if self.candidates != NULL else 0):
            free_policy(&self.candidates.items[index].policy)
        free(self.candidates)
        free(self.samples)
        free(self.root)

    def configure(self, Evaluator evaluator not None, int threads=1, params=None):
        """`params` changes some of the tuned numbers."""
        cdef Roller roller
        if self.team is None or threads != self.team.threads:
            self.team = Team([Roller() for _ in range(within("threads", threads, 1, MOST_THREADS))])
            self.roller = <Roller>self.team.leader
        for roller in self.team.workers:
            roller.evaluator, roller.params = evaluator, read_params(params)
        return self

    def cut_short(self):
        """From another thread, ends the search. Repeat it until that returns."""
        self.team.budget.interrupted = True

    cdef int begin(self, const State* state) except -1 nogil:
        free(self.root)
        self.root, self.candidates.count, self.candidates.line_count = clone_state(state), 0, 0
        if self.root == NULL:
            out_of_memory()
        see_as(self.root, state.turn.mover)
        self.team.begin()
        self.roller.begin(self.root)
        self.roller.take_view(self.root, True)
        self.comparison.params, self.comparison.root = &self.roller.params, self.root
        self.comparison.candidates = self.candidates
        self.comparison.seed, self.comparison.rounds = 0, 1
        return 0

    cdef int think(self, const State* state, const Question* question) except -1 nogil:
        """Leaves the candidates ranked."""
        cdef const SearchParams* params = &self.roller.params
        cdef double deadline = now() + question.seconds
        cdef double nodes = nodes_in(question, state, self.team.threads), searched = nodes
        cdef bint compares = (
            nodes > params.least_search and state.turn.phase >= PLACING and question.depth > 1
            and question.impatience <= 0
        )
        if compares:
            searched = max(params.search_share * nodes, params.least_search / 2)
        searched = min(searched, <double>LONGEST_SEARCH)
        self.begin(state)
        self.propose(
            question, question.seconds * (searched / nodes if compares else 1),
            searched, nodes - searched if compares else 0,
        )
        self.is_settled = state.turn.phase < PLACING or (
            self.candidates.ranked[0].value > SURE and not self.root.fog.hidden_count
            and self.candidates.ranked[0].gist.wins and not question.asked_count
        )
        if compares and not self.is_settled and (self.candidates.count > 1 or question.want):
            self.compare(question, deadline, nodes)
        elif question.want != BEST_MOVE:
            if self.root.fog.hidden_count:
                rehearse_turns(&self.comparison, self.team, LEAST_PLAYS_IN_FOG, LEAST_PLAYS_IN_FOG)
            weigh_evidence(&self.comparison)
        return 0

    cdef int propose(
        self, const Question* question, double seconds, double nodes, double nodes_to_compare
    ) except -1 nogil:
        """Step 1. It picks as many turns as the comparison can afford."""
        cdef Candidates* candidates = self.candidates
        cdef Node* roots[<int>MOST_CANDIDATES]
        cdef double began = now(), share = 1
        cdef int most = 3 if question.want == ALL_VALUES else 1, index
        if nodes_to_compare:
            most = <int>min(
                2 + log2(1 + nodes_to_compare / self.roller.params.candidate_nodes),
                <double>MOST_PROPOSED[<int>question.want],
            )
        if most > 1 or question.victim >= 0:
            share -= OPENINGS_SHARE
        cdef int breadth = WIDE if question.want == ALL_VALUES else LIKELY
        self.search(question, breadth, share * seconds, share * nodes)
        if share == 1:
            add_candidate(candidates, self.roller.root)
        else:
            list_lines(candidates, self.roller.root)
            choose_candidates(candidates, self.roller, most, question.victim)
            for index in range(candidates.count):
                roots[index] = candidates.items[index].node
            self.team.allow(began + seconds, <int64_t>nodes)
            self.roller.deepen(roots, candidates.count, LEAST_EFFORT, effort_at(question.depth))
            candidates.line_count = 0
            if question.want == ALL_VALUES:
                list_lines(candidates, self.roller.root)
                trace_openings(candidates, self.roller)
        self.roller.impatience = 0
        return settle_candidates(candidates, self.roller)

    cdef int search(
        self, const Question* question, int breadth, double seconds, double nodes
    ) except -1 nogil:
        """The turn, and beside it each opening that is asked about."""
        cdef Node* roots[<int>MOST_CANDIDATES]
        cdef int index
        nodes = min(nodes, <double>LONGEST_SEARCH)
        cdef double began = now()
        cdef float effort = max(question.turn_nodes / NODES_AN_EFFORT, LEAST_EFFORT)
        effort = min(effort, self.roller.params.brief_effort)
        self.team.allow(began + question.least_seconds, question.least_nodes)
        self.roller.impatience = question.impatience
        self.roller.start(breadth, question.hint, nodes)
        for index in range(question.asked_count):
            roots[index] = self.roller.add_opening(&question.asked[index])
            add_candidate(self.candidates, roots[index]).asked = index
            self.candidates.items[index].is_kept = True
        roots[question.asked_count] = self.roller.root
        if question.least_nodes:
            self.roller.search(self.roller.root, effort)
            if self.roller.root.best.move.kind == END_ATTACK:  # too final for a hasty choice
                self.roller.search(self.roller.root, self.roller.params.stopping_effort)
        self.team.allow(began + seconds, <int64_t>nodes)
        self.roller.must_stop()
        self.effort = self.roller.deepen(
            roots, question.asked_count + 1, effort, effort_at(question.depth)
        )
        return 0

    cdef int compare(self, const Question* question, double deadline, double nodes) except -1 nogil:
        """Step 2."""
        cdef const SearchParams* params = &self.roller.params
        cdef double time = now(), left = nodes - self.team.count_nodes()
        cdef double share = 0 if question.want == BEST_MOVE else REHEARSAL_SHARE
        if self.root.fog.hidden_count:
            share = 2 * REHEARSAL_SHARE
        self.team.allow(
            time + share * (deadline - time),
            self.team.count_nodes() + <int64_t>min(share * left, 1e18),
        )
        rehearse_turns(
            &self.comparison, self.team, LEAST_PLAYS_IN_FOG * (self.root.fog.hidden_count > 0),
            16 << min(question.depth, MOST_DOUBLINGS),
        )
        self.begin_comparison(
            MOST_ROLLOUTS if question.depth == MOST_DEPTH
            else ROLLOUTS_A_DEPTH * (question.depth - 1),
            params.reply_effort * pow(min(max(left / USUAL_BUDGET, 1), 200), params.reply_growth),
        )
        self.comparison.only_best = question.want == BEST_MOVE
        self.team.allow(deadline, question.nodes)
        halve(&self.comparison, self.team)
        self.is_settled = self.candidates.ranked[0].rollouts > 0
        return 0

    cdef int begin_comparison(self, int most_rollouts, float reply_effort) except -1 nogil:
        cdef int index
        if self.samples == NULL:
            self.samples = <Sample*>malloc(MOST_CANDIDATES * MOST_ROLLOUTS * sizeof(Sample))
            if self.samples == NULL:
                out_of_memory()
        for index in range(self.candidates.count):
            self.candidates.items[index].samples = self.samples + index * MOST_ROLLOUTS
        self.comparison.most_rollouts, self.roller.reply_effort = most_rollouts, reply_effort
        if self.team.threads > 1:
            self.call_helpers()
        return 0

    cdef int call_helpers(self) except -1 with gil:
        cdef Roller helper
        for helper in self.team.workers[1:]:
            helper.begin(self.root)
            helper.reply_effort = self.roller.reply_effort
        return 0
