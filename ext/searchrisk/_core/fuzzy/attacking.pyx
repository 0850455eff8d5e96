"""Whether to attack, and where."""

from searchrisk._core.board cimport CAPITALS, Board
from searchrisk._core.forecast cimport win_chance
from searchrisk._core.bounds cimport greater, lesser
from searchrisk._core.fuzzy.campaigns cimport choose_campaign
from searchrisk._core.routes cimport Route, Stop
from searchrisk._core.fuzzy.survey cimport (
    CAPITAL_STAKE,
    Readings,
    armies_on,
    cost_of,
    garrison_against,
    is_mine,
    judge_roughly,
    strength_of,
    threat_to,
    threat_without,
)
from searchrisk._core.rules cimport ATTACK, END_ATTACK
from searchrisk._core.state cimport Territory, holds_continent, next_held

cdef float HOPELESS = 0.25  # the rules are not asked about an attack with worse odds


cdef struct BestAttack:
    Move move
    float eagerness


cdef int bonus_broken(const Survey* survey, int target) noexcept nogil:
    cdef int owner = survey.state.territories[target].owner
    cdef int continent = survey.board.continent_of[target]
    if survey.reinforcement[owner] < 0:
        return 0
    if survey.board.rules.goal == CAPITALS and target in (
        survey.state.turn.capitals[owner], survey.state.turn.capitals[survey.me]
    ):
        return CAPITAL_STAKE
    return survey.board.bonus[continent] * holds_continent(survey.state, continent, owner)


cdef int borders_closed(const Survey* survey, int target) noexcept nogil:
    """The player's territories that only `target` can attack."""
    cdef const Board* board = survey.board
    cdef int count = 0, edge, index
    for edge in range(board.exits.start[target], board.exits.start[target + 1]):
        index = board.exits.items[edge]
        count += is_mine(survey, index) and survey.threats[index].foes == 1
    return count


cdef Move read_attack(Survey* survey, int source, int target) noexcept nogil:
    cdef Readings* readings = &survey.readings
    cdef const Territory* enemy = &survey.state.territories[target]
    cdef int stack = armies_on(survey, source)
    cdef float kept = garrison_against(survey, source, threat_without(survey, source, target))
    cdef float cost = cost_of(survey, target)
    threat = threat_to(survey, target)
    cdef float needed = kept + cost - 1 + garrison_against(survey, target, threat.worst)
    readings.cost = cost
    readings.surplus = (stack - needed) / greater(stack, needed)
    readings.exposure = win_chance(
        enemy.defense_dice, <int>threat.worst, <int>greater(1, stack - kept - cost + 1)
    )
    readings.mass = stack / <float>survey.largest
    readings.focus = survey.board.continent_of[target] == survey.focus
    readings.breaks = bonus_broken(survey, target)
    readings.frontier = (threat.foes > 0) - borders_closed(survey, target)
    readings.strength = strength_of(survey, enemy.owner)
    # A battle that has cost half the stack is thought over again.
    return Move(ATTACK, source, target, stack // 2)


cdef void visit_attacks(Survey* survey, AttackVisitor visit, void* context) noexcept nogil:
    cdef const Board* board = survey.board
    cdef const Territory* enemy
    cdef int source = next_held(survey.state, survey.me, -1), edge, last, target, attackers
    while source >= 0:
        attackers = armies_on(survey, source) - 1
        last = board.exits.start[source + 1] if attackers else 0
        for edge in range(board.exits.start[source], last):
            target = board.exits.items[edge]
            enemy = &survey.state.territories[target]
            if enemy.owner != survey.me:
                survey.readings.odds = win_chance(enemy.defense_dice, attackers, enemy.armies)
                if survey.readings.odds >= HOPELESS:
                    visit(context, survey, read_attack(survey, source, target))
        source = next_held(survey.state, survey.me, source)


cdef void keep_keenest(void* context, Survey* survey, Move attack) noexcept nogil:
    cdef BestAttack* best = <BestAttack*>context
    cdef float eagerness = judge_roughly(survey, &survey.mind.attack)
    if eagerness > 0.5:
        # Between attacks that the rules like equally, the cheaper.
        eagerness += <float>1e-3 / survey.readings.cost
        if eagerness > best.eagerness:
            best.move, best.eagerness = attack, eagerness


cdef bint campaign_attack(Survey* survey, Campaign* campaign, Move* attack) noexcept nogil:
    """The next battle of a campaign: the most doubtful stack first, and its side trips first."""
    if not choose_campaign(campaign, survey, 0):
        return False
    cdef Route* route = campaign.route
    cdef const Stop* stop
    cdef float least = 1e30, rank
    cdef int target, stack
    attack.kind = END_ATTACK
    for target in route.steps[:route.length]:
        stop = &route.stops[target]
        stack = armies_on(survey, stop.parent)
        if stop.parent == stop.root and stack > 1:
            rank = lesser(route.stops[stop.root].budget, 1000) + stop.load / (stop.load + 100)
            if rank < least:
                least, attack[0] = rank, Move(ATTACK, stop.parent, target, max(1, stack // 3))
    return attack.kind == ATTACK


cdef Move choose_attack(Survey* survey, Campaign* campaign) noexcept nogil:
    cdef BestAttack best = BestAttack(Move(END_ATTACK, 0, 0, 0), 0)
    cdef Move attack
    if campaign_attack(survey, campaign, &attack):
        return attack
    visit_attacks(survey, keep_keenest, &best)
    return best.move
