"""Picks, from a search's graph, a few turns that really differ.

A line is the best turn but for a choice or two, such as another placement or an earlier stop. One
that is picked becomes an opening: its moves up to the last such choice are binding, whichever way
the dice fall, and the search finds the best that can follow.
"""

from libc.string cimport memset

from searchrisk._core.base.rng cimport scramble
from searchrisk._core.game.goals cimport has_won
from searchrisk._core.game.rules cimport (
    ATTACK,
    END_ATTACK,
    END_TURN,
    FORTIFY,
    TRADE,
    Luck,
    Undo,
    attack_chance,
    do_move,
)
from searchrisk._core.game.state cimport ATTACKING, PLACING, State, copy_state, holds, next_held
from searchrisk._core.routes.plans cimport LONGEST_PLAN, PlanStep, add_step, step_for
from searchrisk._core.search.graph cimport (
    NO_MOVE,
    UNTRIED,
    Child,
    first_move,
    likeliest_child,
    merit_of,
)
from searchrisk._core.search.outcomes cimport luck_of
from searchrisk._core.search.turn_policy cimport add_best_moves, clear_policy

cdef enum:
    BRANCHED_OPENINGS = 3  # the best so many first moves also get other sequels
    LONGEST_STEM = 4  # battles, before such another sequel
    MOST_TRACED = 48
    MOST_OF_A_PURPOSE = 2

cdef double DETOUR = 0.15  # in log odds
cdef double LEAST_DETOUR = 0.001  # in chance
cdef float VAIN = 0.02  # the chance of an attack that only gives armies away


cdef Candidate* add_candidate(Candidates* candidates, Node* node) noexcept nogil:
    cdef Candidate* candidate = &candidates.items[candidates.count]
    candidate.node, candidate.asked = node, -1
    candidate.is_kept = candidate.is_quiet = False
    candidate.weight_of_plays = candidate.caution = candidate.plays = candidate.rollouts = 0
    candidate.played_squares = candidate.trust = candidate.error = candidate.gap_error = 0
    memset(candidate.played, 0, sizeof(candidate.played))
    candidates.ranked[candidates.count] = candidate
    candidates.count += 1
    return candidate


cdef void add_line(Candidates* candidates, const Line* line) noexcept nogil:
    cdef int place = min(candidates.line_count, MOST_LINES - 1)
    while place > 0 and candidates.lines[place - 1].value < line.value:
        candidates.lines[place] = candidates.lines[place - 1]
        place -= 1
    candidates.lines[place] = line[0]
    candidates.line_count = min(candidates.line_count + 1, <int>MOST_LINES)


cdef inline Line with_choice(
    Line line, const Node* node, const Edge* edge, double reach
) noexcept nogil:
    line.value -= reach * (node.value - merit_of(edge))
    line.caution += reach * (edge.value - merit_of(edge))
    line.nodes[line.choices], line.edges[line.choices] = node, edge
    line.choices += 1
    return line


cdef inline bint has_value(const Edge* edge) noexcept nogil:
    return edge.effort != UNTRIED and edge.children[0].node != NULL


cdef void add_openings(Candidates* candidates, Line stem, const Node* node) noexcept nogil:
    """A trade is no turn of its own, so each move after it makes a line."""
    cdef const Edge* edge = node.edges
    if node.best != NULL:  # first, so that it wins a tie
        add_opening(candidates, with_choice(stem, node, node.best, 1))
    while edge != NULL:
        if edge != node.best and has_value(edge):
            add_opening(candidates, with_choice(stem, node, edge, 1))
        edge = edge.next


cdef void add_opening(Candidates* candidates, Line line) noexcept nogil:
    cdef const Edge* edge = line.edges[line.choices - 1]
    cdef const Node* after = edge.children[0].node
    if edge.move.kind == TRADE and after.best != NULL and line.choices + 2 <= MOST_CHOICES - 1:
        add_openings(candidates, line, after)
    else:
        add_line(candidates, &line)


cdef void add_sequels(Candidates* candidates, Line stem) noexcept nogil:
    """Each other move along the stem's likeliest line. A fortification can wait for the dice."""
    cdef const Edge* edge = stem.edges[stem.choices - 1]
    cdef const Child* child = likeliest_child(edge)
    cdef const Node* node
    cdef double reach = 1
    cdef int battles = 0
    cdef Line line
    stem.is_opening = False
    while child != NULL and child.node.best != NULL and battles <= LONGEST_STEM:
        battles += edge.move.kind == ATTACK
        node, reach = child.node, reach * side_chance(edge, child)
        edge = node.edges if node.plan == NULL else NULL
        while edge != NULL:
            if edge != node.best and has_value(edge) and not (
                battles and edge.move.kind in (FORTIFY, END_TURN)
            ):
                line = with_choice(stem, node, edge, reach)
                add_line(candidates, &line)
            edge = edge.next
        edge = node.best
        child = likeliest_child(edge)


cdef inline double side_chance(const Edge* edge, const Child* child) noexcept nogil:
    cdef double chance = 0
    cdef int index
    for index in range(edge.child_count):
        if (edge.children[index].outcome.defenders > 0) == (child.outcome.defenders > 0):
            chance += edge.children[index].outcome.chance
    return chance


cdef void list_lines(Candidates* candidates, const Node* root) noexcept nogil:
    cdef Line[<int>BRANCHED_OPENINGS] stems
    cdef Line stem
    cdef int count, index
    stem.value, stem.choices, stem.is_opening, stem.is_traced = root.value, 0, True, False
    stem.caution = candidates.line_count = 0
    add_openings(candidates, stem, root)
    count = min(candidates.line_count, <int>BRANCHED_OPENINGS)
    for index in range(count):
        stems[index] = candidates.lines[index]
    for index in range(count):
        add_sequels(candidates, stems[index])


cdef void sum_up(
    Gist* gist, const State* start, const Plan* path, const State* end
) noexcept nogil:
    cdef int mover = start.turn.mover, index = next_held(end, mover, -1), main_stack = index
    cdef uint64_t land = end.turn.sets_traded
    cdef const PlanStep* step
    cdef int number
    for number in range(path.length):  # what it tries for counts as well as what it gets
        step = &path.steps[number]
        if step.move.kind == ATTACK and not holds(end, mover, step.move.target):
            land += scramble(~<uint64_t>step.move.target) >> 1
    while index >= 0:
        land += scramble(index + 1)
        if end.territories[index].armies > end.territories[main_stack].armies:
            main_stack = index
        index = next_held(end, mover, index)
    gist.wins = has_won(end, mover)
    gist.likeness = gist.purpose = end.territories_key + end.turn.cards_key
    if start.turn.phase == PLACING or start.turn.phase == ATTACKING:
        gist.purpose, gist.likeness = land, land + scramble(~<uint64_t>main_stack)
        gist.likeness += gist.wins * gist.battles
    elif gist.first.kind == FORTIFY:
        gist.purpose = gist.first.source << 16 | gist.first.target


cdef Gist trace(Roller roller, const Node* node, const Line* line, Plan* path) noexcept nogil:
    """Writes the line's likeliest moves into `path`. They are binding up to its last choice."""
    cdef State* state = roller.world
    cdef const Edge* edge
    cdef const Child* child
    cdef int choice = 0, end = LONGEST_PLAN
    cdef Gist gist
    cdef Luck luck
    cdef Undo undo
    copy_state(state, roller.state)
    path.length = path.binding = path.is_asked = 0
    gist.battles = gist.conquests = gist.victims = gist.is_vain = 0
    while node.best != NULL:
        edge = node.best
        if choice < line.choices and line.nodes[choice] == node:
            edge, choice, path.binding = line.edges[choice], choice + 1, path.length + 1
        elif choice == line.choices and node.plan == NULL:
            end = min(end, path.length)
        child = likeliest_child(edge)
        if edge.move.kind != NO_MOVE:
            add_step(path, step_for(state, edge.move))
            if edge.move.kind == ATTACK:
                gist.battles += 1
                gist.is_vain |= node.best.move.kind == END_ATTACK and attack_chance(
                    state, Move(ATTACK, edge.move.source, edge.move.target, 1)
                ) < VAIN
                gist.victims |= 1u << state.territories[edge.move.target].owner
            if child != NULL:
                gist.conquests += edge.move.kind == ATTACK and child.outcome.defenders == 0
                luck = luck_of(child.outcome.stack, child.outcome.defenders)
                do_move(state, edge.move, &luck, &undo)
        if child == NULL:
            break
        node = child.node
    gist.first, gist.opening = path.steps[0].move, min(end, path.length)
    sum_up(&gist, roller.state, path, state)
    return gist


cdef const Gist* gist_of(Candidates* candidates, Roller roller, Line* line) noexcept nogil:
    if not line.is_traced:
        line.gist, line.is_traced = trace(roller, roller.root, line, &candidates.path), True
    return &line.gist


cdef void trace_openings(Candidates* candidates, Roller roller) noexcept nogil:
    """Of the poorer ones, only the first move is needed."""
    cdef Line* line
    cdef int index, traced = 0
    for index in range(candidates.line_count):
        line = &candidates.lines[index]
        if line.is_opening and traced < MOST_TRACED:
            gist_of(candidates, roller, line)
            traced += 1
        line.gist.first = first_move(line.edges[0])


cdef Candidate* add_opened(Candidates* candidates, Roller roller, Line* line) except NULL nogil:
    cdef Plan* path = &candidates.path
    path.length = trace(roller, roller.root, line, path).opening
    cdef Candidate* candidate = add_candidate(candidates, roller.add_opening(path))
    candidate.gist, candidate.caution = line.gist, line.caution
    return candidate


cdef int add_quiet(Candidates* candidates, Roller roller, Line* line, int battles) except -1 nogil:
    """The line, cut short after no battle or one: to sit still, or just to take a card."""
    cdef Plan* path = &candidates.path
    cdef int step, index, attacks = 0
    for index in range(candidates.count):
        if candidates.items[index].asked < 0 and candidates.items[index].gist.battles == battles:
            candidates.items[index].is_quiet = True
            return 0
    trace(roller, roller.root, line, path)
    for step in range(path.length):
        attacks += path.steps[step].move.kind == ATTACK
        if attacks > battles or path.steps[step].move.kind == END_ATTACK:
            path.steps[step] = PlanStep(Move(END_ATTACK, 0, 0, 0), 0, 0)
            path.length = path.binding = step + 1
            add_candidate(candidates, roller.add_opening(path)).is_quiet = True
            candidates.items[candidates.count - 1].gist.battles = battles
            break
    return 0


cdef bint is_new(const Candidates* candidates, const Gist* gist) noexcept nogil:
    cdef int index, alike = 0
    for index in range(candidates.count):
        if candidates.items[index].asked < 0:
            if candidates.items[index].gist.likeness == gist.likeness:
                return False
            alike += candidates.items[index].gist.purpose == gist.purpose
    return alike < MOST_OF_A_PURPOSE


cdef int add_shortest_win(Candidates* candidates, Roller roller) except -1 nogil:
    cdef Line* shortest = candidates.lines
    cdef const Gist* gist
    cdef int index
    for index in range(min(candidates.line_count, <int>MOST_TRACED)):
        gist = gist_of(candidates, roller, &candidates.lines[index])
        if gist.wins and gist.battles < shortest.gist.battles:
            shortest = &candidates.lines[index]
    if is_new(candidates, &shortest.gist):
        add_opened(candidates, roller, shortest)
    return 0


cdef int choose_candidates(
    Candidates* candidates, Roller roller, int most, int victim
) except -1 nogil:
    """The best `most` lines that differ, the quiet ones, and the best that attacks `victim`."""
    cdef const State* root = roller.state
    cdef bint may_sit_still = most > 1 and not root.turn.conquered and (
        root.turn.phase == PLACING or root.turn.phase == ATTACKING
    )
    cdef Line* conquering = NULL
    cdef Line* line
    cdef const Gist* gist
    cdef int index, chosen = 0
    for index in range(candidates.line_count):
        if victim < 0 and (
            index >= MOST_TRACED or chosen == most and (conquering or not may_sit_still)
        ):
            break
        line = &candidates.lines[index]
        gist = gist_of(candidates, roller, line)
        if conquering == NULL and gist.conquests:
            conquering = line
        if victim >= 0 and (gist.victims >> victim) & 1:
            add_opened(candidates, roller, line).is_kept, victim = True, -1
        elif chosen < most and not gist.is_vain and is_new(candidates, gist):
            add_opened(candidates, roller, line)
            chosen += 1
    if most > 1 and candidates.lines[0].gist.wins:
        add_shortest_win(candidates, roller)
    if may_sit_still and conquering != NULL:
        add_quiet(candidates, roller, conquering, 1)
        add_quiet(candidates, roller, conquering, 0)
    return 0


cdef int settle_candidates(Candidates* candidates, Roller roller) except -1 nogil:
    """Takes each one's policy and values out of the graph, which is not needed after that."""
    cdef Candidate* candidate
    cdef Line line
    cdef int index, seat
    line.choices = 0
    for index in range(candidates.count):
        candidate = &candidates.items[index]
        candidate.gist = trace(roller, candidate.node, &line, &candidates.path)
        candidate.by_search = candidate.at_end = candidate.value = candidate.node.value
        for seat in range(<int>MAX_PLAYERS):
            candidate.searched[seat] = candidate.node.chances[seat]
        clear_policy(&candidate.policy, roller.state)
        add_best_moves(&candidate.policy, roller, candidate.node)
    rank_candidates(candidates)
    return 0


cdef inline bint is_behind(const Candidate* one, const Candidate* other) noexcept nogil:
    """A detour on the way to a win can wait until the win has failed, so it must prove itself."""
    cdef double detours = (one.gist.battles - other.gist.battles) * (
        one.gist.wins and other.gist.wins
    )
    cdef double price = max(DETOUR * one.value * (1 - one.value), LEAST_DETOUR)
    return one.value - one.caution - detours * price < other.value - other.caution


cdef void rank_candidates(Candidates* candidates) noexcept nogil:
    cdef Candidate* candidate
    cdef int index, place
    for index in range(1, candidates.count):
        candidate, place = candidates.ranked[index], index
        while place > 0 and is_behind(candidates.ranked[place - 1], candidate):
            candidates.ranked[place] = candidates.ranked[place - 1]
            place -= 1
        candidates.ranked[place] = candidate
