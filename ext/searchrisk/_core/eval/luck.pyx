"""Measures luck: the chances after the dice or the card, less their mean over what could come.

Both sides of that difference use one function of the outcome, so luck averages exactly zero however
good the evaluator is. Taking it from a result leaves the mean as it was, with less noise.
"""

from libc.math cimport fabs, sqrt
from libc.string cimport memset

from searchrisk._core.game.game cimport Game, snapshot
from searchrisk._core.battle.endings cimport battle_endings, most_endings
from searchrisk._core.eval.features.observer cimport start_observer
from searchrisk._core.game.board cimport NOBODY, lowest_bit
from searchrisk._core.game.cards cimport FULL_HAND, hand_size, is_set_aside, set_chance
from searchrisk._core.game.rules cimport ATTACK, OCCUPY, Undo, do_move, undo_move
from searchrisk._core.game.sides cimport can_attack
from searchrisk._core.game.state cimport ATTACKING, OCCUPYING, OVER, PLACING, UNKNOWN, WILD, Card

cdef double NEGLIGIBLE = 0.003  # a side this unlikely is left out
cdef double UNLIKELY = 0.15  # and one this unlikely is judged by a single ending
cdef double WIDE = 2.5  # a side with so large a deviation, in armies, is judged by three


cdef inline int lead_of(const Ending* ending) noexcept nogil:
    return ending.stack - ending.defenders


cdef void add_knot(Side* side, double lead) noexcept nogil:
    cdef const Ending* nearest = side.endings
    cdef int index
    for index in range(side.count):
        if fabs(lead_of(&side.endings[index]) - lead) < fabs(lead_of(nearest) - lead):
            nearest = &side.endings[index]
    if side.knots == 0 or lead_of(nearest) < lead_of(&side.knot[side.knots - 1]):
        side.knot[side.knots] = nearest[0]
        side.knots += 1


cdef Side make_side(const Ending* endings, int count) noexcept nogil:
    cdef Side side
    cdef double total = 0, squares = 0, lead
    cdef int index
    side.endings, side.count, side.chance, side.knots = endings, count, 0, 0
    for index in range(count):
        lead = lead_of(&endings[index])
        side.chance += endings[index].chance
        total += endings[index].chance * lead
        squares += endings[index].chance * lead * lead
    if side.chance < NEGLIGIBLE:
        side.chance = side.count = 0
        return side
    cdef double mean = total / side.chance
    cdef double spread = sqrt(max(squares / side.chance - mean * mean, 0))
    if side.chance >= UNLIKELY:
        add_knot(&side, mean + 1.2 * spread + 0.3)
    if side.chance < UNLIKELY or spread > WIDE:
        add_knot(&side, mean)
    if side.chance >= UNLIKELY:
        add_knot(&side, mean - 1.2 * spread - 0.3)
    return side


cdef inline void spread_on_knots(
    const Side* side, int lead, double weight, double* weights
) noexcept nogil:
    """An ending is worth what the straight line through the two nearest knots says."""
    if side.knots == 1:
        weights[0] += weight
        return
    cdef int upper = side.knots == 3 and lead < lead_of(&side.knot[1])
    cdef int high = lead_of(&side.knot[upper]), low = lead_of(&side.knot[upper + 1])
    cdef double share = <double>(lead - low) / (high - low)
    weights[upper] += weight * share
    weights[upper + 1] += weight * (1 - share)


cdef void count_deck(const State* state, int drawn, int* counts) noexcept nogil:
    """By kind, the cards that the one in the slot `drawn` could have been."""
    cdef unsigned long long held = 0
    cdef int kind, player, index
    for kind in range(4):
        counts[kind] = 0
    for index in range(state.board.territories):
        counts[state.board.card_kinds[index]] += not is_set_aside(state, index)
    counts[<int>WILD] = state.board.wilds
    for player in range(state.board.players):
        held |= state.turn.hands[player]
    held &= ~(1ULL << drawn)
    while held:
        kind = state.cards[lowest_bit(held)].kind
        if kind != UNKNOWN and not is_set_aside(state, state.cards[lowest_bit(held)].territory):
            counts[kind] = max(counts[kind] - 1, 0)
        held &= held - 1


cdef class LuckMeter:
    """Makes the moves of a game in which it sees every card, and adds up each player's luck."""

    def __cinit__(self, Evaluator evaluator not None):
        self.evaluator = evaluator

    def chances_of(self, Game game not None):
        """Each seat's chance, to one who sees every secret. A turn under way may go on."""
        cdef Game copy = snapshot(game.packed, game.state)
        cdef double[<int>MAX_PLAYERS] chances
        self.follow(copy.state, NOBODY)
        self.chances_in_turn(chances)
        return [chance for chance in chances[:game.state.board.players]]

    def luck_of(self, Game game not None, move, int stack, int defenders, card):
        """Each seat's, if the move turns out so. The arguments are those of Game.replay."""
        cdef Game copy = snapshot(game.packed, game.state)
        cdef Move checked = game.legal(move)
        cdef Luck luck = game.possible_luck(checked, stack, defenders, card)
        self.follow(copy.state, NOBODY)
        self.play(checked, &luck)
        return [each for each in self.luck[:game.state.board.players]]

    cdef void follow(self, State* state, int engine) noexcept nogil:
        self.state, self.engine = state, engine
        start_observer(&self.observer, state)
        memset(self.luck, 0, sizeof(self.luck))

    cdef void chances(self, double* out) noexcept nogil:
        self.evaluator.win_chances(&self.observer, self.state, self.engine, out)

    cdef void chances_in_turn(self, double* out) noexcept nogil:
        """After a battle, with the mover still to move, so that a kill half made counts."""
        cdef State* state = self.state
        cdef Luck none = Luck(0, 0, Card(UNKNOWN, -1))
        cdef Move move = Move(OCCUPY, 0, 0, state.turn.occupy_min)
        cdef bint occupies = state.turn.phase == OCCUPYING
        cdef Undo undo
        if occupies:
            if can_attack(state, state.turn.occupy_to):
                move.armies = state.territories[state.turn.occupy_from].armies - 1
            do_move(state, move, &none, &undo)
        cdef int phase = state.turn.phase
        if phase == ATTACKING:
            state.turn.phase = PLACING
        self.chances(out)
        state.turn.phase = phase
        if occupies:
            undo_move(state, &undo)

    cdef void play(self, Move move, const Luck* luck) noexcept nogil:
        cdef int mover = self.state.turn.mover
        cdef Undo undo
        if move.kind == ATTACK:
            self.add_dice(move, luck)
        do_move(self.state, move, luck, &undo)
        if undo.slot >= 0 and luck.card.kind != UNKNOWN and self.state.turn.phase != OVER:
            self.add_card(mover, undo.slot)

    cdef void add_dice(self, Move move, const Luck* luck) noexcept nogil:
        cdef const State* state = self.state
        cdef int stack = state.territories[move.source].armies
        cdef int defenders = state.territories[move.target].armies
        cdef int conquests = 0, index, which
        cdef double[<int>MOST_KNOTS] weights
        cdef Side[2] sides
        cdef const Side* side
        if most_endings(stack, defenders) > MOST_ENDINGS:
            return
        cdef int count = battle_endings(
            state.territories[move.target].battle, stack, defenders, move.armies, self.endings
        )
        while conquests < count and self.endings[conquests].defenders == 0:
            conquests += 1
        sides[0] = make_side(self.endings, conquests)
        sides[1] = make_side(self.endings + conquests, count - conquests)
        if sides[luck.defenders > 0].count == 0:
            return
        cdef double scale = 1 / (sides[0].chance + sides[1].chance)
        for which in range(2):
            side = &sides[which]
            memset(weights, 0, sizeof(weights))
            for index in range(side.count):
                spread_on_knots(
                    side, lead_of(&side.endings[index]), -scale * side.endings[index].chance,
                    weights,
                )
            if which == (luck.defenders > 0):
                spread_on_knots(side, luck.stack - luck.defenders, 1, weights)
            for index in range(side.knots):
                self.add_ending(move, &side.knot[index], weights[index])

    cdef void add_ending(self, Move move, const Ending* ending, double weight) noexcept nogil:
        cdef Luck luck = Luck(ending.stack, ending.defenders, Card(UNKNOWN, -1))
        cdef double[<int>MAX_PLAYERS] chances
        cdef Undo undo
        cdef int seat
        do_move(self.state, move, &luck, &undo)
        self.chances_in_turn(chances)
        undo_move(self.state, &undo)
        for seat in range(<int>MAX_PLAYERS):
            self.luck[seat] += weight * chances[seat]

    cdef void add_card(self, int player, int slot) noexcept nogil:
        """All that the evaluator sees of a card is whether it makes a set."""
        cdef Card* card = &self.state.cards[slot]
        cdef int drawn = card.kind, other = -1, others = 0, total = 0, kind, seat
        cdef double[<int>MAX_PLAYERS] with_drawn, with_other
        cdef int[4] counts
        if not 3 <= hand_size(self.state, player) < FULL_HAND:
            return
        cdef float has_set = set_chance(self.state, player, 0)
        count_deck(self.state, slot, counts)
        for kind in range(4):
            card.kind = kind
            total += counts[kind]
            if set_chance(self.state, player, 0) != has_set:
                other, others = kind, others + counts[kind]
        if others:
            card.kind = other
            self.chances(with_other)
        card.kind = drawn
        if others:
            self.chances(with_drawn)
            for seat in range(<int>MAX_PLAYERS):
                self.luck[seat] += (with_drawn[seat] - with_other[seat]) * others / total
