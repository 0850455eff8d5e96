from searchrisk._core.game.rules cimport Move
from searchrisk._core.advice.ways cimport Way
from searchrisk._core.search.team cimport Team


cdef Move with_retreat(Team team, const Way* way) noexcept nogil
