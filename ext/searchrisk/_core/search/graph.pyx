"""The memory of a graph. It is handed out in order, and taken back all at once."""

from libc.stdlib cimport free, malloc
from libc.string cimport memset

from searchrisk._core.search.team cimport out_of_memory

cdef enum:
    BLOCK_SIZE = 262144  # far more than the largest thing that is asked for
    FEWEST_SLOTS = 64
    MOST_SLOTS = 262144


cdef int clear_graph(Graph* graph, double expected_nodes) except -1 nogil:
    """A short search uses only the start of the table, which stays in the processor's cache."""
    cdef uint64_t slots = FEWEST_SLOTS
    while slots < expected_nodes and slots < MOST_SLOTS:
        slots *= 2
    if slots > graph.table_size:
        free(graph.table)
        graph.table, graph.table_size = <Node**>malloc(slots * sizeof(Node*)), 0
        if graph.table == NULL:
            out_of_memory()
        graph.table_size = slots
    memset(graph.table, 0, slots * sizeof(Node*))
    graph.mask, graph.block, graph.used = slots - 1, NULL, BLOCK_SIZE
    return 0


cdef void free_graph(Graph* graph) noexcept nogil:
    cdef Block* block
    while graph.first_block != NULL:
        block, graph.first_block = graph.first_block, graph.first_block.next
        free(block)
    free(graph.table)


cdef void* allocate(Graph* graph, size_t size) except NULL nogil:
    cdef Block** link
    size = (size + 7) & ~<size_t>7
    if graph.used + size > BLOCK_SIZE:
        link = &graph.first_block if graph.block == NULL else &graph.block.next
        if link[0] == NULL:
            link[0] = <Block*>malloc(BLOCK_SIZE)
            if link[0] == NULL:
                out_of_memory()
            link[0].next = NULL
        graph.block, graph.used = link[0], sizeof(Block)
    graph.used += size
    return <char*>graph.block + graph.used - size
