"""Finds the stack at which an attack that goes badly is no longer worth going on with."""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX

from searchrisk._core.advice.ways cimport first_move
from searchrisk._core.game.rules cimport ATTACK, attack_chance
from searchrisk._core.game.state cimport set_armies
from searchrisk._core.search.candidates cimport Candidate
from searchrisk._core.search.tree cimport NO_ALPHA, NO_BETA, Tree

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


cdef Move with_retreat(Team team, const Way* way) noexcept nogil:
    """The way's first move. Bad dice are taken to cost three armies for each two of the defender's.

    Where the attack's point lies deeper than this look, it stops once its gain has fallen further.
    """
    cdef Move move = first_move(way)
    if move.kind != ATTACK or move.armies > 1:
        return move
    cdef int stack = team.leader.state.territories[move.source].armies
    cdef int defenders = team.leader.state.territories[move.target].armies
    cdef int low = 1, high = stack - 2, middle, left
    if high <= low or attack_chance(team.leader.state, move) > NEARLY_SURE:
        return move
    team.allow(INFINITY, INT64_MAX)
    team.leader.candidates.restraint = way.branch.restraint
    cdef double too_little = min(2 * gain_of(team.leader, &way.first, stack, defenders), 0)
    while low < high and not team.budget.spent:
        middle = (low + high + 1) // 2
        left = max(defenders - 2 * (stack - middle) // 3, (defenders + 2) // 3)
        if gain_of(team.leader, &way.first, middle, left) < too_little:
            low = middle
        else:
            high = middle - 1
    move.armies = low
    return move
