"""Compares one move with the best that the search finds."""

from collections.abc import Sequence
from typing import NamedTuple

from searchrisk.evaluation import EvaluatorSpec, evaluate
from searchrisk.positions import Move, Position
from searchrisk.positions.moves import to_the_end
from searchrisk.positions.position import read_move, with_game
from searchrisk.reviews.endings import grouped_outcomes
from searchrisk.reviews.results import FAULTS
from searchrisk.search import Limits, analyse

SUSPECT_LOSS = min(FAULTS.values()) / 2
UNLIKELY = 0.02
LARGEST_STOPPED_BATTLE = 20  # armies risked; a retreat's endings are all searched, one by one


class Verdict(NamedTuple):
    best: Move
    plan: list[Move]  # what follows the best move
    value: float
    best_value: float
    chances: dict[str, float]  # before the move, with best play

    @property
    def loss(self) -> float:
        return self.best_value - self.value


def is_forced(position: Position) -> bool:
    (*_, least, most), *others = position.game.options()
    return not others and least == most


def judge(
    position: Position,
    move: Move,
    nodes: int,
    evaluator: EvaluatorSpec,
    rivals: Sequence[Move] = (),
) -> Verdict:
    """`rivals` are searched as deeply as the move."""
    forms = _forms(position, move)
    compare = [*forms, *map(to_the_end, rivals)]
    analysis = analyse(position, Limits(nodes=nodes), evaluator=evaluator, compare=compare)
    values = [each["value"] for each in analysis.alternatives if each["move"] in forms]
    if not values:  # so few nodes did not reach the move
        return judge(position, move, 4 * nodes, evaluator, rivals)
    best, best_value = analysis.alternatives[0]["move"], analysis.alternatives[0]["value"]
    value = best_value if to_the_end(best) == to_the_end(move) else max(values)
    if best_value - value >= SUSPECT_LOSS:
        value = max(value, _value_from_after(position, move, nodes, evaluator))
    if value >= best_value:
        best, value = move, best_value
    return Verdict(best, analysis.plan[1:], value, best_value, analysis.win_probability)


def _value_from_after(
    position: Position, move: Move, nodes: int, evaluator: EvaluatorSpec
) -> float:
    """The mean of fresh searches from the move's outcomes; 0 if it ends the turn.

    A search sees long plans only from its root. Without this, a player who merely puts one off
    would lose its whole worth again at every move.
    """
    value = 0.0
    for chance, game, _ in grouped_outcomes(position.game, read_move(position, move), 2):
        after = with_game(position, game)
        if after.to_move != position.to_move:
            return 0
        if after.phase == "over" or chance < UNLIKELY:
            chances = evaluate(after, evaluator)
        else:
            chances = analyse(after, Limits(nodes=nodes), evaluator=evaluator).win_probability
        value += chance * chances[position.to_move]
    return value


def _forms(position: Position, move: Move) -> list[Move]:
    """An attack that stops early may go on, so it is worth at least the whole attack.

    If the player then fails to go on, it is that decision which gives something away.
    """
    _, source, _, stop_at = core_move = read_move(position, move)
    move = position.write_move(core_move)
    if move == to_the_end(move):
        return [move]
    risked = position.game.armies[source] - stop_at
    return [to_the_end(move)] + [move] * (risked <= LARGEST_STOPPED_BATTLE)
