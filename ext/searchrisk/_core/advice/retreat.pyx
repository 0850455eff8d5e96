"""Finds the stack at which an attack that goes badly is no longer worth going on with."""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, uint64_t

from searchrisk._core.advice.ways cimport first_move
from searchrisk._core.game.rules cimport ATTACK, attack_chance
from searchrisk._core.game.state cimport set_armies
from searchrisk._core.search.candidates cimport Candidate
from searchrisk._core.search.transpositions cimport Entry, probe
from searchrisk._core.search.tree cimport NO_ALPHA, NO_BETA, move_key

cdef enum:
    LARGEST_STACK = 500  # for a search with a stop, which works out every ending at each visit

cdef float NEARLY_SURE = 0.99


cdef double gain_of(Tree tree, const Candidate* attack, int stack, int defenders) noexcept nogil:
    """Of going on, against stopping, once the battle has come to those armies."""
    cdef Move move = attack.move
    cdef int full_stack = tree.state.territories[move.source].armies
    cdef int all_defenders = tree.state.territories[move.target].armies
    set_armies(tree.state, move.source, stack)
    set_armies(tree.state, move.target, defenders)
    cdef double gain = tree.search_candidate(tree.node_key(0), attack, 0, NO_ALPHA, NO_BETA)
    gain -= tree.judge()
    set_armies(tree.state, move.source, full_stack)
    set_armies(tree.state, move.target, all_defenders)
    return gain


cdef int stop_for(Tree tree, const Way* way) noexcept nogil:
    """For its first move. Bad dice are taken to cost three armies for each two of the defender's.

    Where the attack's point lies deeper than this look, it stops once its gain has fallen further.
    """
    cdef Move move = first_move(way)
    if move.kind != ATTACK or move.armies > 1:
        return move.armies
    cdef int stack = tree.state.territories[move.source].armies
    cdef int defenders = tree.state.territories[move.target].armies
    cdef int low = 1, high = stack - 2, middle, left
    if high <= low or attack_chance(tree.state, move) > NEARLY_SURE:
        return move.armies
    tree.candidates.restraint = way.branch.restraint
    cdef double too_little = min(2 * gain_of(tree, &way.first, stack, defenders), 0), gain
    while low < high:
        middle = (low + high + 1) // 2
        left = max(defenders - 2 * (stack - middle) // 3, (defenders + 2) // 3)
        gain = gain_of(tree, &way.first, middle, left)
        if tree.budget.spent:
            break
        if gain < too_little:
            low = middle
        else:
            high = middle - 1
    return low


cdef void add_retreat(Tree tree, Way* way) noexcept nogil:
    """If the way begins with an attack that should stop early, searches it again with that stop."""
    cdef Candidate attack = way.first
    cdef Entry entry
    if first_move(way).kind != ATTACK or way.is_asked or not attack.searched or (
        tree.state.territories[attack.move.source].armies > LARGEST_STACK
    ):
        return
    attack.move.armies = stop_for(tree, way)
    if attack.move.armies == way.first.move.armies:
        return
    cdef uint64_t key = tree.node_key(0)
    cdef uint64_t planned = key + (attack.plan.key if attack.plan else 0)
    probe(tree.table, move_key(planned, way.first.move), &entry)
    cdef double value = tree.search_candidate(key, &attack, max(entry.depth, 0), NO_ALPHA, NO_BETA)
    if not tree.budget.spent:
        way.first.move, way.first.value = attack.move, tree.with_armies(value, attack.bonus)


cdef Move with_retreat(Team team, const Way* way) noexcept nogil:
    """The way's first move, with a stop even if there was no time to count that in its value."""
    cdef Move move = first_move(way)
    team.allow(INFINITY, INT64_MAX)
    move.armies = stop_for(team.leader, way)
    return move
