"""The move filter of the default search: what is worth trying in each phase.

It keeps the moves that are new to this search, and the few that did best when they were tried
elsewhere in the tree. More pass as the depth grows, and nearly all at the root (`wide`).
"""

from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memset

from searchrisk._core.game.board cimport (
    CAPITALS,
    MAX_TERRITORIES,
    MAX_WORDS,
    MISSIONS,
    NO_FORTIFY,
    TERRITORY_COUNT,
    Board,
    continent_size,
    has_bit,
    lowest_bit,
    next_bit,
    set_bit,
)
from searchrisk._core.game.cards cimport FULL_HAND, hand_size, set_chance
from searchrisk._core.game.goals cimport prey_of
from searchrisk._core.game.legal cimport (
    best_neutral_placement,
    best_trade,
    fortify_targets,
    land_to_pick,
    may_attack,
    movable_armies,
    trade_is_allowed,
    trade_is_forced,
)
from searchrisk._core.game.rules cimport (
    ATTACK,
    END_ATTACK,
    END_TURN,
    FORTIFY,
    OCCUPY,
    PLACE,
    TRADE,
    Move,
    attack_chance,
)
from searchrisk._core.game.sides cimport can_attack, is_hostile, may_attack_from, on_front
from searchrisk._core.game.state cimport (
    ATTACKING,
    FORTIFYING,
    HOLD_TERRITORIES,
    OCCUPYING,
    PLACING,
    SETTING_UP,
    UNKNOWN,
    Mission,
    State,
    already_moved,
    held_in,
    holds,
    holds_continent,
    next_held,
)
from searchrisk._core.routes.plans cimport FEWEST_ATTEMPTS, add_best_kill, add_plans, planned_move
from searchrisk._core.search.candidates cimport (
    KEEPS_CARDS,
    NO_ATTACK,
    ONE_CONQUEST,
    UNIT,
    UNSEEN,
    Candidate,
    bring_forward,
    keep_promising,
    list_every_move,
    owes_conquest,
    push,
    push_recalled,
)

cdef enum:
    MOST_SOURCES = 12  # of a fortify move
    BRIEF_SOURCES = 4
    MOST_ATTEMPTS = 16  # of the route planner
    ROOT_ATTEMPTS = 12  # the same in each iteration, as the last one's moves point to its plans

cdef float EVEN = 0.55


cdef bint propose_trade(Candidates* candidates, const State* state, bint wide) noexcept nogil:
    """Returns whether the trade leaves no other choice."""
    cdef int mover = state.turn.mover
    cdef uint64_t hand = state.turn.hands[mover]
    cdef int[3] slots
    cdef int found = 0, wanted_unknown, slot
    cdef Move trade
    if candidates.restraint & KEEPS_CARDS and not state.turn.conquered:
        return False
    if best_trade(state, &trade):
        push(candidates, trade).purposeful = True
        return trade_is_forced(state)
    if (wide and not candidates.is_imagined) or state.turn.no_set:
        return False
    if not trade_is_allowed(state) or set_chance(state, mover, 0) == 0:
        return False
    for wanted_unknown in range(1, -1, -1):
        hand = state.turn.hands[mover]
        while hand and found < 3:
            slot = lowest_bit(hand)
            hand &= hand - 1
            if (state.cards[slot].kind == UNKNOWN) == wanted_unknown:
                slots[found] = slot
                found += 1
    push(candidates, Move(TRADE, slots[0], slots[1], slots[2])).purposeful = True
    return state.board.rules.forced_trades and hand_size(state, mover) >= FULL_HAND


cdef inline int mission_garrison(const State* state) noexcept nogil:
    """The armies that make a territory count towards the mover's goal."""
    cdef Mission mission = state.missions[state.turn.mover]
    return mission.second if mission.kind == HOLD_TERRITORIES else 1


cdef void propose_garrison(Candidates* candidates, const State* state) noexcept nogil:
    """Tops up one territory for a mission that counts armies, inland if there is one."""
    cdef int wanted = mission_garrison(state), best = -1, lacking
    cdef int index = next_held(state, state.turn.mover, -1) if wanted > 1 else -1
    while index >= 0:
        if state.territories[index].armies < wanted and (best < 0 or not on_front(state, index)):
            best = index
        index = next_held(state, state.turn.mover, index)
    if best >= 0:
        lacking = min(wanted - state.territories[best].armies, state.turn.to_place)
        push(candidates, Move(PLACE, 0, best, lacking)).purposeful = True


cdef void propose_placements(
    Candidates* candidates, const State* state, int depth, bint wide
) noexcept nogil:
    cdef int mover = state.turn.mover
    cdef int armies = state.turn.to_place
    cdef int first = candidates.count
    cdef const uint64_t* land = land_to_pick(state)
    cdef int index = next_bit(land, state.board.words, -1)
    cdef int stack
    cdef Candidate* candidate
    while index >= 0:
        if on_front(state, index) or index == state.turn.capitals[mover]:
            stack = state.territories[index].armies
            candidate = push_recalled(
                candidates, Move(PLACE, 0, index, armies), stack << 1 | state.turn.conquered
            )
            candidate.cost = candidates.params.place_cost
            if candidate.promise >= UNSEEN:
                candidate.promise += stack * (holds(state, mover, index) & can_attack(state, index))
        index = next_bit(land, state.board.words, index)
    if candidates.count == first:
        push(candidates, Move(PLACE, 0, next_held(state, mover, -1), armies))
        return
    if depth == 0:
        # Just one: after a kill the largest new stack, else the one that did best elsewhere.
        keep_promising(candidates, first, 1, state.turn.conquered)
        candidates.count = first + 1
        return
    if wide:
        keep_promising(candidates, first, MAX_TERRITORIES, MAX_TERRITORIES)
    else:
        keep_promising(candidates, first, 2 + depth // UNIT, 3 + 2 * depth // UNIT)
    propose_splits(candidates, first, depth, wide)
    propose_garrison(candidates, state)


cdef void propose_splits(Candidates* candidates, int first, int depth, bint wide) noexcept nogil:
    """A part of the armies on one of the best territories, then the same choice for the rest."""
    cdef int count = min(
        candidates.count - first, (depth - candidates.params.split_depth) * (1 + wide) // UNIT
    )
    cdef int rank, quarters, part, previous
    cdef Move whole
    cdef Candidate* candidate
    for rank in range(count):
        whole, previous = candidates.items[first + rank].move, 0
        for quarters in range(1, 4):
            part = (whole.armies * quarters + 2) // 4
            if previous < part < whole.armies and (quarters == 2 or depth >= (4 + rank) * UNIT):
                candidate = push(candidates, Move(PLACE, 0, whole.target, part))
                candidate.cost, candidate.purposeful = candidates.params.split_cost, True
                previous = part


cdef inline bint serves_goal(const State* state, int target, int force) noexcept nogil:
    cdef const Board* board = state.board
    cdef int mover = state.turn.mover
    cdef int player
    if board.rules.goal == CAPITALS:
        for player in range(board.players):
            if state.turn.capitals[player] == target:
                return True
    return (
        board.rules.goal in (TERRITORY_COUNT, MISSIONS)
        and 3 * (board.rules.goal_territories - state.territory_count[mover]) <= 2 * force
    )


cdef inline bint nears_continent(const State* state, int target, int stack) noexcept nogil:
    cdef int continent = state.board.continent_of[target]
    cdef int missing = continent_size(state.board, continent)
    missing -= held_in(state, continent, state.turn.mover)
    return (missing <= 1 or 3 * missing <= stack) and state.board.bonus[continent] > 0


cdef inline void push_attack(
    Candidates* candidates, const State* state, Move attack, float least_chance, bint wide
) noexcept nogil:
    cdef int mover = state.turn.mover, victim = state.territories[attack.target].owner
    cdef int stack = state.territories[attack.source].armies
    cdef int spare = <int>(state.army_count[mover] - state.territory_count[mover])
    cdef float chance = attack_chance(state, attack)
    cdef bint purposeful = chance > candidates.params.futile and (
        nears_continent(state, attack.target, stack)
        or serves_goal(state, attack.target, (stack + spare) // 2)
    )
    if chance * (3 if purposeful else 1) < least_chance:
        return
    cdef Candidate* candidate = push_recalled(
        candidates,
        attack,
        (<uint64_t>stack * 1009 + state.territories[attack.target].armies) << 4
        | state.turn.conquered << 3
        | holds_continent(state, state.board.continent_of[attack.target], victim) << 2
        | (state.territory_count[victim] == 1) << 1
        | purposeful,
    )
    candidate.cost, candidate.purposeful = candidates.params.attack_cost, purposeful
    if candidate.promise >= UNSEEN:
        candidate.promise += chance
    # What a small stack stands to gain or lose is within the evaluator's error.
    if stack <= 4 and chance < candidates.params.futile:
        candidate.bonus = -stack
    elif stack <= 4 and chance < EVEN and (wide or not purposeful):
        candidate.bonus = candidates.params.long_shot_cost * (chance - EVEN)


cdef void propose_attacks(
    Candidates* candidates, const State* state, int depth, bint wide
) noexcept nogil:
    cdef const Board* board = state.board
    cdef int mover = state.turn.mover
    cdef float least_chance = (
        candidates.is_brief * candidates.params.brief_futile if wide
        else max(candidates.params.futile, 0.5 - 0.05 * depth / UNIT)
    )
    if owes_conquest(candidates, state):
        least_chance = EVEN
    cdef int source = next_held(state, mover, -1)
    cdef unsigned prey = prey_of(state, mover)
    cdef int first = candidates.count, edge, target
    while source >= 0:
        if state.territories[source].armies > 1 and may_attack_from(state, source):
            for edge in range(board.exits.start[source], board.exits.start[source + 1]):
                target = board.exits.items[edge]
                if (prey >> state.territories[target].owner) & 1:
                    push_attack(
                        candidates, state, Move(ATTACK, source, target, 1), least_chance, wide
                    )
        source = next_held(state, mover, source)
    if not wide:
        keep_promising(candidates, first, 1 + 9 * depth // (8 * UNIT), 8 + depth // 4)


cdef void propose_occupations(
    Candidates* candidates, const State* state, int depth, bint wide
) noexcept nogil:
    cdef int source = state.turn.occupy_from, target = state.turn.occupy_to
    cdef int least = state.turn.occupy_min, most = state.territories[source].armies - 1
    cdef bint leads_on = can_attack(state, target)
    cdef bint leaves_front = on_front(state, source)
    cdef int parts = 1, part, armies, previous = most
    cdef Candidate* candidate
    if wide:
        parts = 2 if candidates.is_brief else 4 + 2 * (depth // UNIT)
    elif leads_on and leaves_front:
        parts += (depth >= 2 * UNIT) + 2 * (depth >= 5 * UNIT)
    armies = most + 1 - mission_garrison(state)
    if least <= armies < most:
        push(candidates, Move(OCCUPY, 0, 0, armies)).purposeful = True
    if wide or least == most or on_front(state, target) or not leaves_front:
        push(candidates, Move(OCCUPY, 0, 0, most)).purposeful = leads_on
        if not (wide or leaves_front or (depth > 0 and not leads_on)):
            return
    for part in range(parts - 1, -1, -1):
        armies = least + (most - least) * part // parts
        if armies < previous:
            candidate = push(candidates, Move(OCCUPY, 0, 0, armies))
            candidate.cost = candidates.params.uneven_occupy_cost if part else 0
            candidate.purposeful = part == 0 and can_attack(state, source)
            previous = armies


cdef int step_to_front(const State* state, int source) noexcept nogil:
    """The neighbour on a shortest way from `source` to a territory that can attack, or -1."""
    cdef const Board* board = state.board
    cdef int16_t[<int>MAX_TERRITORIES] queue, first_step
    cdef uint64_t[<int>MAX_WORDS] seen
    cdef int head = 0, tail = 1
    cdef int here, edge, there
    memset(seen, 0, sizeof(seen))
    set_bit(seen, source)
    queue[0], first_step[0] = source, -1
    while head < tail:
        here = queue[head]
        for edge in range(board.exits.start[here], board.exits.start[here + 1]):
            there = board.exits.items[edge]
            if is_hostile(state, state.turn.mover, there):
                return first_step[head]
            if not has_bit(seen, there):
                set_bit(seen, there)
                queue[tail], first_step[tail] = there, first_step[head] if head else there
                tail += 1
        head += 1
    return -1


cdef inline int unmoved_armies(const State* state, int source, int target) noexcept nogil:
    """Moving no army twice also makes sure that unlimited fortifying comes to an end."""
    return min(
        movable_armies(state, source, target),
        state.territories[source].armies - already_moved(state, source),
    )


cdef void propose_fortifies_from(
    Candidates* candidates, const State* state, int source, int depth, bint wide
) noexcept nogil:
    cdef uint64_t[<int>MAX_WORDS] targets
    cdef bint exposed = on_front(state, source)
    cdef int parts = 1 + exposed * ((depth >= UNIT) + 2 * (wide and not candidates.is_brief))
    cdef int first = candidates.count
    cdef int target, most, part, armies, previous
    cdef Candidate* candidate
    fortify_targets(state, source, targets)
    target = next_bit(targets, state.board.words, -1)
    while target >= 0:
        most, previous = unmoved_armies(state, source, target), 0
        if on_front(state, target) or target == state.turn.capitals[state.turn.mover]:
            for part in range(1, parts + 1):
                armies = most * part // parts
                if armies > previous:
                    candidate = push_recalled(
                        candidates,
                        Move(FORTIFY, source, target, armies),
                        <uint64_t>armies * 1009 + state.territories[target].armies,
                    )
                    candidate.cost = candidates.params.fortify_cost
                    previous = armies
        target = next_bit(targets, state.board.words, target)
    if candidates.count == first and not can_attack(state, source):
        target = step_to_front(state, source)
        if target >= 0 and unmoved_armies(state, source, target) > 0:
            most = unmoved_armies(state, source, target)
            candidate = push(candidates, Move(FORTIFY, source, target, most))
            candidate.cost, candidate.bonus = (
                candidates.params.fortify_cost, candidates.params.march_worth * most
            )


cdef void propose_fortifies(
    Candidates* candidates, const State* state, int depth, bint wide
) noexcept nogil:
    cdef int[<int>MOST_SOURCES + 1] sources, weights
    cdef int room = min(2 + depth // UNIT, MOST_SOURCES)
    cdef int source = next_held(state, state.turn.mover, -1)
    cdef int count = 0
    cdef int weight, place, first
    if wide:
        room = BRIEF_SOURCES if candidates.is_brief else MOST_SOURCES
    push(candidates, Move(END_TURN, 0, 0, 0))
    first = candidates.count
    while source >= 0 and state.board.rules.fortify != NO_FORTIFY:
        weight = state.territories[source].armies - max(1, already_moved(state, source))
        if weight > 0:
            weight *= 1 if on_front(state, source) else 3
            place = count
            while place > 0 and weights[place - 1] < weight:
                sources[place], weights[place] = sources[place - 1], weights[place - 1]
                place -= 1
            sources[place], weights[place] = source, weight
            count = min(count + 1, room)
        source = next_held(state, state.turn.mover, source)
    for place in range(count):
        propose_fortifies_from(candidates, state, sources[place], depth, wide)
    if not wide:
        keep_promising(candidates, first, 1 + depth // UNIT, 6 + depth // 2)


cdef void propose_plans(
    Candidates* candidates, const State* state, int depth, bint wide
) noexcept nogil:
    cdef int first = candidates.plans.count
    cdef int index
    cdef Candidate* candidate
    cdef Move move
    cdef bint turn_begins = state.turn.phase == PLACING and not state.turn.conquered
    if depth == 0:
        add_best_kill(&candidates.plans, state)  # or a chain of kills would end at the horizon
    elif wide or state.turn.phase == PLACING or depth >= candidates.params.kill_plan_depth:
        add_plans(
            &candidates.plans,
            state,
            not (wide or turn_begins or depth >= candidates.params.any_plan_depth),
            ROOT_ATTEMPTS if wide else min(FEWEST_ATTEMPTS + depth // 4, MOST_ATTEMPTS),
        )
    for index in range(first, candidates.plans.count):
        if planned_move(&candidates.plans.items[index], 0, state, &move):
            candidate = push(candidates, move)
            candidate.plan = &candidates.plans.items[index]
            candidate.cost, candidate.purposeful = candidates.params.plan_cost, True


cdef void propose(Candidates* candidates, const State* state, int depth, bint wide) noexcept nogil:
    """At least one move. In case time runs out, a quiet move comes first, and then the plans.

    A plan may be ruinous, so it must never be the only kind of move that has a value.
    """
    cdef int phase = state.turn.phase
    cdef int first = candidates.count
    if state.turn.for_neutral:
        push(candidates, best_neutral_placement(state))
        return
    if phase == PLACING and propose_trade(candidates, state, wide):
        return
    if depth == 0 and candidates.count > first:
        return
    if phase == ATTACKING and owes_conquest(candidates, state):
        propose_attacks(candidates, state, depth, wide)
        if candidates.count > first:
            return
    if may_attack(state):
        push(candidates, Move(END_ATTACK, 0, 0, 0)).cost = candidates.params.end_attack_cost
    cdef int first_plan = candidates.count
    if not candidates.restraint & (ONE_CONQUEST | NO_ATTACK) and (
        phase == PLACING or phase == ATTACKING or (phase == OCCUPYING and wide)
    ):
        propose_plans(candidates, state, depth, wide)
    cdef int first_plain = candidates.count
    if may_attack(state):
        if not candidates.restraint & (NO_ATTACK | ONE_CONQUEST * state.turn.conquered):
            propose_attacks(candidates, state, depth, wide)
    elif phase == OCCUPYING:
        propose_occupations(candidates, state, depth, wide)
    elif phase == PLACING or phase == SETTING_UP:
        propose_placements(candidates, state, depth, wide)
    elif phase == FORTIFYING:
        propose_fortifies(candidates, state, depth, wide)
    else:
        list_every_move(candidates, state)
    if wide and not may_attack(state) and first_plain < candidates.count:
        bring_forward(candidates, first_plain, first_plan)
