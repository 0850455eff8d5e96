from searchrisk._core.advice.adviser cimport Adviser
from searchrisk._core.game.game cimport Game


cdef dict report(Adviser adviser, Game game, extra_moves)
