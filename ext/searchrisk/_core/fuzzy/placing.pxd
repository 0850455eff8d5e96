from searchrisk._core.fuzzy.campaigns cimport Campaign
from searchrisk._core.fuzzy.survey cimport Survey
from searchrisk._core.rules cimport Move

cdef float INLAND  # the appeal of a territory that touches nobody else's

cdef float appeal_of(Survey* survey, int index, int armies) noexcept nogil
cdef Move choose_claim(Survey* survey) noexcept nogil
cdef Move choose_capital(Survey* survey) noexcept nogil
cdef Move choose_placement(Survey* survey, Campaign* campaign) noexcept nogil
cdef bint choose_trade(Survey* survey, Campaign* campaign, Move* trade) noexcept nogil
