from searchrisk._core.routes cimport Route
from searchrisk._core.fuzzy.survey cimport Survey


cdef struct Campaign:
    Route* route  # of the best campaign so far
    Route* draft
    float will
    float in_hand
    bint all_in  # it leaves no garrisons behind


cdef bint choose_kill(Campaign* campaign, Survey* survey, float in_hand) noexcept nogil
cdef bint choose_campaign(Campaign* campaign, Survey* survey, float in_hand) noexcept nogil
