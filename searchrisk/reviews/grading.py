"""Compares one move with the best that the search finds."""

from collections.abc import Sequence
from typing import NamedTuple

from searchrisk.evaluation import EvaluatorSpec
from searchrisk.positions import Move, Position
from searchrisk.search import Limits, analyse

LARGEST_STOPPED_BATTLE = 20  # armies risked; a retreat's endings are all searched, one by one


class Verdict(NamedTuple):
    best: Move
    plan: list[Move]  # what follows the best move
    value: float
    best_value: float
    chances: dict[str, float]  # before the move, with best play
    nodes: int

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
    compare = [*forms, *map(_to_the_end, rivals)]
    analysis = analyse(position, Limits(nodes=nodes), evaluator=evaluator, compare=compare)
    values = [each["value"] for each in analysis.alternatives if each["move"] in forms]
    if not values:  # so few nodes did not reach the move
        return judge(position, move, 4 * nodes, evaluator, rivals)
    best = analysis.alternatives[0]
    if max(values) >= best["value"] or _to_the_end(best["move"]) == _to_the_end(move):
        best, values = {**best, "move": move}, [best["value"]]
    return Verdict(
        best["move"],
        analysis.plan[1:],
        max(values),
        best["value"],
        analysis.win_probability,
        analysis.nodes,
    )


def _forms(position: Position, move: Move) -> list[Move]:
    """An attack that stops early may go on, so it is worth at least the whole attack.

    If the player then fails to go on, it is that decision which gives something away.
    """
    _, source, _, stop_at = core_move = position.read_move(move)
    move = position.write_move(core_move)
    if "stop_at" not in move:
        return [move]
    risked = position.game.armies[source] - stop_at
    return [_to_the_end(move)] + [move] * (risked <= LARGEST_STOPPED_BATTLE)


def _to_the_end(move: Move) -> Move:
    return {key: value for key, value in move.items() if key != "stop_at"}
