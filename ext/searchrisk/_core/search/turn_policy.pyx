"""Takes the best moves out of a search's graph, and follows them with real dice.

The search merges a battle's endings into buckets, so real dice seldom give a position that it
foresaw. The policy then makes the move of the nearest one, with the armies that are really there,
unless the dice have strayed so far that the turn needs new thought.
"""

from libc.math cimport fabsf, sqrtf
from libc.stdlib cimport free, realloc

from searchrisk._core.base.rng cimport scramble
from searchrisk._core.game.board cimport MAX_WORDS, has_bit
from searchrisk._core.game.cards cimport hand_size
from searchrisk._core.game.fog cimport find_seen
from searchrisk._core.game.goals cimport prey_of
from searchrisk._core.game.rules cimport (
    ATTACK,
    END_ATTACK,
    Luck,
    Undo,
    attack_chance,
    do_move,
    undo_move,
)
from searchrisk._core.game.state cimport holdings_of, next_held
from searchrisk._core.routes.plans cimport LONGEST_PLAN, add_step, fit_step, step_for
from searchrisk._core.search.graph cimport NO_MOVE, Child, likeliest_child
from searchrisk._core.search.outcomes cimport luck_of
from searchrisk._core.search.team cimport out_of_memory

cdef double RARE = 0.002  # a position this unlikely is left out, to be thought about if it comes
cdef float CHANCE_A_DEVIATION = 0.3  # about what one standard deviation does to a close battle


cdef void free_policy(TurnPolicy* policy) noexcept nogil:
    free(policy.steps)
    free(policy.armies)


cdef void clear_policy(TurnPolicy* policy, const State* state) noexcept nogil:
    cdef int slot
    if policy.width != state.board.territories + 1:
        policy.width, policy.capacity = state.board.territories + 1, 0
    policy.count = 0
    for slot in range(<int>POLICY_SLOTS):
        policy.slots[slot] = NO_STEP


cdef int make_room(TurnPolicy* policy) except -1 nogil:
    cdef size_t capacity = 2 * policy.capacity + 32
    cdef void* steps = realloc(policy.steps, capacity * sizeof(Step))
    if steps == NULL:
        out_of_memory()
    policy.steps = <Step*>steps
    cdef void* armies = realloc(policy.armies, capacity * policy.width * sizeof(int))
    if armies == NULL:
        out_of_memory()
    policy.armies, policy.capacity = <int*>armies, capacity
    return 0


cdef uint64_t situation_of(const State* state) noexcept nogil:
    cdef const uint64_t* land = holdings_of(state, state.turn.mover)
    cdef uint64_t key = (
        state.turn.phase
        | hand_size(state, state.turn.mover) << 4
        | state.turn.fortified << 12
        | <uint64_t>(state.turn.occupy_from << 10 | state.turn.occupy_to) << 20
        | <uint64_t>state.turn.for_neutral << 40
    )
    cdef int word
    for word in range(state.board.words):
        key = scramble(key) + land[word]
    return scramble(key)


cdef int add_move(TurnPolicy* policy, const State* state, Move move) except -1 nogil:
    """Returns the new step's number."""
    cdef uint64_t situation = situation_of(state)
    cdef int* slot = &policy.slots[situation % POLICY_SLOTS]
    cdef int step = policy.count, index
    if step == policy.capacity:
        make_room(policy)
    cdef int* armies = policy.armies + step * policy.width
    for index in range(policy.width - 1):
        armies[index] = state.territories[index].armies
    armies[policy.width - 1] = state.turn.to_place
    policy.steps[step] = Step(
        situation, step_for(state, move), attack_chance(state, move) if move.kind == ATTACK else 1,
        slot[0], NO_STEP, False, move.kind == ATTACK,
    )
    slot[0], policy.count = step, step + 1
    return step


cdef int add_subgraph(
    TurnPolicy* policy, TurnSearch search, Node* node, double reach
) except -2 nogil:
    """Returns the node's step, if it has one."""
    while node != NULL and node.best != NULL and node.best.move.kind == NO_MOVE:
        node = node.best.children[0].node
    if node == NULL or node.best == NULL or reach < RARE:
        return NO_STEP
    if node != search.root and node.best.move.kind == END_ATTACK and node.plan == NULL and (
        node.effort < min(search.params.stopping_effort, search.root.effort / 2)
    ):
        return NO_STEP
    if node.visit == search.walks:
        return node.step
    cdef int step = add_move(policy, search.state, node.best.move), index, following
    cdef const Child* likeliest = likeliest_child(node.best)
    node.visit, node.step = search.walks, step
    policy.steps[step].is_binding = node.plan != NULL and node.plan_step < node.plan.binding
    if likeliest != NULL:
        following = add_child(policy, search, node.best.move, likeliest, reach)
        policy.steps[step].next = following
        policy.steps[step].presses_on |= following != NO_STEP and policy.steps[following].presses_on
    for index in range(node.best.child_count):
        if &node.best.children[index] != likeliest:
            add_child(
                policy, search, node.best.move, &node.best.children[index],
                reach * node.best.children[index].outcome.chance,
            )
    return step


cdef int add_child(
    TurnPolicy* policy, TurnSearch search, Move move, const Child* child, double reach
) except -2 nogil:
    cdef Luck luck = luck_of(child.outcome.stack, child.outcome.defenders)
    cdef Undo undo
    if child.node == NULL or child.node.best == NULL:
        return NO_STEP
    do_move(search.state, move, &luck, &undo)
    cdef int step = add_subgraph(policy, search, child.node, reach)
    undo_move(search.state, &undo)
    return step


cdef int add_best_moves(TurnPolicy* policy, TurnSearch search, Node* node) except -1 nogil:
    """From a node of the search's root position on. Returns its step."""
    search.walks += 1
    return add_subgraph(policy, search, node, 1)


cdef inline int next_in(const TurnPolicy* policy, int step, uint64_t situation) noexcept nogil:
    while step != NO_STEP and policy.steps[step].situation != situation:
        step = policy.steps[step].collision
    return step


cdef int nearest_step(const TurnPolicy* policy, const State* state) noexcept nogil:
    """Of those in the same situation, by the armies that the mover sees; or NO_STEP."""
    cdef uint64_t situation = situation_of(state)
    cdef int step = next_in(policy, policy.slots[situation % POLICY_SLOTS], situation)
    if step == NO_STEP or next_in(policy, policy.steps[step].collision, situation) == NO_STEP:
        return step
    cdef int hand = policy.width - 1, best = NO_STEP, index
    cdef uint64_t[<int>MAX_WORDS] seen
    cdef float distance, least = 0
    cdef const int* armies
    if state.board.rules.fog:
        find_seen(state, state.turn.mover, seen)
    while step != NO_STEP:
        armies = policy.armies + step * policy.width
        distance = fabsf(deviation(state.turn.to_place, armies[hand]))
        for index in range(hand):
            if armies[index] != state.territories[index].armies and (
                not state.board.rules.fog or has_bit(seen, index)
            ):
                distance += fabsf(deviation(state.territories[index].armies, armies[index]))
        if best == NO_STEP or distance <= least:
            best, least = step, distance
        step = next_in(policy, policy.steps[step].collision, situation)
    return best


cdef inline float deviation(float real, float foreseen) noexcept nogil:
    """In standard deviations, roughly, of the battles that such a stack fights."""
    return (real - foreseen) / sqrtf(real + foreseen + 1)


cdef bint step_holds(
    const TurnPolicy* policy, int step, const State* state, float surprise, Move* move
) noexcept nogil:
    """Gives the step's move, unless it cannot be made or the dice have strayed by over `surprise`.

    Good dice are no reason to give up an attack.
    """
    if step == NO_STEP or not fit_step(&policy.steps[step].move, state, move):
        return False
    cdef const Step* foreseen = &policy.steps[step]
    cdef const int* armies = policy.armies + step * policy.width
    cdef int mover = state.turn.mover, index = next_held(state, mover, -1)
    cdef float luck = deviation(state.turn.to_place, armies[policy.width - 1])
    if move.kind == ATTACK:
        if not foreseen.is_binding and (
            not (prey_of(state, mover) >> state.territories[move.target].owner) & 1
        ):
            return False
        if attack_chance(state, move[0]) < foreseen.chance - CHANCE_A_DEVIATION * surprise:
            return False
        luck -= deviation(state.territories[move.target].armies, armies[move.target])
    while index >= 0:
        if state.territories[index].armies != armies[index]:
            luck += deviation(state.territories[index].armies, armies[index])
        index = next_held(state, mover, index)
    return foreseen.is_binding or (-surprise <= luck and (foreseen.presses_on or luck <= surprise))


cdef void write_main_line(const TurnPolicy* policy, int step, Plan* plan) noexcept nogil:
    """The likeliest way on from the step, up to its last attack."""
    plan.length = plan.binding = plan.is_asked = 0
    while step != NO_STEP and policy.steps[step].presses_on and plan.length < LONGEST_PLAN:
        add_step(plan, policy.steps[step].move)
        step = policy.steps[step].next
