"""What is worth trying in each phase: one or two moves for each territory or pair, and plans."""

from libc.math cimport INFINITY
from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memcpy, memset

from searchrisk._core.battle.dice cimport CLASSIC_BATTLE, MODEL_DICE, ONE_ROLL, THREE_DICE_BATTLE
from searchrisk._core.battle.forecast cimport favours_defense, win_chance
from searchrisk._core.game.board cimport (
    CAPITALS,
    MAX_TERRITORIES,
    MAX_WORDS,
    NO_FORTIFY,
    Board,
    continent_size,
    has_bit,
    next_bit,
    set_bit,
)
from searchrisk._core.game.goals cimport is_duel, mission_in_force, playing_seats
from searchrisk._core.game.legal cimport (
    best_neutral_placement,
    best_trade,
    fortify_targets,
    land_to_pick,
    may_attack,
    trade_is_due,
    unknown_trade,
    unmoved_armies,
)
from searchrisk._core.game.rules cimport (
    ATTACK,
    CAPITAL,
    CLAIM,
    END_ATTACK,
    END_TURN,
    FORTIFY,
    OCCUPY,
    PLACE,
    attack_chance,
)
from searchrisk._core.game.sides cimport can_attack, is_hostile, may_attack_from, on_front
from searchrisk._core.game.state cimport (
    CHOOSING_CAPITAL,
    CLAIMING,
    FORTIFYING,
    HOLD_CONTINENTS,
    HOLD_TERRITORIES,
    OCCUPYING,
    PLACING,
    Mission,
    Territory,
    already_moved,
    held_in,
    holds,
    holds_continent,
    next_held,
)
from searchrisk._core.routes.costs cimport conquest_cost, cost_to_take, kill_cost
from searchrisk._core.routes.plans cimport (
    BREAK_CONTINENT,
    KILL,
    NO_AIM,
    REACH_GOAL,
    SWEEP,
    TAKE_CONTINENT,
    armies_in_hand,
    land_lacking,
)
from searchrisk._core.search.filter cimport (
    Site,
    look_at,
    rate_attack,
    rate_placement,
    rate_plan,
    rate_trade,
    rate_transfer,
    start_filter,
)

cdef enum:
    USUAL_ROOM = 16
    USUAL_SOURCES = 4  # of a fortification
    MOST_SOURCES = 12
    LARGEST_STOPPED_BATTLE = 600  # armies; a stop needs every ending worked out
    LARGEST_ROLLED_BATTLE = 30

# By breadth, the least chance of an attack.
cdef float[4] LEAST_CHANCES = [2, 0.3, 0.01, -1]


cdef void add(Options* options, Move move, int aim, float logit) noexcept nogil:
    cdef int place = options.count
    while place > 0 and options.items[place - 1].logit < logit:
        if place < options.room:
            options.items[place] = options.items[place - 1]
        place -= 1
    if place < options.room:
        options.items[place] = Option(move, aim, logit)
        options.count = min(options.count + 1, options.room)


cdef inline void add_rated(Options* options, Move move, int aim, float logit) noexcept nogil:
    cdef Lesson* lesson
    add(options, move, aim, logit)
    if options.lessons != NULL and options.lesson_count < MOST_OPTIONS:
        lesson = &options.lessons[options.lesson_count]
        lesson.option, lesson.kind = Option(move, aim, logit), options.filter.kind
        memcpy(lesson.inputs, options.filter.inputs, sizeof(lesson.inputs))
        options.lesson_count += 1


cdef inline void add_vital(Options* options, Move move) noexcept nogil:
    """A move that the filter does not know, and that is always tried."""
    add(options, move, NO_AIM, options.items[0].logit if options.count else 0)


cdef inline int mission_garrison(const State* state) noexcept nogil:
    """The armies that make a territory count towards the mover's goal."""
    cdef Mission mission = mission_in_force(state, state.turn.mover)
    return mission.second if mission.kind == HOLD_TERRITORIES else 1


cdef void list_placements(Options* options, const State* state) noexcept nogil:
    """All the armies on one front; and for a mission that counts armies, one more garrison."""
    cdef int mover = state.turn.mover, armies = state.turn.to_place, first = options.count
    cdef const uint64_t* land = land_to_pick(state)
    cdef int index = next_bit(land, state.board.words, -1)
    cdef int garrison = mission_garrison(state), thin = -1
    cdef Site site
    while index >= 0:
        if on_front(state, index) or index == state.turn.capitals[mover]:
            look_at(&options.filter, index, -1, &site)
            add_rated(
                options, Move(PLACE, 0, index, armies), NO_AIM,
                rate_placement(&options.filter, &site, armies),
            )
        if state.territories[index].armies < garrison and holds(state, mover, index) and (
            thin < 0 or not on_front(state, index)
        ):
            thin = index
        index = next_bit(land, state.board.words, index)
    if thin >= 0:
        armies = min(garrison - state.territories[thin].armies, armies)
        add_vital(options, Move(PLACE, 0, thin, armies))
    elif options.count == first:
        add_vital(options, Move(PLACE, 0, next_bit(land, state.board.words, -1), armies))


cdef inline bint is_balanced(const State* state, Move attack) noexcept nogil:
    return MODEL_DICE[state.territories[attack.target].battle].balanced


cdef float use_true_dice(const State* state, Move* attack) noexcept nogil:
    """Balanced Blitz takes from the weaker side, which so rolls by hand. Returns a rough chance."""
    cdef const Territory* target = &state.territories[attack.target]
    cdef int stack = state.territories[attack.source].armies
    if stack + target.armies <= LARGEST_STOPPED_BATTLE:
        attack.armies = ONE_ROLL if stack + target.armies <= LARGEST_ROLLED_BATTLE else 2
    return win_chance(
        THREE_DICE_BATTLE if favours_defense(target.battle) else CLASSIC_BATTLE, stack - 1,
        target.armies,
    )


cdef void list_attacks(
    Options* options, const State* state, float above, float up_to
) noexcept nogil:
    """Those whose chance lies between the two."""
    cdef const Board* board = state.board
    cdef int source = next_held(state, state.turn.mover, -1), edge
    cdef Move attack
    cdef float chance
    while source >= 0:
        if state.territories[source].armies > 1 and may_attack_from(state, source):
            for edge in range(board.exits.start[source], board.exits.start[source + 1]):
                attack = Move(ATTACK, source, board.exits.items[edge], 1)
                if (options.filter.prey >> state.territories[attack.target].owner) & 1:
                    chance = attack_chance(state, attack)
                    if chance < 0.5 and is_balanced(state, attack):
                        chance = use_true_dice(state, &attack)
                    if above < chance <= up_to:
                        add_rated(
                            options, attack, NO_AIM, rate_attack(&options.filter, attack, chance)
                        )
        source = next_held(state, state.turn.mover, source)


cdef void list_occupations(Options* options, const State* state) noexcept nogil:
    cdef int least = state.turn.occupy_min
    cdef int most = state.territories[state.turn.occupy_from].armies - 1
    cdef int[3] amounts = [most, (least + most) // 2, least]
    cdef int armies, previous = most + 1
    cdef Site source, target
    look_at(&options.filter, state.turn.occupy_from, -1, &source)
    look_at(&options.filter, state.turn.occupy_to, -1, &target)
    for armies in amounts:
        if armies < previous:
            add_rated(
                options, Move(OCCUPY, 0, 0, armies), NO_AIM,
                rate_transfer(&options.filter, &source, &target, armies, most),
            )
            previous = armies
    armies = most + 1 - mission_garrison(state)
    if least < armies < most:
        add_vital(options, Move(OCCUPY, 0, 0, armies))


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


cdef void list_marches(
    Options* options, const State* state, const Site* source, int index
) noexcept nogil:
    """All the armies go; or from a front, half."""
    cdef int most = unmoved_armies(state, source.index, index), armies = most
    cdef Site target
    look_at(&options.filter, index, -1, &target)
    while armies > 0:
        add_rated(
            options, Move(FORTIFY, source.index, index, armies), NO_AIM,
            rate_transfer(&options.filter, source, &target, armies, most),
        )
        armies = most // 2 if armies == most and source.threat else 0


cdef void list_fortifications_from(Options* options, const State* state, int index) noexcept nogil:
    cdef uint64_t[<int>MAX_WORDS] targets
    cdef bint reaches_front = can_attack(state, index)
    cdef Site source
    look_at(&options.filter, index, -1, &source)
    fortify_targets(state, index, targets)
    cdef int target = next_bit(targets, state.board.words, -1)
    while target >= 0:
        if on_front(state, target) or target == state.turn.capitals[state.turn.mover]:
            list_marches(options, state, &source, target)
            reaches_front = True
        target = next_bit(targets, state.board.words, target)
    target = -1 if reaches_front else step_to_front(state, index)
    if target >= 0:
        list_marches(options, state, &source, target)


cdef void list_fortifications(Options* options, const State* state, int room) noexcept nogil:
    """From the few territories with most to spare."""
    cdef int[<int>MOST_SOURCES + 1] sources, weights
    cdef int source = next_held(state, state.turn.mover, -1), count = 0, weight, place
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
        list_fortifications_from(options, state, sources[place])


cdef inline void add_plan(Options* options, int aim, float cost, int territories) noexcept nogil:
    add_rated(options, Move(0, 0, 0, 0), aim, rate_plan(&options.filter, aim, cost, territories))


cdef inline float force_of(const State* state) noexcept nogil:
    cdef int mover = state.turn.mover
    return state.army_count[mover] - state.territory_count[mover] + armies_in_hand(state)


cdef void list_decisive_plans(Options* options, const State* state) noexcept nogil:
    cdef unsigned victims = options.filter.prey & playing_seats(state)
    cdef int lacking = land_lacking(state), victim
    cdef float cost = conquest_cost(state, lacking, lacking)
    if lacking > 0 and cost < force_of(state) + 1:
        add_plan(options, REACH_GOAL, cost, lacking)
    if state.board.rules.goal == CAPITALS or (
        state.missions[state.turn.mover].kind == HOLD_CONTINENTS
    ):
        add_plan(options, REACH_GOAL, 0, 0)
    for victim in range(state.board.players):
        cost = kill_cost(state, victim)
        if (victims >> victim) & 1 and cost < force_of(state) + 1:
            add_plan(options, KILL + victim, cost, state.territory_count[victim])


cdef inline float cost_of_rest(const State* state, int continent, unsigned prey) noexcept nogil:
    cdef const Board* board = state.board
    cdef float cost = 0
    cdef int member, index
    for member in range(board.members.start[continent], board.members.start[continent + 1]):
        index = board.members.items[member]
        if (prey >> state.territories[index].owner) & 1:
            cost += cost_to_take(state, index)
        elif not holds(state, state.turn.mover, index):
            return INFINITY
    return cost


cdef void list_other_plans(Options* options, const State* state) noexcept nogil:
    cdef const Board* board = state.board
    cdef unsigned victims = options.filter.prey & playing_seats(state)
    cdef int continent, lacking, owner
    cdef float cost
    if is_duel(state):
        add_plan(options, SWEEP, 0, 0)
    for continent in range(board.continents):
        lacking = continent_size(board, continent) - held_in(state, continent, state.turn.mover)
        if board.bonus[continent] > 0 and lacking > 0:
            cost = cost_of_rest(state, continent, options.filter.prey)
            owner = state.territories[board.members.items[board.members.start[continent]]].owner
            if holds_continent(state, continent, owner) and (victims >> owner) & 1:
                add_plan(options, BREAK_CONTINENT + continent, cost / lacking, 1)
            if cost < force_of(state):
                add_plan(options, TAKE_CONTINENT + continent, cost, lacking)


cdef int list_aims(Options* options, const State* state) noexcept nogil:
    """Every plan that the mover might make. Returns how many."""
    options.count, options.room = 0, MOST_OPTIONS
    start_filter(&options.filter, state)
    list_decisive_plans(options, state)
    list_other_plans(options, state)
    return options.count


cdef void list_draft(Options* options, const State* state) noexcept nogil:
    cdef const uint64_t* land = land_to_pick(state)
    cdef int index = next_bit(land, state.board.words, -1)
    options.room = MOST_OPTIONS
    while index >= 0:
        add_vital(options, Move(CLAIM if state.turn.phase == CLAIMING else CAPITAL, 0, index, 0))
        index = next_bit(land, state.board.words, index)


cdef bint list_trade(Options* options, const State* state, bint is_root) noexcept nogil:
    """Returns whether it leaves no other choice. Below the root, a kill may bring unknown cards."""
    cdef Move trade
    if state.turn.keeps_cards:
        return False
    if best_trade(state, &trade):
        add_rated(options, trade, NO_AIM, rate_trade(&options.filter, trade))
    elif state.turn.conquered and not is_root and unknown_trade(state, &trade):
        add_vital(options, trade)
    return options.count > 0 and trade_is_due(state)


cdef void list_options(
    Options* options, const State* state, int listed, int breadth, bint is_root
) noexcept nogil:
    """What `breadth` adds to the breadth that is `listed`. At first, that is at least one move."""
    cdef int phase = state.turn.phase
    cdef bint is_first = listed == UNLISTED
    options.count, options.room = 0, MOST_OPTIONS if breadth == WIDE else USUAL_ROOM
    if not is_first and not may_attack(state):
        return
    start_filter(&options.filter, state)
    if state.turn.for_neutral:
        add_vital(options, best_neutral_placement(state))
    elif phase == CLAIMING or phase == CHOOSING_CAPITAL:
        list_draft(options, state)
    elif phase == FORTIFYING:
        list_fortifications(options, state, MOST_SOURCES if breadth == WIDE else USUAL_SOURCES)
        add_quiet(options, END_TURN)
    elif phase == PLACING and list_trade(options, state, is_root):
        options.count *= is_first
    elif may_attack(state):
        options.count *= is_first
        list_attacks(options, state, LEAST_CHANCES[breadth], LEAST_CHANCES[listed])
        if is_first:
            list_decisive_plans(options, state)
        if is_first if is_root else listed < BROAD <= breadth:
            list_other_plans(options, state)
        if is_first:
            add_quiet(options, END_ATTACK)
    else:
        if phase == OCCUPYING:
            list_occupations(options, state)
        else:
            list_placements(options, state)
        if phase == PLACING or (phase == OCCUPYING and is_root):
            add_plans_beside(options, state)


cdef void add_plans_beside(Options* options, const State* state) noexcept nogil:
    """Plans may come to nothing, so they must not crowd out the best plain move."""
    cdef Option plain = options.items[0]
    list_decisive_plans(options, state)
    list_other_plans(options, state)
    if options.items[options.count - 1].logit > plain.logit:
        options.items[options.count - 1] = plain


cdef void add_quiet(Options* options, int kind) noexcept nogil:
    options.room = min(options.room + 1, <int>MOST_OPTIONS)
    options.count = min(options.count, options.room - 1)
    add(options, Move(kind, 0, 0, 0), NO_AIM, 0)


cdef int add_variant(Move* variants, int count, Move move, int armies) noexcept nogil:
    if armies == move.armies or (count and armies == variants[count - 1].armies):
        return count
    variants[count] = Move(move.kind, move.source, move.target, armies)
    return count + 1


cdef int list_stops(const State* state, Move attack, Move* variants) noexcept nogil:
    """To the end, while all three dice can be rolled, and until half the stack is gone."""
    cdef int stack = state.territories[attack.source].armies, count = 0, stop, last = 0
    cdef int[3] stops = [1, 3, (stack + 1) // 2]
    if attack_chance(state, attack) > <float>0.98 or (
        stack + state.territories[attack.target].armies > LARGEST_STOPPED_BATTLE
    ):
        return 0
    for stop in stops:
        if last < stop < stack:
            count, last = add_variant(variants, count, attack, stop), stop
    return count


cdef int list_variants(const State* state, Move move, Move* variants) noexcept nogil:
    """The same move with other numbers of armies, or with a stop. Returns how many."""
    cdef int least = 0, most = state.turn.to_place, count = 0, quarters, armies
    if move.kind == ATTACK:
        return list_stops(state, move, variants)
    if move.kind == OCCUPY:
        least = state.turn.occupy_min
        most = state.territories[state.turn.occupy_from].armies - 1
    elif move.kind == FORTIFY and on_front(state, move.source):
        most = unmoved_armies(state, move.source, move.target)
    elif move.kind != PLACE or state.turn.for_neutral:
        return 0
    for quarters in range(1, 4):
        armies = least + ((most - least) * quarters + 2) // 4
        if least < armies < most and (quarters != 2 or move.kind == PLACE):
            count = add_variant(variants, count, move, armies)
    return count
