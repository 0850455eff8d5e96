"""Finds cheap routes from the player's stacks through the territories that are wanted."""

from libc.math cimport sqrtf

from searchrisk._core.base.bounds cimport greater
from searchrisk._core.base.elementary cimport expf
from searchrisk._core.base.rng cimport golden_fraction
from searchrisk._core.game.board cimport CAPITALS, NO_CONTINENT, Board
from searchrisk._core.game.goals cimport prey_of, with_nearest
from searchrisk._core.game.sides cimport can_attack, may_attack_from
from searchrisk._core.game.state cimport (
    HOLD_CONTINENTS,
    OCCUPYING,
    Mission,
    State,
    holds,
    next_held,
)
from searchrisk._core.routes.costs cimport cost_to_take, variance_to_take

cdef float FAR = 1e30
cdef float FORK_COST = 1.5  # armies stranded when a stack splits
cdef float LAST_BATTLE = 1  # the last armies of a stack roll fewer dice
cdef float SHORTAGE_COST = 1.5  # how much worse an army that a stack lacks is than one it spends
cdef float WHIM_COST = 3
cdef float SWEEP_SHARE = 0.6, THIN_SHARE = 0.08  # of a force: for a sweep, and for one territory
cdef float LUCK = 1.2  # how much farther than its armies a stack may hope to get


cdef struct Search:
    int16_t queue[<int>MAX_TERRITORIES]  # a ring; a territory is in it at most once
    int16_t seen[<int>MAX_TERRITORIES]
    int head
    int tail
    int seen_count
    float farthest  # no stack could pay for a longer march


cdef inline void clear_stop(Route* route, int index, float spare) noexcept nogil:
    cdef const State* state = route.state
    cdef int root = -1 if (route.prey >> state.territories[index].owner) & 1 else index
    cdef bint is_base = holds(state, state.turn.mover, index) and may_attack_from(state, index)
    route.stops[index] = Stop(spare, spare, 0, 0, 0, FAR, root, -1, -1, is_base, False, 0, False)


cdef void count_stacks(Route* route, const State* state) noexcept nogil:
    cdef int index, spare
    route.state, route.largest, route.prey = state, 1, prey_of(state, state.turn.mover)
    for index in range(state.board.territories):
        spare = 0
        if holds(state, state.turn.mover, index):
            spare = state.territories[index].armies - 1
            if spare >= route.largest and can_attack(state, index):
                route.largest = spare + 1
        clear_stop(route, index, spare)
    if state.turn.phase == OCCUPYING:
        index = state.turn.occupy_from
        clear_stop(route, index, route.stops[index].spare - 1)


cdef void erase_plan(Route* route) noexcept nogil:
    cdef int index, root
    for index in range(route.first_wanted, route.last_wanted + 1):
        route.stops[index].wanted = False
    for index in route.steps[:route.length]:
        root = route.stops[index].root
        clear_stop(route, root, route.stops[root].spare)
        clear_stop(route, index, route.stops[index].spare)


cdef bint clear_route(Route* route, const State* state) noexcept nogil:
    """Starts a plan for the player to move, in which nothing is wanted yet.

    Only the first plan in a position looks at the whole board. Returns whether this is it.
    """
    cdef bint is_first = route.state == NULL
    if is_first:
        count_stacks(route, state)
    else:
        erase_plan(route)
    route.length = route.root_count = route.attempt = 0
    route.first_wanted, route.last_wanted = state.board.territories, -1
    if state.turn.phase == OCCUPYING:
        join(route, state.turn.occupy_to, state.turn.occupy_from)
    return is_first


cdef void want_continent(Route* route, int continent) noexcept nogil:
    cdef const Board* board = route.state.board
    cdef int member
    for member in range(board.members.start[continent], board.members.start[continent + 1]):
        want(route, board.members.items[member])


cdef void want_realm(Route* route, int player) noexcept nogil:
    cdef int index = next_held(route.state, player, -1)
    while index >= 0:
        want(route, index)
        index = next_held(route.state, player, index)


cdef int want_thin_land(Route* route, float in_hand) noexcept nogil:
    """What a great force can overrun without a real battle. Returns how many territories."""
    cdef const Board* board = route.state.board
    cdef int16_t[<int>MAX_TERRITORIES] queue
    cdef float force = route.largest + in_hand, left = SWEEP_SHARE * force, cost
    cdef int head = 0, tail = 0, here, edge, there
    for here in range(board.territories):
        if route.stops[here].is_base and route.stops[here].spare + in_hand >= force / 4:
            queue[tail] = here
            tail += 1
    cdef int bases = tail
    while head < tail:
        here = queue[head]
        head += 1
        for edge in range(board.exits.start[here], board.exits.start[here + 1]):
            there = board.exits.items[edge]
            cost = cost_to_take(route.state, there)
            if route.stops[there].root < 0 and not route.stops[there].wanted and (
                cost <= min(left, THIN_SHARE * force)
            ):
                want(route, there)
                left -= cost
                queue[tail] = there
                tail += 1
    return tail - bases


cdef bint want_cheapest(Route* route, int count) noexcept nogil:
    """So many territories, each next to a stack or to one before it. False if there are too few."""
    cdef const Board* board = route.state.board
    cdef int16_t[<int>MAX_TERRITORIES] reached
    cdef float[<int>MAX_TERRITORIES] force  # by place in `reached`: what a stack has left there
    cdef float cost, offer, best_offer
    cdef int size = 0, place, best, source = 0, here, edge, there
    for here in range(board.territories):
        if route.stops[here].is_base:
            reached[size] = here
            force[size] = route.stops[here].spare + route.state.turn.to_place
            size += force[size] > 0
    for _ in range(count):
        best, best_offer = -1, FAR
        for place in range(size):
            here = reached[place]
            for edge in range(board.exits.start[here], board.exits.start[here + 1]):
                there = board.exits.items[edge]
                if route.stops[there].root < 0 and not route.stops[there].wanted:
                    cost = cost_to_take(route.state, there)
                    offer = burden(cost, force[place]) + WHIM_COST * whim(route, there)
                    if offer < best_offer:
                        best, best_offer, source = there, offer, place
        if best < 0:
            return False
        want(route, best)
        reached[size] = best
        force[size] = force[source] = force[source] - cost_to_take(route.state, best)
        size += 1
    return True


cdef void want_goal(Route* route) noexcept nogil:
    """The capitals, or the continents of the mover's mission."""
    cdef const State* state = route.state
    cdef Mission mission = with_nearest(state, state.turn.mover, state.missions[state.turn.mover])
    cdef int player
    if mission.kind == HOLD_CONTINENTS:
        want_continent(route, mission.first)
        want_continent(route, mission.second)
        if mission.third != NO_CONTINENT:
            want_continent(route, mission.third)
    for player in range(state.board.players):
        if state.turn.capitals[player] >= 0 and state.board.rules.goal == CAPITALS:
            want(route, state.turn.capitals[player])


cdef inline float whim(const Route* route, int index) noexcept nogil:
    """From 0 to 1: a dislike of the territory that differs with each attempt."""
    cdef unsigned mixed = (<unsigned>index + 1) * 0x9E3779B1u * (2 * route.attempt + 0x85EBCA6Bu)
    return (mixed >> 16) * <float>(1.0 / 65536) if route.attempt > 1 else 0


cdef inline void want(Route* route, int index) noexcept nogil:
    route.stops[index].wanted = route.stops[index].root < 0
    route.first_wanted = min(route.first_wanted, index)
    route.last_wanted = max(route.last_wanted, index)


cdef inline void join(Route* route, int index, int parent) noexcept nogil:
    route.stops[index].root = route.stops[parent].root
    route.stops[index].parent = parent
    route.stops[index].wanted = False
    route.stops[index].is_base = not route.state.board.rules.trench
    route.stops[parent].branches = True
    route.steps[route.length] = index
    route.length += 1


cdef void conquer(Route* route, int index, int parent) noexcept nogil:
    cdef Stop* root = &route.stops[route.stops[parent].root]
    cdef float cost = cost_to_take(route.state, index)
    if root.variance == 0:
        route.roots[route.root_count] = root.root
        route.root_count += 1
        cost += LAST_BATTLE
    elif route.stops[parent].branches:
        cost += FORK_COST
    root.variance += variance_to_take(route.state, index)
    root.budget -= cost
    route.stops[index].load = cost
    join(route, index, parent)


cdef inline void reach(
    Route* route, Search* search, int index, float distance, int onward
) noexcept nogil:
    cdef Stop* stop = &route.stops[index]
    if stop.distance == FAR:
        search.seen[search.seen_count] = index
        search.seen_count += 1
    stop.distance, stop.onward = distance, onward
    if not stop.queued:
        stop.queued = True
        search.queue[search.tail % <int>MAX_TERRITORIES] = index
        search.tail += 1


cdef float gather_group(
    Route* route, Search* search, int seed
) noexcept nogil:
    """Queues the wanted territories that lead to `seed`, and returns what they cost."""
    cdef const Board* board = route.state.board
    cdef int done = 0, edge, here, there
    cdef float cost = 0
    reach(route, search, seed, 0, -1)
    while done < search.seen_count:
        here = search.seen[done]
        cost += cost_to_take(route.state, here)
        done += 1
        for edge in range(board.entries.start[here], board.entries.start[here + 1]):
            there = board.entries.items[edge]
            if route.stops[there].wanted and route.stops[there].distance == FAR:
                reach(route, search, there, 0, -1)
    return cost


cdef inline float burden(float cost, float budget) noexcept nogil:
    return cost + SHORTAGE_COST * greater(0, <float>1.25 * cost + 2 - budget)


cdef inline float price(const Route* route, int start, float cost) noexcept nogil:
    cdef float budget = greater(route.stops[route.stops[start].root].budget, 0)
    if route.stops[start].branches:
        cost += FORK_COST
    # With nothing else to choose between them, the larger stack goes.
    cost = burden(cost, budget) + 1 / (2 + budget) + cost * whim(route, route.stops[start].root)
    return cost + WHIM_COST * whim(route, start + MAX_TERRITORIES)


cdef int approach(Route* route, Search* search, float beyond) noexcept nogil:
    """Searches back from the queue for the best stack, and marches it to the nearest target.

    Returns that target, or -1. `beyond` is what the stack will have to pay once there.
    """
    cdef const Board* board = route.state.board
    cdef float best = FAR, distance, offer
    cdef int start = -1, first = -1, edge, here, there
    while search.head < search.tail:
        here = search.queue[search.head % <int>MAX_TERRITORIES]
        search.head += 1
        route.stops[here].queued = False
        distance = route.stops[here].distance
        if burden(distance + beyond, route.largest) >= best or distance > search.farthest:
            continue
        for edge in range(board.entries.start[here], board.entries.start[here + 1]):
            there = board.entries.items[edge]
            if route.stops[there].is_base:
                offer = price(route, there, distance + beyond) + WHIM_COST * whim(route, here)
                if offer < best:
                    best, start, first = offer, there, here
            elif route.stops[there].root < 0 and not board.rules.trench and (
                distance + cost_to_take(route.state, there) < route.stops[there].distance
            ):
                reach(route, search, there, distance + cost_to_take(route.state, there), here)
    for here in range(search.seen_count):
        route.stops[search.seen[here]].distance = FAR
    while first >= 0:
        conquer(route, first, start)
        start, first = first, route.stops[first].onward
    return start


cdef inline int wanted_exits(const Route* route, const Board* board, int index) noexcept nogil:
    cdef int count = 0, edge
    for edge in range(board.exits.start[index], board.exits.start[index + 1]):
        count += route.stops[board.exits.items[edge]].wanted
    return count


cdef void sweep(Route* route, int here) noexcept nogil:
    """Walks on through wanted territories, corners first.

    One attempt in four stops when the stack runs out; the others count on the armies in hand.
    """
    cdef const Board* board = route.state.board
    cdef int edge, there, best
    cdef float exits, fewest
    if not route.stops[here].is_base:
        return
    while route.stops[route.stops[here].root].budget > 0 or route.attempt & 3:
        best, fewest = -1, MAX_TERRITORIES
        for edge in range(board.exits.start[here], board.exits.start[here + 1]):
            there = board.exits.items[edge]
            if route.stops[there].wanted:
                exits = wanted_exits(route, board, there) + WHIM_COST / 2 * whim(route, there)
                if exits < fewest:
                    best, fewest = there, exits
        if best < 0:
            return
        conquer(route, best, here)
        here = best


cdef inline bint is_hopeless(const Route* route, float in_hand) noexcept nogil:
    cdef float lacking = -in_hand, variance = 0
    cdef const Stop* root
    cdef int index
    for index in range(route.root_count):
        root = &route.stops[route.roots[index]]
        if root.budget < 0:
            lacking -= root.budget + 1
            variance += root.variance
    return lacking > 0 and lacking * lacking > variance


cdef void share_out(Route* route, float in_hand) noexcept nogil:
    """Gives the armies in hand to the stacks, so that the weakest are equally likely to succeed."""
    cdef float margin = FAR, armies, spread
    cdef Stop* root
    cdef int index
    for _ in range(3):
        armies, spread = in_hand, 0
        for index in range(route.root_count):
            root = &route.stops[route.roots[index]]
            if root.budget <= margin * sqrtf(root.variance):
                armies += root.budget
                spread += sqrtf(root.variance)
        if spread > 0:
            margin = armies / spread
    route.chance, route.leftover = 1, in_hand
    for index in range(route.root_count):
        root = &route.stops[route.roots[index]]
        spread = sqrtf(root.variance)
        root.grant = greater(0, margin * spread - root.budget) if in_hand > 0 else 0
        route.leftover += root.budget
        # A logistic curve stands in for the normal one.
        route.chance /= 1 + expf(<float>-1.7 * (root.budget + root.grant + 1) / spread)


cdef bint plan_route(Route* route, float in_hand, bint any_one) noexcept nogil:
    """Plans to take all the wanted territories, or `any_one` of them. False if it is hopeless."""
    cdef Search search
    cdef int territories = route.state.board.territories, index, arrival
    cdef int first = route.first_wanted, last = route.last_wanted
    cdef float beyond
    cdef const Stop* stop
    search.head = search.tail = search.seen_count = 0
    search.farthest = LUCK * (route.largest + in_hand) + 1
    cdef int stride = 1 - 2 * (route.attempt & 1)
    index = <int>(golden_fraction(route.attempt >> 1) * territories)
    index = index if stride > 0 else territories - 1 - index
    if not first <= index <= last:
        index = first if stride > 0 else last
    for _ in range(last - first + 1):
        if any_one and route.stops[index].wanted:
            reach(route, &search, index, cost_to_take(route.state, index), -1)
        while route.stops[index].wanted and not any_one:
            search.head = search.tail = search.seen_count = 0
            beyond = gather_group(route, &search, index)
            arrival = approach(route, &search, beyond)
            if arrival < 0:
                return False
            sweep(route, arrival)
            if is_hopeless(route, in_hand):
                return False
        index += stride
        index = last if index < first else first if index > last else index
    if any_one:
        approach(route, &search, 0)
    route.cost = 0
    for index in range(route.length):
        route.cost += route.stops[route.steps[index]].load
    for index in range(route.length - 1, -1, -1):
        stop = &route.stops[route.steps[index]]
        route.stops[stop.parent].load += stop.load
    share_out(route, in_hand)
    return route.root_count > 0
