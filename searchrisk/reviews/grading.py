"""Compares one move with the best that the search finds, each by the best turn that can follow."""

from typing import NamedTuple

from searchrisk.evaluation import EvaluatorSpec
from searchrisk.positions import Move, Position
from searchrisk.positions.moves import to_the_end
from searchrisk.search import Limits, analyse

LARGEST_STOPPED_BATTLE = 20  # armies risked; a retreat's endings are all searched, one by one


class Verdict(NamedTuple):
    best: Move
    plan: list[Move]  # what follows the best move
    better: str  # that turn in words
    value: float
    best_value: float
    margin: float  # of the loss

    @property
    def loss(self) -> float:
        return self.best_value - self.value


def is_forced(position: Position) -> bool:
    (*_, least, most), *others = position.game.options()
    return not others and least == most


def judge(position: Position, move: Move, nodes: int, evaluator: EvaluatorSpec) -> Verdict:
    position = position.showing(move)
    forms = _forms(position, move)
    analysis = analyse(
        position, Limits(nodes=nodes), evaluator=evaluator, compare=forms, only_costs=True
    )
    best = analysis.turns[0]
    played = next((each for each in analysis.alternatives if each["move"] in forms), None)
    if played is None:  # so few nodes did not reach the move
        return judge(position, move, 4 * nodes, evaluator)
    if played["value"] >= best["value"] or to_the_end(analysis.move) == forms[0]:
        return Verdict(move, [], "", best["value"], best["value"], 0)
    return Verdict(
        analysis.move,
        best["plan"][1:],
        best["summary"],
        played["value"],
        best["value"],
        played["cost_margin"],
    )


def gap(position: Position, move: Move, better: Move, nodes: int) -> tuple[float, float]:
    """What `move` gives away against `better` with the same dice, and the margin of that."""
    forms = [_forms(position, each) for each in (move, better)]
    analysis = analyse(position, Limits(nodes=nodes), compare=forms[0] + forms[1], only_costs=True)
    tried, known = (
        next((each for each in analysis.alternatives if each["move"] in own), None) for own in forms
    )
    if tried is None or known is None:
        return gap(position, move, better, 4 * nodes)
    return known["value"] - tried["value"], max(tried["cost_margin"], known["cost_margin"])


def _forms(position: Position, move: Move) -> list[Move]:
    """An attack that stops early may go on, so it is worth at least the whole attack.

    If the player then fails to go on, it is that decision which gives something away.
    """
    _, source, _, stop_at = core_move = position.legal_move(move)
    move = position.write_move(core_move)
    if move == to_the_end(move):
        return [move]
    risked = position.game.armies[source] - stop_at
    return [to_the_end(move)] + [move] * (risked <= LARGEST_STOPPED_BATTLE)
