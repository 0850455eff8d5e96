from searchrisk._core.board cimport Setting
from searchrisk._core.rules cimport Luck, Move
from searchrisk._core.state cimport State


cdef class Game:
    cdef readonly Setting setting
    cdef State* state

    cdef Move legal(self, move) except *
    cdef Luck possible_luck(self, Move move, int stack, int defenders, card) except *
    cdef Game after(self, Move move, const Luck* luck)


cdef Game snapshot(Setting setting, const State* state)
cdef Move read_move(move) except *


cdef inline tuple write_move(Move move):
    return move.kind, move.source, move.target, move.armies
