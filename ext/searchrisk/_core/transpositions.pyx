"""Sizes the transposition table."""

from libc.stdlib cimport calloc, free

cdef enum:
    FEWEST_SLOTS = 1024
    MOST_SLOTS = 2097152  # 128 MB


cdef bint begin_generation(Table* table, double expected_nodes) noexcept nogil:
    """Empties the table; false if memory runs out. Release it with free(table.memory).

    A short search uses only the start of the memory, which stays in the processor's cache.
    """
    cdef uint32_t wanted = FEWEST_SLOTS
    while wanted < 1.5 * expected_nodes and wanted < MOST_SLOTS:
        wanted *= 2
    if wanted > table.capacity:
        free(table.memory)
        table.capacity = 0
        table.memory = calloc(wanted + 2, sizeof(Slot))
        if table.memory == NULL:
            return False
        table.capacity = wanted
        table.slots = <Slot*>((<size_t>table.memory + 127) & ~<size_t>127)
    table.mask = wanted - 1
    table.generation += 1
    return True
