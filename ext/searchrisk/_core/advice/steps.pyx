"""Spells a way out as moves, each legal after the likeliest ending of those before it."""

cimport cython
from libc.stdint cimport INT64_MAX
from libc.stdlib cimport abs, free

from searchrisk._core.advice.lookahead cimport search_briefly
from searchrisk._core.advice.trials cimport has_lines
from searchrisk._core.advice.ways cimport begin_way
from searchrisk._core.battle.endings cimport Ending, battle_endings, most_endings
from searchrisk._core.game.game cimport write_move
from searchrisk._core.game.legal cimport movable_armies, objection, trade_is_due, trade_is_forced
from searchrisk._core.game.rules cimport (
    ATTACK,
    END_ATTACK,
    END_TURN,
    FORTIFY,
    OCCUPY,
    PLACE,
    Luck,
    attack_chance,
)
from searchrisk._core.game.state cimport (
    ATTACKING,
    FORTIFYING,
    OVER,
    UNKNOWN,
    Card,
    State,
    Territory,
)
from searchrisk._core.search.candidates cimport Candidate
from searchrisk._core.search.outcomes cimport Outcome, likeliest_of, reserve_outcomes
from searchrisk._core.search.transpositions cimport Transpositions
from searchrisk._core.search.tree cimport Tree
from searchrisk._core.search.walks cimport (
    LONGEST_WALK,
    Walk,
    begin_walk,
    best_known_move,
    list_searched_outcomes,
    stay,
    walk_into,
)

cdef enum:
    NODES_TO_GO_ON = 150  # where the search's own line ends
    LARGEST_PLANNED_BATTLE = 2000  # armies; a larger one is planned by its mean ending


cdef Move fit_to(const State* real, const State* searched, Move move) noexcept:
    """The searched line has rounded armies. A move that sent them all still sends them all."""
    cdef int most, searched_most
    if move.kind == OCCUPY and real.turn.phase == searched.turn.phase:
        most = real.territories[real.turn.occupy_from].armies - 1
        searched_most = searched.territories[searched.turn.occupy_from].armies - 1
        if move.armies == searched_most:
            move.armies = most
        elif move.armies == searched.turn.occupy_min:
            move.armies = real.turn.occupy_min
        move.armies = max(real.turn.occupy_min, min(move.armies, most))
    elif move.kind == FORTIFY:
        most = movable_armies(real, move.source, move.target)
        searched_most = movable_armies(searched, move.source, move.target)
        move.armies = min(move.armies, most) if move.armies < searched_most else most
    return move


cdef Luck likeliest_luck(Tree tree, const State* real, Move move, int outcomes) noexcept:
    """Expects the searched outcomes to be listed in the tree."""
    cdef const Outcome* listed = tree.outcomes.items + tree.outcomes.count
    cdef Luck luck = listed[likeliest_of(listed, outcomes)].luck
    cdef int index
    if move.kind != ATTACK:
        return luck
    cdef const Territory* target = &real.territories[move.target]
    cdef int stack = real.territories[move.source].armies
    luck.stack, luck.defenders = min(luck.stack, stack), min(luck.defenders, target.armies)
    if stack + target.armies > LARGEST_PLANNED_BATTLE or not reserve_outcomes(
        &tree.outcomes, most_endings(stack, target.armies)
    ):
        return luck
    cdef Ending* endings = tree.outcomes.endings
    cdef double most = 0
    for index in range(
        battle_endings(target.battle, stack, target.armies, move.armies, endings)
    ):
        if endings[index].chance > most:
            most = endings[index].chance
            luck.stack, luck.defenders = endings[index].stack, endings[index].defenders
    return luck


cdef int nearest_outcome(Tree tree, int outcomes, Luck luck) noexcept:
    cdef const Outcome* listed = tree.outcomes.items + tree.outcomes.count
    cdef int best = 0, least = 0x7FFFFFFF, index, distance
    for index in range(outcomes):
        distance = (
            abs(listed[index].luck.stack - luck.stack)
            + abs(listed[index].luck.defenders - luck.defenders)
            + 10_000_000 * ((listed[index].luck.defenders > 0) != (luck.defenders > 0))
        )
        if distance < least:
            best, least = index, distance
    return best


@cython.final
cdef class Script:
    cdef Tree tree
    cdef Game game  # after the steps so far
    cdef int serial  # of the turn
    cdef bint merges  # placements on one territory into one step
    cdef list steps
    cdef list placements  # the steps that have placed from the armies now in hand
    cdef Walk walk
    cdef Transpositions table

    def __dealloc__(self):
        free(self.table.memory)

    cdef bint goes_on(self) noexcept:
        cdef const State* state = self.game.state
        return (
            state.turn.mover == self.tree.hero
            and state.turn.serial == self.serial
            and state.turn.phase != OVER
            and len(self.steps) < LONGEST_WALK
            and trade_is_due(state) == trade_is_forced(state)  # or unknown cards are to be traded
        )

    cdef add(self, Move move, Luck luck):
        odds = attack_chance(self.game.state, move) if move.kind == ATTACK else None
        in_hand = self.game.state.turn.to_place
        step = [self.game, write_move(move), odds]
        self.game = self.game.after(move, &luck)
        for earlier in self.placements if move.kind == PLACE and self.merges else ():
            if earlier[1][2] == move.target:
                earlier[1] = PLACE, 0, move.target, earlier[1][3] + move.armies
                break
        else:
            self.steps.append(step)
            self.placements.append(step)
        if move.kind != PLACE or move.armies == in_hand:
            self.placements = []

    cdef bint follow(self, Move searched, Move move) except -1:
        """Along the tree's line, as far as it fits the real game. Returns whether it did at all."""
        cdef int outcomes
        cdef bint has_moved = False
        cdef Luck luck
        while objection(self.game.state, move) == NULL and len(self.steps) < LONGEST_WALK:
            outcomes = list_searched_outcomes(self.tree, &self.walk, searched)
            if outcomes == 0:
                break
            luck, has_moved = likeliest_luck(self.tree, self.game.state, move, outcomes), True
            self.add(move, luck)
            if not self.goes_on():
                break
            walk_into(self.tree, &self.walk, searched, nearest_outcome(self.tree, outcomes, luck))
            if not best_known_move(self.tree, &self.walk, &searched):
                break
            move = fit_to(self.game.state, self.tree.state, searched)
        stay(self.tree, &self.walk)
        return has_moved

    cdef bint search_on(self) except -1:
        cdef int plans = self.tree.candidates.plans.count
        cdef Candidate best
        self.tree.return_to(self.game.state)
        if not search_briefly(self.tree, &self.table, NODES_TO_GO_ON, &best):
            return False
        begin_walk(self.tree, &self.walk, &best, 0)
        self.walk.plans = plans
        return self.follow(best.move, best.move)


cdef tuple likeliest_steps(Adviser adviser, Game game, const Way* way, Move first):
    """The steps, each [game, move, an attack's chance], and the game after them.

    `first` stands in for the way's first move. Where its search stopped, the turn ends; but where
    there was time to look ahead, brief searches go on, as they did then.
    """
    cdef Tree tree = adviser.team.leader
    cdef Script script = Script()
    cdef Luck no_luck = Luck(0, 0, Card(UNKNOWN, -1), False)
    cdef int index
    cdef bint searches_on = has_lines(&adviser.trials)
    script.tree, script.game, script.serial, script.steps = tree, game, game.state.turn.serial, []
    script.merges, script.placements = not adviser.is_exact, []
    for index in range(way.branch.length):
        script.add(way.branch.opening[index], no_luck)
    begin_way(tree, &script.walk, way)
    script.follow(way.first.move, way.first.move if way.branch.length else first)
    adviser.team.allow(adviser.deadline, INT64_MAX)
    while not adviser.is_exact and script.goes_on():
        if searches_on and not tree.must_stop() and script.search_on():
            continue
        if script.game.state.turn.phase not in (ATTACKING, FORTIFYING):
            break
        index = END_ATTACK if script.game.state.turn.phase == ATTACKING else END_TURN
        script.add(Move(index, 0, 0, 0), no_luck)
    tree.table, tree.candidates.is_brief = &adviser.team.table, False
    tree.return_to(adviser.root)
    return script.steps, script.game
