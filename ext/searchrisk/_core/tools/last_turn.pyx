"""Solves a turn whose only aim is to take a number of territories out of a given set.

The search in tree.pyx counts depth and fights each battle to its end. This one has no depth, so it
values each position once, and it can afford to choose again after every roll of the dice.
"""

from libc.stdlib cimport free

from searchrisk._core.battle.endings cimport Ending, battle_endings, most_endings
from searchrisk._core.game.board cimport MAX_TERRITORIES
from searchrisk._core.game.game cimport Game, snapshot
from searchrisk._core.game.rules cimport ATTACK, OCCUPY, Luck, Move, Undo, do_move, undo_move
from searchrisk._core.game.sides cimport can_attack
from searchrisk._core.game.state cimport (
    OCCUPYING,
    OVER,
    UNKNOWN,
    Card,
    State,
    Territory,
    next_held,
    state_key,
)
from searchrisk._core.exact.moves cimport Choices, list_every_move

cdef enum:
    MOST_ENDINGS = 64


cdef class LastTurn:
    """Remembers every value, so use one for one board, one set of rules and one aim.

    With `retreats`, an attack may stop after any roll, to go on later or elsewhere.
    """

    cdef bint retreats
    cdef dict known
    cdef Choices choices
    cdef int needed
    cdef int[<int>MAX_TERRITORIES] detours

    def __cinit__(self, bint retreats):
        self.retreats, self.known = retreats, {}

    def __dealloc__(self):
        free(self.choices.items)

    def chance(self, Game game not None, int needed, list detours, move=None):
        """The chance of `needed` more conquests in the set, by best play after `move`, if given.

        `detours` has, for each territory, the fewest conquests outside the set on a way through it
        into the set. So it is 0 for the set's own.
        """
        cdef Game copy = snapshot(game.packed, game.state)
        self.choices.count, self.needed = 0, needed
        for index in range(min(len(detours), MAX_TERRITORIES)):
            self.detours[index] = detours[index]
        return self.best(copy.state) if move is None else self.after(copy.state, game.legal(move))

    cdef double best(self, State* state) except -1:
        cdef int first = self.choices.count, index
        cdef double value = 0
        cdef Move move
        if self.needed <= 0:
            return 1
        cdef int spare = free_armies(state) - self.needed
        if state.turn.phase == OVER or spare < 0:
            return 0
        key = state_key(state)
        known = self.known.get(key)
        if known is not None:
            return known
        list_every_move(&self.choices, state)
        if self.choices.overflowed:
            raise MemoryError
        for index in range(first, self.choices.count):
            move = self.choices.items[index].move
            if move.kind != ATTACK or self.detours[move.target] <= spare:
                value = max(value, self.after(state, move))
        self.choices.count = first
        self.known[key] = value
        return value

    cdef double after(self, State* state, Move move) except -1:
        cdef Ending[<int>MOST_ENDINGS] endings
        cdef Territory source, target
        cdef Luck luck = Luck(0, 0, Card(UNKNOWN, -1))
        cdef Undo undo
        cdef double value = 0
        cdef int count = 1, index
        cdef bint counts
        if move.kind == ATTACK:
            source, target = state.territories[move.source], state.territories[move.target]
            if most_endings(source.armies, target.armies) > MOST_ENDINGS:
                raise ValueError("a battle is too large to solve the turn")
            if self.retreats:
                move.armies = source.armies - 1
            count = battle_endings(
                target.battle, source.armies, target.armies, move.armies, endings
            )
            if count < 0:
                raise MemoryError
        elif move.kind == OCCUPY:
            endings[0] = Ending(0, 0, 1)
        else:
            return 0
        for index in range(count):
            luck.stack, luck.defenders = endings[index].stack, endings[index].defenders
            counts = move.kind == ATTACK and not luck.defenders and not self.detours[move.target]
            do_move(state, move, &luck, &undo)
            self.needed -= counts
            value += endings[index].chance * self.best(state)
            self.needed += counts
            undo_move(state, &undo)
        return value


cdef int free_armies(const State* state) noexcept nogil:
    """No fewer than the mover can still leave on conquests, each of which keeps one."""
    cdef int armies, total = 0
    cdef int index = next_held(state, state.turn.mover, -1)
    while index >= 0:
        armies = state.territories[index].armies
        if armies != 1 and (state.turn.phase == OCCUPYING or can_attack(state, index)):
            total += armies - 1
        index = next_held(state, state.turn.mover, index)
    return total
