from searchrisk._core.game.board cimport PackedBoard
from searchrisk._core.game.rules cimport Luck, Move
from searchrisk._core.game.state cimport State


cdef class Game:
    cdef readonly PackedBoard packed
    cdef State* state

    cdef Move legal(self, move) except *
    cdef Luck possible_luck(self, Move move, int stack, int defenders, card) except *
    cdef Game after(self, Move move, const Luck* luck)


cdef Game snapshot(PackedBoard packed, const State* state)
cdef Move read_move(move) except *


cdef inline tuple write_move(Move move):
    return move.kind, move.source, move.target, move.armies
