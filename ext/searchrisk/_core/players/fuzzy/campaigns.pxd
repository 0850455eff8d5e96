from searchrisk._core.players.fuzzy.situation cimport Situation
from searchrisk._core.routes.planner cimport Route


cdef struct Campaign:
    Route* route  # of the best campaign so far
    Route* draft
    float will
    float in_hand
    bint all_in  # it leaves no garrisons behind


cdef bint choose_kill(Campaign* campaign, Situation* situation, float in_hand) noexcept nogil
cdef bint choose_campaign(Campaign* campaign, Situation* situation, float in_hand) noexcept nogil
