from searchrisk._core.advice.adviser cimport Adviser
from searchrisk._core.advice.ways cimport Way
from searchrisk._core.game.game cimport Game
from searchrisk._core.game.rules cimport Move


cdef tuple likeliest_steps(Adviser adviser, Game game, const Way* way, Move first)
