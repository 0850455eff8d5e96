from searchrisk._core.advice.ways cimport Way
from searchrisk._core.game.state cimport State
from searchrisk._core.search.tree cimport Tree


cdef list aims_of(Tree tree, const State* root, const Way* way)
cdef double hold_chance(const State* state, int index) noexcept nogil
cdef list threats_in(Tree tree, const State* root, const State* after)
