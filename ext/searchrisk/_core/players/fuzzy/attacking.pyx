"""Whether to attack, and where."""

from searchrisk._core.base.bounds cimport greater, lesser
from searchrisk._core.battle.forecast cimport win_chance
from searchrisk._core.game.board cimport CAPITALS, Board
from searchrisk._core.game.rules cimport ATTACK, END_ATTACK
from searchrisk._core.game.sides cimport may_attack_from
from searchrisk._core.game.state cimport Territory, holds_continent, next_held
from searchrisk._core.players.fuzzy.campaigns cimport choose_campaign
from searchrisk._core.players.fuzzy.situation cimport (
    CAPITAL_STAKE,
    Readings,
    armies_on,
    cost_of,
    garrison_against,
    is_mine,
    is_prey,
    judge_roughly,
    strength_of,
    threat_to,
    threat_without,
)
from searchrisk._core.routes.planner cimport Route, Stop

cdef float HOPELESS = 0.25  # the rules are not asked about an attack with worse odds


cdef struct BestAttack:
    Move move
    float eagerness


cdef int bonus_broken(const Situation* situation, int target) noexcept nogil:
    cdef int owner = situation.state.territories[target].owner
    cdef int continent = situation.board.continent_of[target]
    if situation.reinforcement[owner] < 0:
        return 0
    if situation.board.rules.goal == CAPITALS and target in (
        situation.state.turn.capitals[owner], situation.state.turn.capitals[situation.me]
    ):
        return CAPITAL_STAKE
    return situation.board.bonus[continent] * holds_continent(situation.state, continent, owner)


cdef int borders_closed(const Situation* situation, int target) noexcept nogil:
    """The player's territories that only `target` can attack."""
    cdef const Board* board = situation.board
    cdef int count = 0, edge, index
    for edge in range(board.exits.start[target], board.exits.start[target + 1]):
        index = board.exits.items[edge]
        count += is_mine(situation, index) and situation.threats[index].foes == 1
    return count


cdef Move read_attack(Situation* situation, int source, int target) noexcept nogil:
    cdef Readings* readings = &situation.readings
    cdef const Territory* enemy = &situation.state.territories[target]
    cdef int stack = armies_on(situation, source)
    cdef float kept = garrison_against(situation, source, threat_without(situation, source, target))
    cdef float cost = cost_of(situation, target)
    threat = threat_to(situation, target)
    cdef float needed = kept + cost - 1 + garrison_against(situation, target, threat.worst)
    readings.cost = cost
    readings.surplus = (stack - needed) / greater(stack, needed)
    readings.exposure = win_chance(
        enemy.battle, <int>threat.worst, <int>greater(1, stack - kept - cost + 1)
    )
    readings.mass = stack / <float>situation.largest
    readings.focus = situation.board.continent_of[target] == situation.focus
    readings.breaks = bonus_broken(situation, target)
    readings.frontier = (threat.foes > 0) - borders_closed(situation, target)
    readings.strength = strength_of(situation, enemy.owner)
    # A battle that has cost half the stack is thought over again.
    return Move(ATTACK, source, target, stack // 2)


cdef void visit_attacks(Situation* situation, AttackVisitor visit, void* context) noexcept nogil:
    cdef const Board* board = situation.board
    cdef const Territory* enemy
    cdef int source = next_held(situation.state, situation.me, -1), edge, last, target, attackers
    while source >= 0:
        attackers = (armies_on(situation, source) - 1) * may_attack_from(situation.state, source)
        last = board.exits.start[source + 1] if attackers else 0
        for edge in range(board.exits.start[source], last):
            target = board.exits.items[edge]
            enemy = &situation.state.territories[target]
            if is_prey(situation, target):
                situation.readings.odds = win_chance(enemy.battle, attackers, enemy.armies)
                if situation.readings.odds >= HOPELESS:
                    visit(context, situation, read_attack(situation, source, target))
        source = next_held(situation.state, situation.me, source)


cdef void keep_keenest(void* context, Situation* situation, Move attack) noexcept nogil:
    cdef BestAttack* best = <BestAttack*>context
    cdef float eagerness = judge_roughly(situation, &situation.mind.attack)
    if eagerness > 0.5:
        # Between attacks that the rules like equally, the cheaper.
        eagerness += <float>1e-3 / situation.readings.cost
        if eagerness > best.eagerness:
            best.move, best.eagerness = attack, eagerness


cdef bint campaign_attack(Situation* situation, Campaign* campaign, Move* attack) noexcept nogil:
    """The next battle of a campaign: the most doubtful stack first, and its side trips first."""
    if not choose_campaign(campaign, situation, 0):
        return False
    cdef Route* route = campaign.route
    cdef const Stop* stop
    cdef float least = 1e30, rank
    cdef int target, stack
    attack.kind = END_ATTACK
    for target in route.steps[:route.length]:
        stop = &route.stops[target]
        stack = armies_on(situation, stop.parent)
        if stop.parent == stop.root and stack > 1 and may_attack_from(situation.state, stop.root):
            rank = lesser(route.stops[stop.root].budget, 1000) + stop.load / (stop.load + 100)
            if rank < least:
                least, attack[0] = rank, Move(ATTACK, stop.parent, target, max(1, stack // 3))
    return attack.kind == ATTACK


cdef Move choose_attack(Situation* situation, Campaign* campaign) noexcept nogil:
    cdef BestAttack best = BestAttack(Move(END_ATTACK, 0, 0, 0), 0)
    cdef Move attack
    if campaign_attack(situation, campaign, &attack):
        return attack
    visit_attacks(situation, keep_keenest, &best)
    return best.move
