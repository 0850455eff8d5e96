from libc.stdint cimport int64_t

from searchrisk._core.advice.ways cimport Ways
from searchrisk._core.search.deepening cimport Request
from searchrisk._core.search.team cimport Team

cdef enum:
    WAYS_A_SEARCH = 12


cdef struct Allowance:
    double seconds
    int64_t nodes
    bint for_quiet_ways  # also search "just take a card" and "sit still"
    int sequels  # first moves after which to search again


cdef void find_plain_ways(Team team, Ways* ways, const Request* request, int most) noexcept nogil
cdef void find_ways(
    Team team, Ways* ways, const Request* request, Allowance allowance
) noexcept nogil
