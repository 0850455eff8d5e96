# The transposition table. Threads share it without locks: a torn entry fails its checksum.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from searchrisk._core.rules cimport Move

cdef enum:
    BUSY_SLOTS = 1024
    NO_MOVE = -1


cdef struct Entry:
    double lower  # bounds on the searched value
    double upper
    double estimate  # the evaluator's value, or -1 if it has not been asked
    Move move  # the best one, if there is one
    short depth  # -1 if only the estimate is known
    short aim  # of the plan that the move starts; NO_MOVE if there is no move


cdef struct Slot:  # one cache line
    uint64_t check  # the key, xor the entry's words
    uint64_t generation
    uint64_t words[5]
    uint64_t unused


cdef struct Table:
    Slot* slots
    uint64_t mask
    uint64_t generation  # a new one for each search empties the table at no cost
    uint64_t busy[BUSY_SLOTS]  # keys that some thread is searching now
    void* memory
    uint32_t capacity


cdef bint begin_generation(Table* table, double expected_nodes) noexcept nogil


cdef extern from *:
    void fetch_early "__builtin_prefetch"(const void*) noexcept nogil


cdef inline void expect_probe(const Table* table, uint64_t key) noexcept nogil:
    fetch_early(&table.slots[key & table.mask])
    fetch_early(&table.slots[(key & table.mask) ^ 1])


cdef inline uint64_t checksum(const uint64_t* words) noexcept nogil:
    return words[0] ^ (words[1] * 3) ^ (words[2] * 5) ^ words[3] ^ (words[4] * 7)


cdef inline bint read_slot(
    const Table* table, const Slot* slot, uint64_t key, Entry* entry
) noexcept nogil:
    cdef uint64_t[5] words
    if slot.generation != table.generation:
        return False
    memcpy(words, slot.words, sizeof(words))
    if slot.check != key ^ table.generation ^ checksum(words):
        return False
    memcpy(entry, words, sizeof(Entry))
    return True


cdef inline bint probe(const Table* table, uint64_t key, Entry* entry) noexcept nogil:
    """Fills `entry`, with a blank one if the key is not there."""
    cdef uint64_t index = key & table.mask
    if read_slot(table, &table.slots[index], key, entry):
        return True
    if read_slot(table, &table.slots[index ^ 1], key, entry):
        return True
    entry[0] = Entry(0, 1, -1, Move(0, 0, 0, 0), -1, NO_MOVE)
    return False


cdef inline int slot_worth(const Table* table, const Slot* slot, uint64_t key) noexcept nogil:
    cdef Entry entry
    if slot.generation != table.generation:
        return -2
    if slot.check == key ^ table.generation ^ checksum(slot.words):
        return -3
    memcpy(&entry, slot.words, sizeof(Entry))
    return entry.depth


cdef inline void store(Table* table, uint64_t key, const Entry* entry) noexcept nogil:
    """Of the key's two slots, takes its own, else an empty one, else the shallower."""
    cdef Slot* slot = &table.slots[key & table.mask]
    cdef Slot* other = &table.slots[(key & table.mask) ^ 1]
    cdef uint64_t[5] words
    cdef int worth = slot_worth(table, slot, key)
    if worth >= -1 and slot_worth(table, other, key) < worth:
        slot = other
    memcpy(words, entry, sizeof(words))
    memcpy(slot.words, words, sizeof(words))
    slot.generation = table.generation
    slot.check = key ^ table.generation ^ checksum(words)
