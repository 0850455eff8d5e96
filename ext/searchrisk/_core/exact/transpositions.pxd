# The transposition table. Threads share it without locks: a torn entry fails its checksum.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from searchrisk._core.game.rules cimport Move

cdef enum:
    BUSY_SLOTS = 1024


cdef struct Entry:
    double lower  # bounds on the searched value
    double upper
    double estimate  # the evaluator's value, or -1 if it has not been asked
    Move move  # the best one, if there is one
    short depth  # -1 if only the estimate is known
    short has_move


cdef struct Slot:  # one cache line
    uint64_t check  # the key, xor the generation, xor the entry's words
    uint64_t words[5]
    uint64_t unused[2]


cdef struct Transpositions:
    Slot* slots
    # For each slot, a few bits of its key, or 0 if it is empty. Most probes find nothing, and
    # these answer them from the processor's nearest cache.
    uint8_t* tags
    uint64_t mask
    uint64_t generation  # a new one for each search, so that no old entry passes its check
    uint64_t busy[BUSY_SLOTS]  # keys that some thread is searching now
    void* memory
    uint32_t capacity


cdef bint begin_generation(Transpositions* table, double expected_nodes) noexcept nogil


cdef inline uint8_t tag_of(uint64_t key) noexcept nogil:
    return (key >> 56) | 1


cdef inline uint64_t checksum(const Transpositions* table, const uint64_t* words) noexcept nogil:
    return (
        table.generation ^ words[0] ^ (words[1] * 3) ^ (words[2] * 5) ^ words[3] ^ (words[4] * 7)
    )


cdef inline bint read_slot(
    const Transpositions* table, uint64_t index, uint64_t key, Entry* entry
) noexcept nogil:
    cdef uint64_t[5] words
    if table.tags[index] != tag_of(key):
        return False
    memcpy(words, table.slots[index].words, sizeof(words))
    if table.slots[index].check != key ^ checksum(table, words):
        return False
    memcpy(entry, words, sizeof(Entry))
    return True


cdef inline void probe(const Transpositions* table, uint64_t key, Entry* entry) noexcept nogil:
    """Fills `entry`, with a blank one if the key is not there."""
    cdef uint64_t index = key & table.mask
    if not (read_slot(table, index, key, entry) or read_slot(table, index ^ 1, key, entry)):
        entry[0] = Entry(0, 1, -1, Move(0, 0, 0, 0), -1, False)


cdef inline int depth_in(const Slot* slot) noexcept nogil:
    cdef Entry entry
    memcpy(&entry, slot.words, sizeof(Entry))
    return entry.depth


cdef inline uint64_t slot_for(const Transpositions* table, uint64_t key) noexcept nogil:
    """Of the key's two slots: its own, else an empty one, else the shallower."""
    cdef uint64_t index = key & table.mask, other = index ^ 1
    cdef Entry entry
    if table.tags[index] == 0 or read_slot(table, index, key, &entry):
        return index
    if table.tags[other] == 0 or read_slot(table, other, key, &entry):
        return other
    return other if depth_in(&table.slots[other]) < depth_in(&table.slots[index]) else index


cdef inline void store(Transpositions* table, uint64_t key, const Entry* entry) noexcept nogil:
    cdef uint64_t index = slot_for(table, key)
    cdef uint64_t[5] words
    memcpy(words, entry, sizeof(words))
    memcpy(table.slots[index].words, words, sizeof(words))
    table.slots[index].check = key ^ checksum(table, words)
    table.tags[index] = tag_of(key)
