"""The list of moves that a node searches: filling it, filtering it and ordering it."""

from libc.stdlib cimport realloc
from libc.string cimport memmove

from searchrisk._core.base.rng cimport scramble
from searchrisk._core.game.goals cimport spared_by
from searchrisk._core.game.legal cimport visit_moves
from searchrisk._core.game.rules cimport ATTACK

cdef enum:
    MOST_CANDIDATES = 4194304
    MOST_SORTED = 256  # of a longer list, only this many of the best are put in order

cdef Candidate DISCARDED  # takes the writes for a candidate that did not fit


cdef Candidate* push(Candidates* candidates, Move move) noexcept nogil:
    """The pointer holds only until the next push."""
    cdef int capacity = max(2 * candidates.capacity, 1024)
    cdef void* larger = NULL
    if candidates.count == candidates.capacity:
        if capacity <= MOST_CANDIDATES:
            larger = realloc(candidates.items, capacity * sizeof(Candidate))
        if larger == NULL:
            candidates.overflowed = True
            return &DISCARDED
        candidates.items, candidates.capacity = <Candidate*>larger, capacity
    candidates.items[candidates.count] = Candidate(move, 0, 0, NULL, UNSEEN, 0, 0, False, False)
    candidates.count += 1
    return &candidates.items[candidates.count - 1]


cdef bint push_every_amount(void* candidates, Move move, int most) noexcept nogil:
    while move.armies <= most and not (<Candidates*>candidates).overflowed:
        push(<Candidates*>candidates, move)
        move.armies += 1
    return not (<Candidates*>candidates).overflowed


cdef void list_every_move(Candidates* candidates, const State* state) noexcept nogil:
    """But for the attacks that would break a truce."""
    cdef unsigned spared = spared_by(state, state.turn.mover)
    cdef int first = candidates.count, index
    cdef Move move
    visit_moves(state, push_every_amount, candidates)
    if not spared:
        return
    for index in range(first, candidates.count):
        move = candidates.items[index].move
        if move.kind != ATTACK or not (spared >> state.territories[move.target].owner) & 1:
            candidates.items[first] = candidates.items[index]
            first += 1
    candidates.count = first


cdef Candidate* push_recalled(
    Candidates* candidates, Move move, uint64_t surroundings
) noexcept nogil:
    """Like `push`, with the promise that the move last showed in such surroundings."""
    cdef Candidate* candidate = push(candidates, move)
    cdef uint32_t signature = <uint32_t>scramble(
        surroundings << 24 | move.kind << 20 | move.source << 10 | move.target
    ) | 0x80000000u
    cdef const Recollection* known = &candidates.memory[signature % MEMORY_SLOTS]
    candidate.signature = signature
    if known.signature == signature:
        candidate.promise = known.gain
    return candidate


cdef void keep_promising(Candidates* candidates, int first, int known, int new) noexcept nogil:
    """Keeps at most `new` unseen moves, then the best `known` others, in that order."""
    cdef Candidate* items = candidates.items
    cdef int unseen = 0, end = first
    cdef int index, place
    cdef Candidate moving
    for index in range(first, candidates.count):
        moving = items[index]
        unseen += moving.promise >= UNSEEN
        place = end
        while place > first and items[place - 1].promise < moving.promise:
            items[place] = items[place - 1]
            place -= 1
        items[place] = moving
        end = min(end + 1, first + unseen + known)
    candidates.count = end
    if unseen > new:
        for index in range(first + unseen, end):
            items[index - unseen + new] = items[index]
        candidates.count -= unseen - new


cdef void bring_forward(Candidates* candidates, int index, int place) noexcept nogil:
    cdef Candidate* items = candidates.items
    cdef Candidate moving = items[index]
    memmove(items + place + 1, items + place, (index - place) * sizeof(Candidate))
    items[place] = moving


cdef inline void raise_into_place(Candidate* items, int place) noexcept nogil:
    cdef Candidate moving = items[place]
    while place > 0 and items[place - 1].value < moving.value:
        items[place] = items[place - 1]
        place -= 1
    items[place] = moving


cdef void sort_by_value(Candidate* items, int count) noexcept nogil:
    cdef int index, last = MOST_SORTED - 1
    for index in range(1, min(count, MOST_SORTED)):
        raise_into_place(items, index)
    # Backwards, as a long list is of rising amounts with rising values: few then have to move.
    for index in range(count - 1, last, -1):
        if items[index].value > items[last].value:
            items[index], items[last] = items[last], items[index]
            raise_into_place(items, last)
