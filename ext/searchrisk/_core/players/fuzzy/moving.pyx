"""Moving armies: into a conquest, and to the front at the end of the turn."""

from libc.stdint cimport int16_t, uint64_t

from searchrisk._core.base.bounds cimport greater, lesser
from searchrisk._core.game.board cimport (
    CONNECTED,
    MAX_TERRITORIES,
    MAX_WORDS,
    NO_FORTIFY,
    UNLIMITED,
    Board,
    next_bit,
)
from searchrisk._core.game.cards cimport hand_size
from searchrisk._core.game.legal cimport fortify_targets, movable_armies
from searchrisk._core.game.rules cimport END_TURN, FORTIFY, OCCUPY
from searchrisk._core.game.sides cimport can_attack
from searchrisk._core.game.state cimport State, already_moved, next_held
from searchrisk._core.players.fuzzy.campaigns cimport choose_campaign
from searchrisk._core.players.fuzzy.placing cimport INLAND, appeal_of
from searchrisk._core.players.fuzzy.situation cimport armies_on, garrison_of, is_mine

cdef float STEP_COST = 0.06  # appeal lost for each turn that armies spend on the way
cdef float LEAP_COST = 0.001  # for each step, where one move goes any distance
cdef float INLAND_URGE = 0.5  # what an idle army gains by any step to the front


# For each of the player's territories, the front that draws its armies most.
cdef struct Pull:
    float force
    int16_t front
    int16_t step  # the first on the way there
    bint inland
    bint queued


cdef void find_pulls(Situation* situation, Pull* pulls, float step_cost) noexcept nogil:
    cdef const Board* board = situation.board
    cdef int16_t[<int>MAX_TERRITORIES] ring
    cdef int head = 0, tail = 0, edge, there
    cdef int here = next_held(situation.state, situation.me, -1)
    cdef float force
    while here >= 0:
        force = appeal_of(situation, here, max(1, armies_on(situation, here)))
        pulls[here] = Pull(force, here, here, force == INLAND, force != INLAND)
        ring[tail] = here
        tail += force != INLAND
        here = next_held(situation.state, situation.me, here)
    while head < tail:
        here = ring[head % <int>MAX_TERRITORIES]
        head += 1
        pulls[here].queued = False
        force = pulls[here].force - step_cost
        for edge in range(board.entries.start[here], board.entries.start[here + 1]):
            there = board.entries.items[edge]
            if is_mine(situation, there) and force > pulls[there].force:
                if not pulls[there].queued:
                    ring[tail % <int>MAX_TERRITORIES] = there
                    tail += 1
                pulls[there] = Pull(force, pulls[here].front, here, pulls[there].inland, True)


cdef bint leads_to_front(Situation* situation, int source, int target) noexcept nogil:
    """Between two inland territories, whether armies are better off on `target`."""
    cdef Pull[<int>MAX_TERRITORIES] pulls
    find_pulls(situation, pulls, STEP_COST)
    return pulls[target].force > pulls[source].force


cdef float settle(Situation* situation, int source, int target) noexcept nogil:
    """Both get their garrisons, and the rest goes where it is wanted more."""
    cdef int stack = armies_on(situation, source)
    cdef float behind = garrison_of(situation, source), ahead = garrison_of(situation, target)
    if behind + ahead >= stack:
        return stack * ahead / (behind + ahead)
    cdef float staying = appeal_of(situation, source, stack)
    cdef float going = appeal_of(situation, target, stack)
    if staying == INLAND and going == INLAND:
        return stack - behind if leads_to_front(situation, source, target) else ahead
    return stack - behind if going >= staying else ahead


cdef float armies_to_advance(Situation* situation, Campaign* campaign) noexcept nogil:
    cdef const State* state = situation.state
    cdef int source = state.turn.occupy_from, target = state.turn.occupy_to
    cdef int stack = armies_on(situation, source), cards = hand_size(state, situation.me)
    cdef float coming = 0, ahead, total
    if cards >= situation.board.rules.cash_after_kill:
        coming = situation.readings.set_worth * ((cards - 2) // 3)
    if choose_campaign(campaign, situation, coming):
        ahead, total = campaign.route.stops[target].load, campaign.route.stops[source].load
        if total > 0:
            if ahead < total or campaign.all_in:
                return 1 + (stack - 2) * ahead / total
            return greater(stack - garrison_of(situation, source), <float>1.3 * ahead + 2)
    return settle(situation, source, target)


cdef Move choose_occupation(Situation* situation, Campaign* campaign) noexcept nogil:
    cdef int least = situation.state.turn.occupy_min
    cdef int most = armies_on(situation, situation.state.turn.occupy_from) - 1
    if least == most:
        return Move(OCCUPY, 0, 0, most)
    cdef float armies = armies_to_advance(situation, campaign) + <float>0.5
    return Move(OCCUPY, 0, 0, <int>lesser(greater(armies, least), most))


cdef int armies_to_send(
    Situation* situation, const Pull* pull, int source, int target
) noexcept nogil:
    cdef int armies = min(
        armies_on(situation, source) - <int>garrison_of(situation, source),
        movable_armies(situation.state, source, target),
    )
    cdef int lacking = <int>garrison_of(situation, pull.front) - armies_on(situation, pull.front)
    if lacking > 0 and not pull.inland:
        return min(armies, max(lacking, armies // 8))
    return armies


cdef Move gift_from(const Situation* situation, int source) noexcept nogil:
    """Hands a stack that teammates have shut in to the largest of their fronts within reach."""
    cdef const State* state = situation.state
    cdef uint64_t[<int>MAX_WORDS] targets
    cdef Move gift = Move(FORTIFY, source, source, 0)
    if armies_on(situation, source) < 2:
        return gift
    fortify_targets(state, source, targets)
    cdef int target = next_bit(targets, state.board.words, -1)
    while target >= 0:
        if not is_mine(situation, target) and can_attack(state, target) and (
            not gift.armies or armies_on(situation, target) > armies_on(situation, gift.target)
        ):
            gift.target, gift.armies = target, movable_armies(state, source, target)
        target = next_bit(targets, state.board.words, target)
    return gift


cdef Move choose_fortification(Situation* situation) noexcept nogil:
    cdef const State* state = situation.state
    cdef int rule = situation.board.rules.fortify
    cdef Move best = Move(END_TURN, 0, 0, 0), gift
    if rule == NO_FORTIFY:
        return best
    cdef bint any_distance = rule == CONNECTED or rule == UNLIMITED
    cdef Pull[<int>MAX_TERRITORIES] pulls
    cdef int source = next_held(state, situation.me, -1), target, armies
    cdef float top = 0, gain
    find_pulls(situation, pulls, LEAP_COST if any_distance else STEP_COST)
    while source >= 0:
        target = pulls[source].front if any_distance else pulls[source].step
        # Nothing leaves a territory that has been fortified, so that unlimited moves end.
        if target != source and not (rule == UNLIMITED and already_moved(state, source)):
            armies = armies_to_send(situation, &pulls[source], source, target)
            if armies > 0:
                gain = INLAND_URGE if pulls[source].inland else lesser(
                    pulls[source].force
                    - appeal_of(situation, source, armies_on(situation, source)),
                    INLAND_URGE,
                )
                if armies * gain > top:
                    top, best = armies * gain, Move(FORTIFY, source, target, armies)
        elif state.board.has_teams and pulls[source].force == INLAND:
            gift = gift_from(situation, source)
            if gift.armies * INLAND_URGE > top:
                top, best = gift.armies * INLAND_URGE, gift
        source = next_held(state, situation.me, source)
    return best
