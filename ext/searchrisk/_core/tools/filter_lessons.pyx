"""What the move filter saw of each first move, and what a long search made of that move."""

from libc.math cimport INFINITY

from searchrisk._core.advice.adviser cimport ALL_VALUES, MOST_DEPTH, Adviser, Question
from searchrisk._core.base.logarithm cimport log_odds
from searchrisk._core.game.game cimport Game
from searchrisk._core.game.rules cimport ATTACK, END_ATTACK, END_TURN, PLACE, Move
from searchrisk._core.routes.plans cimport AIMS
from searchrisk._core.search.filter cimport FILTER_INPUTS
from searchrisk._core.search.graph cimport UNTRIED, Edge
from searchrisk._core.search.options cimport MOST_OPTIONS, WIDE, Lesson, Option, list_options


cdef bint stands_for(const Option* option, const Edge* edge):
    """An attack stands for its stops too, a placement for its splits, and a plan for its routes."""
    cdef Move move = option.move
    if option.aim or edge.aim:
        return edge.aim % AIMS == option.aim
    return (
        edge.move.kind == move.kind and edge.move.source == move.source
        and edge.move.target == move.target
        and (edge.move.armies == move.armies or move.kind in (PLACE, ATTACK))
    )


cdef double value_of(const Option* option, const Edge* edge):
    """In log odds."""
    cdef double best = -INFINITY
    while edge != NULL:
        if edge.effort != UNTRIED and stands_for(option, edge):
            best = max(best, log_odds(edge.value))
        edge = edge.next
    return best


def lessons(Adviser adviser not None, Game game not None, int nodes):
    """For each option (kind, inputs, value); and the value of stopping, where that is a move."""
    cdef Question question = Question(
        ALL_VALUES, INFINITY, nodes, MOST_DEPTH, NULL, 0, -1, NULL, 0, nodes, 0, 0
    )
    cdef Option stop = Option(Move(END_ATTACK, 0, 0, 0), 0, 0)
    cdef Lesson[<int>MOST_OPTIONS] found
    adviser.begin(game.state)
    adviser.search(&question, WIDE, INFINITY, nodes)
    cdef const Edge* edges = adviser.roller.root.edges
    adviser.roller.options.lessons, adviser.roller.options.lesson_count = found, 0
    list_options(&adviser.roller.options, adviser.roller.state, 0, WIDE, True)
    adviser.roller.options.lessons = NULL
    stopping = value_of(&stop, edges)
    stop.move.kind = END_TURN
    return [
        (
            found[index].kind,
            (<char*>found[index].inputs)[:4 * FILTER_INPUTS],
            value_of(&found[index].option, edges),
        )
        for index in range(adviser.roller.options.lesson_count)
    ], max(stopping, value_of(&stop, edges))
