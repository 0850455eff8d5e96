from searchrisk._core.game.rules cimport Move
from searchrisk._core.players.fuzzy.campaigns cimport Campaign
from searchrisk._core.players.fuzzy.situation cimport Situation


cdef Move choose_occupation(Situation* situation, Campaign* campaign) noexcept nogil
cdef Move choose_fortification(Situation* situation) noexcept nogil
