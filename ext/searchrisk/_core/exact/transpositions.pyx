"""Sizes the transposition table."""

from libc.stdlib cimport calloc, free
from libc.string cimport memset

# Probes land all over the table, and with small pages most of their time goes on finding the page.
cdef extern from *:
    """
    #ifdef __linux__
    #include <sys/mman.h>
    #define prefer_huge_pages(start, size) madvise(start, size, MADV_HUGEPAGE)
    #else
    #define prefer_huge_pages(start, size) 0
    #endif
    """
    int prefer_huge_pages(void* start, size_t size) noexcept nogil

cdef enum:
    HUGE_PAGE = 2097152
    FEWEST_SLOTS = 1024
    MOST_SLOTS = 2097152  # 128 MB


cdef bint begin_generation(Transpositions* table, double expected_nodes) noexcept nogil:
    """Empties the table; false if memory runs out. Release it with free(table.memory).

    A short search uses only the start of the memory, which stays in the processor's cache.
    """
    cdef uint32_t wanted = FEWEST_SLOTS
    cdef size_t size
    while wanted < 1.5 * expected_nodes and wanted < MOST_SLOTS:
        wanted *= 2
    if wanted > table.capacity:
        free(table.memory)
        table.capacity = 0
        size = max(wanted * sizeof(Slot), <size_t>HUGE_PAGE)
        table.memory = calloc(size + HUGE_PAGE + size // sizeof(Slot), 1)
        if table.memory == NULL:
            return False
        table.capacity = size // sizeof(Slot)
        table.slots = <Slot*>((<size_t>table.memory + HUGE_PAGE - 1) & ~<size_t>(HUGE_PAGE - 1))
        table.tags = <uint8_t*>(table.slots + table.capacity)
        prefer_huge_pages(table.slots, size)
    table.mask = wanted - 1
    table.generation += 1
    memset(table.tags, 0, wanted)
    return True
