from searchrisk._core.game.rules cimport Move
from searchrisk._core.players.fuzzy.campaigns cimport Campaign
from searchrisk._core.players.fuzzy.situation cimport Situation

cdef float INLAND  # the appeal of a territory that touches nobody else's

cdef float appeal_of(Situation* situation, int index, int armies) noexcept nogil
cdef Move choose_claim(Situation* situation) noexcept nogil
cdef Move choose_capital(Situation* situation) noexcept nogil
cdef Move choose_placement(Situation* situation, Campaign* campaign) noexcept nogil
cdef bint choose_trade(Situation* situation, Campaign* campaign, Move* trade) noexcept nogil
