from searchrisk._core.game.game cimport Game
from searchrisk._core.game.rules cimport Move
from searchrisk._core.game.state cimport State
from searchrisk._core.search.tree cimport Tree

cdef Move with_retreat(const State* state, Move move) noexcept nogil
cdef tuple report(Tree tree, Game game, int depth, extra_moves)
