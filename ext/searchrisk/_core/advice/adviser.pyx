"""Finds the ways to play a turn, looks past the best few, and ranks them."""

from cpython.pythread cimport (
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
)
from libc.stdlib cimport free
from libc.string cimport memset

from searchrisk._core.advice.branches cimport WAYS_A_SEARCH, Allowance, find_plain_ways, find_ways
from searchrisk._core.advice.lookahead cimport look_ahead
from searchrisk._core.advice.retreat cimport add_retreat
from searchrisk._core.advice.trials cimport (
    ALL_VALUES,
    BEST_MOVE,
    COSTS,
    MOST_LINES,
    MOST_TRIALS,
    Trial,
    add_trial,
    best_trial,
    choose_trial,
    corrected,
    has_lines,
    note_line,
    prefer_short_wins,
    weigh_evidence,
)
from searchrisk._core.advice.ways cimport is_quiet, is_sequel, rank_ways, weigh_leaves
from searchrisk._core.base.elementary cimport hypot, log2, pow
from searchrisk._core.game.fog cimport lift_fog, see_as, thin_guess
from searchrisk._core.game.legal cimport trade_is_forced
from searchrisk._core.game.state cimport PLACING, clone_state
from searchrisk._core.search.budget cimport now
from searchrisk._core.search.deepening cimport DEEPEST
from searchrisk._core.search.params cimport SearchParams
from searchrisk._core.search.transpositions cimport Transpositions
from searchrisk._core.search.turn cimport TurnSearch

cdef enum:
    FEWEST_TRIALS = 3
    USUAL_TRIALS = 8  # at most, beside the quiet ways and those asked about
    TRIALS_FOR_COSTS = 4
    MOST_OF_A_PURPOSE = 2
    LINES_A_DEPTH = 4
    MOST_SEQUELS = 3
    NODES_A_SEQUEL = 50000
    LEADERS = 6  # when values are wanted, so many of the best ways get a trial
    LINES_A_RECRUIT = 5  # for each trial, before there is another

cdef double REPORT_SHARE = 0.1, LONGEST_REPORT = 0.05  # of the time, and in seconds


cdef void try_ways(Tree tree, void* adviser) noexcept nogil:
    (<Adviser>adviser).try_ways(tree)


cdef class Adviser:
    """The owner configures `team` first."""

    def __cinit__(self):
        self.team, self.lock = Team(), PyThread_allocate_lock()
        if self.lock == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.root)
        if self.lock != NULL:
            PyThread_free_lock(self.lock)

    cdef void take_view(self, State* state, Want want) noexcept nogil:
        """Leaves only what the mover sees, and a guess at the rest."""
        see_as(state, state.turn.mover)
        if want == BEST_MOVE:  # reported chances must count all the armies
            thin_guess(state, self.team.leader.params.guessed_armies)
        if self.team.leader.params.guessed_armies == 0:
            lift_fog(state)

    cdef bint begin(self, const State* state, double expected_nodes, Want want) noexcept nogil:
        """False if memory runs out."""
        free(self.root)
        self.root, self.ways.count, self.trials.count = clone_state(state), 0, 0
        if self.root == NULL:
            return False
        self.take_view(self.root, want)
        return self.team.begin(self.root, expected_nodes)

    cdef bint think(
        self, const State* state, const Request* request, Limits limits, Want want
    ) noexcept nogil:
        """Leaves the ways ranked. False if memory runs out."""
        cdef const SearchParams* params = &self.team.leader.params
        self.deadline = now() + limits.seconds
        if want != BEST_MOVE:
            limits.seconds -= min(REPORT_SHARE * limits.seconds, LONGEST_REPORT)
        cdef double deadline = now() + limits.seconds
        cdef double nodes = min(
            <double>limits.nodes, limits.seconds * NODES_A_SECOND * self.team.threads
        )
        cdef bint looks_ahead = not self.is_exact and state.turn.phase >= PLACING
        cdef double searched = nodes
        if looks_ahead and request.depth == DEEPEST:
            searched = min(params.search_share * nodes, <double>params.most_search)
            searched = min(max(searched, <double>params.least_search), nodes)
        if not self.begin(state, min(searched, 1000 * pow(5, request.depth)), want):
            return False

        if not looks_ahead or (want == BEST_MOVE and trade_is_forced(self.root)):
            self.team.allow(deadline, limits.nodes)
            find_plain_ways(self.team, &self.ways, request, 1 if self.is_exact else WAYS_A_SEARCH)
        else:
            find_ways(self.team, &self.ways, request, Allowance(
                limits.seconds * (searched / nodes),
                limits.nodes if searched == nodes else <int64_t>searched,
                nodes > params.least_search,
                0 if want == COSTS else <int>min(nodes / NODES_A_SEQUEL, <double>MOST_SEQUELS),
            ))
        if self.team.budget.out_of_memory:
            return False
        self.is_settled = not looks_ahead or (
            self.ways.ranked[0].score > params.won and not request.extra_count
        )
        if want == BEST_MOVE and (self.is_settled or nodes <= params.least_search):
            return True

        self.trials.params, self.trials.hero = params, state.turn.mover
        self.trials.want, self.trials.sharers = want, self.team.leader.sharers
        self.trials.most_lines = (
            MOST_LINES if request.depth == DEEPEST else LINES_A_DEPTH * (request.depth - 1)
        )
        self.team.allow(deadline, limits.nodes)
        self.choose_trials(1 if self.is_settled or nodes <= params.least_search else min(
            FEWEST_TRIALS + <int>(2 * log2(nodes / params.least_search)),
            TRIALS_FOR_COSTS if want == COSTS else USUAL_TRIALS,
        ))
        if not self.is_settled:
            if not self.team.leader.must_stop():
                self.team.work(try_ways, <void*>self)
            self.is_settled = has_lines(&self.trials)
        if has_lines(&self.trials):
            prefer_short_wins(&self.trials)
        self.score_ways()
        if want != BEST_MOVE and not self.is_exact and (
            (<TurnSearch>self.team.leader).utility.impatience > 0
        ):
            self.score_by_chance()
        return not self.team.budget.out_of_memory

    cdef void begin_trial(self, Tree tree, Way* way) noexcept nogil:
        """The ways that are like this one share it."""
        cdef Way* other
        if not self.is_settled and not tree.must_stop():
            add_retreat(tree, way)
        weigh_leaves(tree, way)
        add_trial(&self.trials, way)
        for other in self.ways.ranked[:self.ways.count]:
            if other.trial < 0 and other.likeness == way.likeness:
                other.trial = way.trial
            if other.trial == way.trial:
                self.trials.items[way.trial].is_asked |= other.is_asked

    cdef void choose_trials(self, int most) noexcept nogil:
        """The best ways that really differ."""
        cdef Trials* trials = &self.trials
        cdef Way* way
        cdef int rank, index, alike, usual = 0
        cdef bint is_wanted
        for rank in range(self.ways.count):
            way, alike = self.ways.ranked[rank], 0
            for index in range(trials.count):
                alike += trials.items[index].way.purpose == way.purpose
            is_wanted = most > 1 and (way.is_asked or (is_quiet(way) and not alike))
            if way.trial < 0 and trials.count < MOST_TRIALS and (
                is_wanted or (usual < most and alike < MOST_OF_A_PURPOSE)
            ):
                usual += not is_wanted
                self.begin_trial(self.team.leader, way)
        weigh_evidence(trials)

    cdef void recruit(self, Tree tree) noexcept nogil:
        """Gives a trial to the best way without one, once too few of those tried look better."""
        cdef Trials* trials = &self.trials
        cdef Way* way
        cdef const Way* tried
        cdef int lines = 0, better = 0, index
        for way in self.ways.ranked[:self.ways.count]:
            if way.trial < 0:
                break
        else:
            return
        for index in range(trials.count):
            lines += trials.items[index].counted
            tried = trials.items[index].way
            if trials.want != ALL_VALUES or not is_sequel(tried):  # or it would count a move twice
                better += tried.score > way.first.value + trials.usual_correction
        if better >= (LEADERS if trials.want == ALL_VALUES else 1) or trials.count == MOST_TRIALS:
            return
        if trials.count > 1 and lines >= LINES_A_RECRUIT * trials.count:
            self.begin_trial(tree, way)
            weigh_evidence(trials)

    cdef void try_ways(self, Tree tree) noexcept nogil:
        """One thread's part: line after line, for whichever way needs one most."""
        cdef double[<int>MAX_PLAYERS] chances
        cdef Transpositions table
        cdef int index = -1, number = 0
        cdef long long nodes = 0
        memset(&table, 0, sizeof(table))
        while True:
            PyThread_acquire_lock(self.lock, WAIT_LOCK)
            if index >= 0:
                note_line(&self.trials, index, number, chances, tree.nodes - nodes)
                self.recruit(tree)
            index = choose_trial(&self.trials)
            number = self.trials.items[max(index, 0)].begun - 1
            PyThread_release_lock(self.lock)
            nodes = tree.nodes
            if index < 0 or not look_ahead(
                tree, &table, self.root, self.trials.items[index].way, number, chances
            ):
                break
        free(table.memory)

    cdef void score_ways(self) noexcept nogil:
        """Carries the corrections over to the ways that had no trial of their own."""
        cdef Trials* trials = &self.trials
        cdef const Trial* trial
        cdef Way* way
        cdef int index
        cdef const Trial* best = best_trial(trials)
        for index in range(self.ways.count):
            way = &self.ways.items[index]
            if way.trial < 0:
                way.score = min(way.first.value + trials.usual_correction, best.way.score - 1e-9)
                way.gap_error = hypot(trials.usual_error, best.error)
                continue
            trial = &trials.items[way.trial]
            way.gap_error = 0 if trial == best else hypot(trial.gap_error, best.gap_error)
            if way == trial.way:
                continue
            # Placing and trading in another order changes nothing.
            if self.root.turn.phase == PLACING and way.ending == trial.way.ending:
                way.score = trial.way.score
            else:
                way.score = corrected(trial, way.first.value)
                way.gap_error = hypot(way.gap_error, trials.usual_error / 2)
        rank_ways(&self.ways)

    cdef void score_by_chance(self) noexcept nogil:
        """An impatient search's values are far from chances. Its choice still stays first."""
        cdef Trials* trials = &self.trials
        cdef Way* best = self.ways.ranked[0]
        cdef Way* way
        for way in self.ways.ranked[:self.ways.count]:
            weigh_leaves(self.team.leader, way)
            way.score = way.expected + (
                trials.usual_correction if way.trial < 0 else trials.items[way.trial].correction
            )
            if way != best:
                way.score = min(way.score, best.score)
        self.team.leader.candidates.count = 0  # the moves that began no way have no other value
        rank_ways(&self.ways)
