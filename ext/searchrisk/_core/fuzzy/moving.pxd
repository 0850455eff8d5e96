from searchrisk._core.fuzzy.campaigns cimport Campaign
from searchrisk._core.fuzzy.survey cimport Survey
from searchrisk._core.rules cimport Move


cdef Move choose_occupation(Survey* survey, Campaign* campaign) noexcept nogil
cdef Move choose_fortification(Survey* survey) noexcept nogil
