from searchrisk._core.advice.description cimport Plays
from searchrisk._core.advice.rollout cimport Roller, Thought
from searchrisk._core.game.game cimport Game
from searchrisk._core.search.turn_policy cimport TurnPolicy


cdef list threats_after(
    Roller roller, Game view, TurnPolicy* policy, Thought thought, Plays plays
)
