from searchrisk._core.fuzzy.campaigns cimport Campaign
from searchrisk._core.fuzzy.survey cimport Survey
from searchrisk._core.rules cimport Move

# Hears of an attack whose readings are in the survey.
ctypedef void (*AttackVisitor)(void* context, Survey* survey, Move attack) noexcept nogil

cdef void visit_attacks(Survey* survey, AttackVisitor visit, void* context) noexcept nogil
cdef bint campaign_attack(Survey* survey, Campaign* campaign, Move* attack) noexcept nogil
cdef Move choose_attack(Survey* survey, Campaign* campaign) noexcept nogil
