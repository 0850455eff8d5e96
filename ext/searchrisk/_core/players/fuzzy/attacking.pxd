from searchrisk._core.game.rules cimport Move
from searchrisk._core.players.fuzzy.campaigns cimport Campaign
from searchrisk._core.players.fuzzy.situation cimport Situation

# Hears of an attack whose readings are in the situation.
ctypedef void (*AttackVisitor)(void* context, Situation* situation, Move attack) noexcept nogil

cdef void visit_attacks(Situation* situation, AttackVisitor visit, void* context) noexcept nogil
cdef bint campaign_attack(Situation* situation, Campaign* campaign, Move* attack) noexcept nogil
cdef Move choose_attack(Situation* situation, Campaign* campaign) noexcept nogil
