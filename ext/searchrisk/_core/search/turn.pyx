"""The search of one player's turn: an expectiminimax whose depth is measured in effort.

The root is given some effort, which shrinks on the way down: little for the best move and the
likeliest dice, and much for a move that looks worse or an ending that is rare. Where less than 1 is
left, the turn is taken to end, and the evaluator judges it. Each pass gives the root more effort.

Every position is kept in a graph, filed under its Zobrist key. So a later pass, or another order of
the same moves, evaluates nothing twice, and the best moves in the graph are a policy for the turn.
"""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from searchrisk._core.base.elementary cimport expf, pow
from searchrisk._core.base.logarithm cimport log_odds, quick_log
from searchrisk._core.base.rng cimport scramble
from searchrisk._core.battle.dice cimport MODEL_DICE
from searchrisk._core.eval.features.observer cimport start_observer
from searchrisk._core.eval.opening cimport settled_chances
from searchrisk._core.game.board cimport MAX_PLAYERS, MAX_WORDS, MISSIONS, NOBODY, Board, Rules
from searchrisk._core.game.goals cimport rival_armies
from searchrisk._core.game.rules cimport (
    ATTACK,
    END_ATTACK,
    END_TURN,
    PLACE,
    TRADE,
    Luck,
    Undo,
    attack_chance,
    do_move,
    income,
    packed_move,
    same_option,
    undo_move,
)
from searchrisk._core.game.sides cimport are_foes, team_size
from searchrisk._core.game.state cimport (
    ATTACKING,
    FORTIFYING,
    OVER,
    PLACING,
    clone_state,
    copy_state,
    state_key,
)
from searchrisk._core.routes.plans cimport (
    AIMS,
    BREAK_CONTINENT,
    NO_AIM,
    TAKE_CONTINENT,
    fit_step,
    is_decisive,
    make_plan,
)
from searchrisk._core.search.graph cimport (
    NO_MOVE,
    UNTRIED,
    allocate,
    clear_graph,
    file_node,
    find_node,
    first_move,
    free_graph,
    merit_of,
)
from searchrisk._core.search.options cimport (
    BROAD,
    LIKELY,
    MOST_VARIANTS,
    WIDE,
    Option,
    list_options,
    list_variants,
)
from searchrisk._core.search.outcomes cimport (
    MOST_BUCKETS,
    Outcome,
    luck_of,
    merge_endings,
    note_outcome,
)
from searchrisk._core.search.team cimport count_node, out_of_memory

cdef enum:
    LONGEST_LINE = 400  # moves; it bounds the recursion
    NODES_BETWEEN_CHECKS = 8
    OTHER_ROUTES = 3  # to a kill or the goal
    IDLE_PASSES = 3  # that meet no new position, before the graph is taken to be complete
    ALL_DETAIL = 1000  # until this effort, a pass may be idle for want of buckets or variants

cdef float LEAF = 0.999  # the effort that the evaluator's word stands for
cdef float LAST_LOOK = 10  # times the effort, for the moves to try before the attacks really end
cdef float GROWTH = 2  # of the effort, from one pass to the next
cdef float LEAST_WIDE_PRIOR = 0.05  # so that advice soon has a value for every first move
cdef float STOP_CAUTION = 0.01  # so that a stop which changes nothing is left out
cdef double DESPERATE = 0.05  # with less to lose than this, any attack may be worth a look
cdef float HOPELESS = 0.15  # a plan is given up at an attack with a lower chance
cdef double NO_ALPHA = -1


cdef class TurnSearch(Worker):
    """One thread's search. The owner sets `evaluator` and `params`, and calls `begin`."""

    def __dealloc__(self):
        free(self.state)
        free(self.endings.items)
        free_graph(&self.graph)

    cdef int begin(self, const State* state) except -1 nogil:
        """Takes up a game."""
        free(self.state)
        self.state = clone_state(state)
        if self.state == NULL:
            out_of_memory()
        start_observer(&self.observer, self.state)
        self.favoured, self.impatience = NOBODY, 0
        return 0

    cdef void take_position(self, const State* state) noexcept nogil:
        """Jumps to another position of that game. The features catch up only where it differs."""
        cdef uint64_t[<int>MAX_WORDS] touched = self.state.touched
        cdef int index
        for index in range(state.board.territories):
            touched[index >> 6] |= <uint64_t>(
                (state.territories[index].armies != self.state.territories[index].armies)
                | (state.territories[index].owner != self.state.territories[index].owner)
                | (state.territories[index].battle != self.state.territories[index].battle)
            ) << (index & 63)
        copy_state(self.state, state)
        self.state.touched = touched

    cdef void judge(self, int favoured, double* chances) noexcept nogil:
        """Each seat's chance in the present position, by the evaluator."""
        self.evaluations += 1
        settled_chances(self.evaluator, &self.observer, self.state, favoured, chances)

    cdef int start(self, int breadth, const Plan* hint, double expected_nodes) except -1 nogil:
        """Makes the present position the root. A `hint` is a plan that is tried among the first."""
        cdef Move move
        cdef Edge* edge
        clear_graph(&self.graph, expected_nodes)
        self.hero, self.turn_serial = self.state.turn.mover, self.state.turn.serial
        self.army_worth = <float>2 / (
            self.state.army_count[self.hero] + 3 * income(self.state, self.hero)
        )
        self.rivals_at_root = rival_armies(self.state, self.hero)
        self.breadth, self.ply, self.doubt.variance, self.route.state = breadth, 0, 0, NULL
        self.root, self.last_node = find_or_add(self, NULL, 0), INT64_MAX
        widen(self, self.root, breadth)
        if hint != NULL and next_planned(self, hint, 0, &move):
            edge = add_edge(self, self.root, Move(NO_MOVE, 0, 0, 0), 1)
            edge.plan, edge.has_variants = keep_plan(self, hint), True
        return 0

    cdef Node* add_opening(self, const Plan* opening) except NULL nogil:
        """The root again, for a turn that has to begin in this way."""
        return find_or_add(self, keep_plan(self, opening), 0)

    cdef float deepen(
        self, Node** roots, int count, float effort, float most_effort
    ) except -1 nogil:
        """Pass after pass, until the budget is spent. Returns the effort of the last whole one.

        However soon that is, each of the roots has a best move.
        """
        cdef float reached = 0
        cdef long long evaluations
        cdef int index, idle = 0
        while reached < most_effort and idle < IDLE_PASSES:
            effort, evaluations = min(effort, most_effort), self.evaluations
            for index in range(count):
                self.search(roots[index], effort)
            if self.must_stop():
                break
            reached = effort
            idle = idle + 1 if self.evaluations == evaluations and effort > ALL_DETAIL else 0
            effort *= GROWTH
        return reached

    cdef int search(self, Node* node, float effort) except -1 nogil:
        """A decision node: gives it the best value that this much effort finds."""
        cdef Edge* edge
        if node.effort >= effort and not (self.ply == 0 and node.best == NULL):
            return 0
        # 1. List the moves. More effort brings in less likely ones.
        cdef bint is_broad = effort >= self.params.broad_effort or is_desperate(node)
        widen(self, node, BROAD if is_broad else LIKELY)
        # 2. Take a first look at each move that the filter finds likely enough.
        take_first_looks(self, node, effort)
        # 3. Search the best one in full, and the others as far as their gap to it warrants.
        settle(self, node, effort)
        if self.ply == 0 and effort >= self.params.stopping_effort and (
            node.best.move.kind == END_ATTACK  # there is no way back from that, so look again
        ):
            widen(self, node, BROAD)
            take_first_looks(self, node, LAST_LOOK * effort)
            settle(self, node, effort)
        search_rivals(self, node, effort)
        # 4. Try the moves that have come far enough with a stop, or with other armies.
        edge = node.edges if effort >= self.params.variant_effort else NULL
        while edge != NULL and not is_spent(self):
            if edge.effort >= self.params.variant_effort and not edge.has_variants:
                search_variants(self, node, edge)
            edge = edge.next
        settle(self, node, effort)
        back_up(self, node)
        node.effort = max(node.effort, 0 if is_spent(self) else effort)
        return 0


cdef inline float power(float base, float exponent) noexcept nogil:
    return expf(exponent * quick_log(base + <float>1e-12))


cdef inline bint is_spent(TurnSearch self) noexcept nogil:
    return self.budget.spent or self.nodes >= self.last_node


cdef inline bint is_desperate(const Node* node) noexcept nogil:
    return node.may_stop and node.best == NULL and node.value < DESPERATE


cdef inline bint is_over(TurnSearch self) noexcept nogil:
    return (
        self.state.turn.phase == OVER
        or self.state.turn.mover != self.hero
        or self.state.turn.serial != self.turn_serial
        or self.ply >= LONGEST_LINE
    )


cdef void evaluate(TurnSearch self, Node* node) noexcept nogil:
    cdef double[<int>MAX_PLAYERS] chances
    cdef double gain
    cdef int seat
    self.judge(self.favoured, chances)
    for seat in range(<int>MAX_PLAYERS):
        node.chances[seat] = chances[seat]
    node.value = min(chances[self.hero] * team_size(self.state.board, self.hero), 1)
    if self.impatience > 0 and self.state.turn.phase != OVER:
        gain = pow(self.rivals_at_root / rival_armies(self.state, self.hero), self.impatience)
        node.value = node.value * gain / (node.value * gain + 1 - node.value)


cdef void evaluate_stop(TurnSearch self, Node* node) noexcept nogil:
    """The evaluator sees a turn as if it ended here, but not that this may end the game."""
    cdef const Rules* rules = &self.state.board.rules
    cdef bint may_end_game = rules.goal == MISSIONS or self.state.turn.round >= rules.round_limit
    cdef Luck luck = luck_of(0, 0)
    cdef Undo undo
    if may_end_game:
        do_move(self.state, Move(END_TURN, 0, 0, 0), &luck, &undo)
    evaluate(self, node)
    if may_end_game:
        undo_move(self.state, &undo)


cdef bint next_planned(TurnSearch self, const Plan* plan, int step, Move* move) noexcept nogil:
    """False once the plan is complete, or the dice have spoilt it."""
    if plan == NULL or step >= plan.length or is_over(self):
        return False
    if step == 0 and plan.binding:
        move[0] = plan.steps[0].move
        return True
    return fit_step(&plan.steps[step], self.state, move) and (
        move.kind != ATTACK or step == 0 or attack_chance(self.state, move[0]) >= HOPELESS
    )


cdef const Plan* keep_plan(TurnSearch self, const Plan* plan) except NULL nogil:
    cdef size_t size = <const char*>&plan.steps[plan.length] - <const char*>plan
    cdef Plan* kept = <Plan*>memcpy(allocate(&self.graph, size), plan, size)
    cdef const Move* move
    cdef int step
    kept.key = 2 * plan.binding + plan.is_asked  # the same moves get one key, whatever their aim
    for step in range(plan.length):
        move = &plan.steps[step].move
        kept.key = scramble(kept.key + packed_move(move[0]))
    return kept


cdef Node* new_node(TurnSearch self) except NULL nogil:
    cdef Node* node = <Node*>memset(allocate(&self.graph, sizeof(Node)), 0, sizeof(Node))
    node.effort = UNTRIED
    return node


cdef Edge* add_edge(TurnSearch self, Node* node, Move move, float prior) except NULL nogil:
    cdef Edge* edge = <Edge*>memset(allocate(&self.graph, sizeof(Edge)), 0, sizeof(Edge))
    cdef Edge** link = &node.edges
    edge.move, edge.prior, edge.effort = move, prior, UNTRIED
    while link[0] != NULL:
        link = &link[0].next
    link[0] = edge
    return edge


cdef Node* find_or_add(TurnSearch self, const Plan* plan, int step) except NULL nogil:
    """The node of the present position, for a mover who is at that step of that plan."""
    cdef uint64_t key = state_key(self.state)
    cdef Move move
    cdef bint is_planned = next_planned(self, plan, step, &move)
    if is_planned:
        key += scramble(plan.key + step)
    cdef Node* node = find_node(&self.graph, key)
    if node != NULL:
        return node
    node = new_node(self)
    file_node(&self.graph, node, key)
    if is_planned:
        node.plan, node.plan_step, node.breadth = plan, step, WIDE
        add_edge(self, node, move, 1).plan = plan
        if step >= max(plan.binding, 1):
            add_edge(self, node, Move(NO_MOVE, 0, 0, 0), self.params.exit_prior)
    elif is_over(self):
        evaluate(self, node)
        node.effort = INFINITY
    elif self.state.turn.phase == ATTACKING or self.state.turn.phase == FORTIFYING:
        evaluate_stop(self, node)
        node.effort = LEAF if node.value > 0 else UNTRIED  # a sure loss is no place to stop
        node.may_stop = True
    return node


cdef int add_stop(TurnSearch self, const Node* node, Edge* edge) except -1 nogil:
    """The evaluator has judged the node as if the turn ended there, so ending it needs no look."""
    cdef Node* after = new_node(self)
    after.value, after.chances = node.value, node.chances
    after.effort, after.may_stop = LEAF if edge.move.kind == END_ATTACK else INFINITY, True
    edge.children = <Child*>allocate(&self.graph, sizeof(Child))
    edge.children[0] = Child(Outcome(1, 0, 0, 0, 0), after, 1)
    edge.child_count, edge.effort = 1, after.effort
    edge.value, edge.first_value = node.value, log_odds(node.value)
    return 0


cdef int widen(TurnSearch self, Node* node, int breadth) except -1 nogil:
    """Lists more of the node's moves, each with its prior."""
    cdef const SearchParams* params = &self.params
    cdef const Option* option
    cdef Edge* edge
    cdef float odds, hope = 0
    cdef int index
    if node.breadth >= breadth:
        return 0
    list_options(&self.options, self.state, node.breadth, breadth, self.ply == 0)
    if node.edges == NULL:
        node.top_logit = self.options.items[0].logit
    if is_desperate(node):  # the filter does not know how little there is to lose
        hope = <float>(0.3 * (1 - node.value / DESPERATE))
    node.breadth = breadth
    for index in range(self.options.count):
        option = &self.options.items[index]
        odds = min(expf(params.filter_trust * (option.logit - node.top_logit)), <float>1)
        edge = add_edge(self, node, option.move, odds / (1 + node.crowd))
        node.crowd += odds * params.crowding * (option.move.kind != END_ATTACK)
        if breadth == WIDE:
            edge.prior = max(edge.prior, LEAST_WIDE_PRIOR)
        if option.aim != NO_AIM:
            edge.move.kind, edge.aim = NO_MOVE, option.aim
            if option.aim < TAKE_CONTINENT:  # only its route tells whether it is any good
                edge.prior = max(edge.prior, params.kill_prior)
        elif edge.move.kind == ATTACK:
            edge.prior, hope = max(edge.prior, hope), hope / 2
        elif node.may_stop and edge.move.kind in (END_ATTACK, END_TURN):
            add_stop(self, node, edge)
    return 0


cdef inline Edge* leader_of(const Node* node, bint with_bounds) noexcept nogil:
    """Ending the turn loses a tie, as a march from far inland gains nothing yet."""
    cdef Edge* edge = node.edges
    cdef Edge* best = NULL
    while edge != NULL:
        if edge.effort != UNTRIED and (with_bounds or not edge.is_bound) and (
            best == NULL or merit_of(edge) > merit_of(best)
            or edge.value == best.value and best.move.kind == END_TURN
        ):
            best = edge
        edge = edge.next
    return best


cdef inline double alpha_for(TurnSearch self, const Edge* best) noexcept nogil:
    """Advice reports the value of each first move, so there none may be left as a bound."""
    return NO_ALPHA if best == NULL or (self.ply == 0 and self.breadth == WIDE) else merit_of(best)


cdef int take_first_looks(TurnSearch self, Node* node, float effort) except -1 nogil:
    """A plan may be ruinous, so however little effort there is, a plain move is tried too."""
    cdef Edge* best = leader_of(node, False)
    cdef Edge* edge = node.edges
    cdef bint has_plain_move = best != NULL, leads_on
    cdef bint goes_on = self.state.turn.phase == PLACING or (node.may_stop and node.value == 0)
    cdef float least = self.params.placing_effort if goes_on else 1, share
    while edge != NULL:
        if edge.effort == UNTRIED and edge.prior > 0:
            share = edge.prior * max(effort, least)
            if (share >= 1 and not is_spent(self)) or not (has_plain_move or edge.aim):
                leads_on = edge.aim or edge.move.kind == TRADE
                share = min(effort, self.params.plan_look if leads_on else LEAF)
                if search_edge(self, node, edge, share, alpha_for(self, best)):
                    edge.first_value = log_odds(edge.value)
                    has_plain_move |= not edge.aim
                    if not edge.is_bound and (best == NULL or merit_of(edge) > merit_of(best)):
                        best = edge
        edge = edge.next
    return 0


cdef int settle(TurnSearch self, Node* node, float effort) except -1 nogil:
    """Searches whichever move leads, until one that has had the node's whole effort does."""
    cdef Edge* best = leader_of(node, True)
    while (best.effort < effort or best.is_bound) and not is_spent(self):
        search_edge(self, node, best, max(effort, best.effort), NO_ALPHA)
        best = leader_of(node, True)
    node.best = leader_of(node, False) if best.is_bound else best
    if node.best == NULL:
        node.best = best
    return 0


cdef int search_rivals(TurnSearch self, Node* node, float effort) except -1 nogil:
    """The best move has been searched furthest, so the gap at the first look counts if smaller."""
    cdef const SearchParams* params = &self.params
    cdef Edge* best = node.best
    cdef Edge* edge = node.edges if effort * params.rival_share >= 1 else NULL
    cdef float top = log_odds(best.value), first_top = best.first_value, gap, share
    while edge != NULL and not is_spent(self):
        if UNTRIED < edge.effort < effort:
            gap = min(top - log_odds(edge.value), first_top - edge.first_value)
            gap = 1 + params.gap_scale * min(max(gap, <float>0), <float>4)
            share = effort * params.rival_share / (gap * gap)
            share *= power(edge.prior, params.prior_power)
            if share > max(edge.effort, <float>1):
                search_edge(self, node, edge, share, alpha_for(self, best))
                if not edge.is_bound and merit_of(edge) > merit_of(best):
                    best = edge
        edge = edge.next
    return 0


cdef int search_variants(TurnSearch self, Node* node, Edge* edge) except -1 nogil:
    """A stop gets the attack's own effort, since its conquests lead to the same positions."""
    cdef Move[<int>MOST_VARIANTS] moves
    cdef int count = 0, index
    cdef Edge* variant
    edge.has_variants = True
    if is_decisive(edge.aim):
        for index in range(<int>OTHER_ROUTES):
            variant = add_edge(self, node, edge.move, edge.prior * power(0.2, index + 1))
            variant.aim, variant.has_variants = edge.aim + AIMS * (index + 1), True
    if edge.plan == NULL or (edge.move.kind == ATTACK and node.plan_step >= node.plan.binding):
        count = list_variants(self.state, edge.move, moves)
    for index in range(count):
        variant = add_edge(self, node, moves[index], edge.prior * <float>0.3)
        variant.plan, variant.has_variants = edge.plan, True
        if edge.move.kind == ATTACK and search_edge(self, node, variant, edge.effort, NO_ALPHA):
            variant.first_value = edge.first_value + log_odds(variant.value) - log_odds(edge.value)
    return 0


cdef bint plan_edge(TurnSearch self, Edge* edge) except -1 nogil:
    """Asks the route planner, and returns whether it found a way."""
    cdef int aim = edge.aim % AIMS, attempts = 1
    cdef Move move
    if is_decisive(aim):
        attempts = <int>self.params.route_attempts
    elif TAKE_CONTINENT <= aim < BREAK_CONTINENT:
        attempts = 2
    cdef int first = attempts * (edge.aim // AIMS), end = first + attempts
    if self.route_key != state_key(self.state):
        self.route.state, self.route_key = NULL, state_key(self.state)
    if make_plan(&self.draft, &self.route, self.state, aim, first, end) and (
        next_planned(self, &self.draft, 0, &move)
    ):
        edge.plan = keep_plan(self, &self.draft)
    else:
        edge.prior = 0
    return edge.plan != NULL


cdef int list_children(TurnSearch self, Edge* edge, int buckets) except -1 nogil:
    """Both sides of a battle need thought, but the buckets of one side lead to much the same."""
    cdef Outcome[<int>MOST_BUCKETS] outcomes
    cdef float[2] sides = [0, 0]
    cdef int count = 1, index
    cdef float side, toll = 0
    outcomes[0] = Outcome(1, 0, 0, 0, 0)
    if edge.move.kind == ATTACK:
        count = merge_endings(&self.endings, self.state, edge.move, buckets, &self.doubt, outcomes)
    if edge.move.kind == ATTACK and edge.plan == NULL:  # a great stack may go far for little
        edge.caution = self.params.caution * self.army_worth * max(
            1 - <float>1.5 * attack_chance(self.state, edge.move), <float>0
        ) + STOP_CAUTION * (edge.move.armies > 1)
        toll = self.params.attack_toll * min(
            self.params.toll_armies / self.state.territories[edge.move.source].armies, <float>1
        )
    edge.children = <Child*>allocate(&self.graph, count * sizeof(Child))
    edge.child_count, edge.buckets = count, buckets
    for index in range(count):
        sides[outcomes[index].defenders > 0] += outcomes[index].chance
        edge.children[index] = Child(outcomes[index], NULL, 1)
    for index in range(count if edge.move.kind == ATTACK else 0):
        side = sides[outcomes[index].defenders > 0]
        edge.children[index].share = expf(
            (self.params.side_power if buckets == 1 else 1) * quick_log(side)
            + self.params.bucket_power * quick_log(outcomes[index].chance / side)
        ) * (1 - toll)
    return 0


cdef inline int buckets_for(TurnSearch self, const Edge* edge, float effort) noexcept nogil:
    """Twice as many for each fourfold effort."""
    cdef int buckets = 1
    while edge.move.kind == ATTACK and buckets < 8 and effort >= self.params.bucket_effort:
        buckets, effort = 2 * buckets, effort / 4
    return buckets


cdef inline double surplus_gain(TurnSearch self, const Child* child) noexcept nogil:
    """In log odds: what the fraction of an army is worth that the bucket rounded away."""
    return max(min(child.outcome.surplus * self.army_worth, <float>0.25), <float>-0.25)


cdef int search_child(
    TurnSearch self, const Node* node, const Edge* edge, Child* child, float effort
) except -1 nogil:
    cdef Luck luck = luck_of(child.outcome.stack, child.outcome.defenders)
    cdef Doubt doubt = self.doubt
    cdef bint moves = edge.move.kind != NO_MOVE
    cdef Undo undo
    if moves:
        do_move(self.state, edge.move, &luck, &undo)
        if edge.move.kind == PLACE and self.state.turn.phase == PLACING and not (
            edge.plan and edge.plan.is_asked
        ):
            self.state.turn.keeps_cards = True
        note_outcome(&self.doubt, edge.move, &child.outcome)
        count_node(self, NODES_BETWEEN_CHECKS)
    self.ply += 1
    if child.node == NULL:
        child.node = find_or_add(self, edge.plan, node.plan_step + 1 if moves else 0)
    self.search(child.node, 0 if is_spent(self) else effort)
    self.ply -= 1
    if moves:
        undo_move(self.state, &undo)
        self.doubt = doubt
    return 0


cdef bint is_mere_pause(TurnSearch self, const Edge* attack) noexcept nogil:
    """Whether the same attack goes on, with the same dice, after its likeliest retreat."""
    cdef const Child* retreat = NULL
    cdef const Child* child
    cdef int index
    for index in range(attack.child_count):
        child = &attack.children[index]
        if child.outcome.defenders and (
            retreat == NULL or child.outcome.chance > retreat.outcome.chance
        ):
            retreat = child
    return (
        retreat != NULL and retreat.node != NULL and retreat.node.best != NULL
        and same_option(first_move(retreat.node.best), attack.move)
        and not MODEL_DICE[self.state.territories[attack.move.target].battle].balanced
    )


cdef bint search_edge(
    TurnSearch self, const Node* node, Edge* edge, float effort, double alpha
) except -1 nogil:
    """A chance node: the mean over the move's outcomes. False if it is a plan with no route.

    This is Star1. The outcomes come best first, so none of the rest is worth more than the last one
    searched. Once even that would leave the move at or below `alpha`, they need no search.
    """
    cdef Edge before = edge[0]
    cdef double known = 0, unknown = 1, value = 1
    cdef Child* child
    cdef bint is_cut = False
    cdef int index
    if edge.aim and edge.plan == NULL and not plan_edge(self, edge):
        return False
    if edge.children == NULL or buckets_for(self, edge, effort) > max(edge.buckets, 1):
        list_children(self, edge, buckets_for(self, edge, effort))
    edge.effort, edge.is_bound = max(effort, edge.effort, <float>0), False
    for index in range(edge.child_count):
        child = &edge.children[index]
        if not is_cut and (child.node == NULL or child.node.effort < effort * child.share):
            search_child(self, node, edge, child, effort * child.share)
        if child.node == NULL:
            edge.is_bound = True
        else:
            value = child.node.value
            value += value * (1 - value) * surplus_gain(self, child)
        known += child.outcome.chance * value
        unknown -= child.outcome.chance
        is_cut |= known + unknown * value <= alpha
    edge.value = min(known, 1)
    if edge.move.kind == ATTACK and edge.move.armies > 1 and is_mere_pause(self, edge):
        edge.caution = 1
    if is_spent(self) and before.children != NULL and before.children != edge.children:
        before.next = edge.next
        edge[0] = before  # the finer buckets were not searched as far as the old ones
    return True


cdef void back_up(TurnSearch self, Node* node) noexcept nogil:
    """Gives the node its best move's value, and each seat's chance after it."""
    cdef const Board* board = self.state.board
    cdef const Edge* best = node.best
    cdef const Child* child
    cdef const Node* after = node
    cdef float[<int>MAX_PLAYERS] chances
    cdef float gain, side
    cdef int index, seat
    memset(chances, 0, sizeof(chances))
    for index in range(best.child_count):
        child = &best.children[index]
        after = after if child.node == NULL else child.node
        gain, side = surplus_gain(self, child), after.value
        for seat in range(board.players):
            chances[seat] += <float>child.outcome.chance * after.chances[seat] * (
                1 + gain * ((not are_foes(board, self.hero, seat)) - side)
            )
    node.value, node.chances = best.value, chances
