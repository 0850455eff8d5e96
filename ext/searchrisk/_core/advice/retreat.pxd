from searchrisk._core.game.rules cimport Move
from searchrisk._core.advice.ways cimport Way
from searchrisk._core.search.team cimport Team
from searchrisk._core.search.tree cimport Tree


cdef void add_retreat(Tree tree, Way* way) noexcept nogil
cdef Move with_retreat(Team team, const Way* way) noexcept nogil
