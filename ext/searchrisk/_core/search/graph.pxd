# What a search of one turn has found so far: positions, the moves between them, and their values.

from libc.stdint cimport int16_t, uint8_t, uint64_t

from searchrisk._core.game.board cimport MAX_PLAYERS
from searchrisk._core.game.rules cimport Move
from searchrisk._core.routes.plans cimport Plan
from searchrisk._core.search.outcomes cimport Outcome

cdef enum:
    NO_MOVE = -1  # the kind of an edge that only enters or leaves a plan
    UNTRIED = -1  # as an effort


cdef struct Child:  # one outcome of a move
    Outcome outcome
    Node* node  # NULL if Star1 has made it needless so far
    float share  # of the move's effort


cdef struct Edge:
    Edge* next
    Move move
    float prior  # how likely the filter finds it, against the node's likeliest move
    float effort  # that it has been searched with
    float first_value  # in log odds, at the first look
    float caution  # in log odds, what the move must gain to be preferred
    double value
    Child* children  # the mover's best first
    const Plan* plan  # that the children follow, or NULL
    int16_t aim  # of the plan that it enters, which is made only when the edge is first tried
    int16_t child_count
    uint8_t buckets  # that the conquests are merged into
    uint8_t is_bound  # Star1 cut it off, so the value may be too high
    uint8_t has_variants


cdef struct Node:
    uint64_t key
    Node* collision  # the next in its slot of the table
    double value
    float chances[MAX_PLAYERS]  # of each seat, if the mover makes the best moves
    Edge* edges
    Edge* best  # NULL at a leaf
    const Plan* plan  # that the mover is following, or NULL
    float effort
    float crowd  # how many moves as likely as the first are listed so far
    float top_logit  # of the filter, among its moves
    int16_t plan_step
    uint8_t breadth  # how many of its moves are listed
    uint8_t may_stop  # the evaluator can judge it as the end of the turn
    int visit  # the last walk that came by, and the step of a policy that it made of the node
    int step


cdef struct Block:  # of memory, which follows it
    Block* next


cdef struct Graph:
    Node** table  # the transposition table, by Zobrist key
    uint64_t mask
    uint64_t table_size
    Block* first_block
    Block* block
    size_t used  # of that block


cdef int clear_graph(Graph* graph, double expected_nodes) except -1 nogil
cdef void free_graph(Graph* graph) noexcept nogil
cdef void* allocate(Graph* graph, size_t size) except NULL nogil


cdef inline Node* find_node(const Graph* graph, uint64_t key) noexcept nogil:
    cdef Node* node = graph.table[key & graph.mask]
    while node != NULL and node.key != key:
        node = node.collision
    return node


cdef inline void file_node(Graph* graph, Node* node, uint64_t key) noexcept nogil:
    node.key, node.collision = key, graph.table[key & graph.mask]
    graph.table[key & graph.mask] = node


cdef inline double merit_of(const Edge* edge) noexcept nogil:
    """What a long shot seems to gain is mostly the evaluator's error, so it has to gain clearly."""
    return edge.value - edge.caution * edge.value * (1 - edge.value)


cdef inline const Child* likeliest_child(const Edge* edge) noexcept nogil:
    """Of a battle's likelier side. NULL if that was never searched."""
    cdef double conquest = 0
    cdef const Child* best = NULL
    cdef int index
    for index in range(edge.child_count):
        if edge.children[index].outcome.defenders == 0:
            conquest += edge.children[index].outcome.chance
    for index in range(edge.child_count):
        if (edge.children[index].outcome.defenders == 0) == (conquest >= 0.5) and (
            best == NULL or edge.children[index].outcome.chance > best.outcome.chance
        ):
            best = &edge.children[index]
    return best if best != NULL and best.node != NULL else NULL


cdef inline Move first_move(const Edge* edge) noexcept nogil:
    """Of an edge that has been searched: its own, or that of the plan which it enters."""
    while edge.move.kind == NO_MOVE:
        edge = edge.children[0].node.best
    return edge.move
