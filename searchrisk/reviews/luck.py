"""Luck: the players' chances after the dice or the card, less their mean over what could come.

Both sides of that difference use one value function, so luck averages zero however good it is.
"""

import numpy as np
from numpy.typing import NDArray

from searchrisk._core.eval.evaluator import Evaluator
from searchrisk._core.game.game import Game
from searchrisk._core.game.rules import MoveKind
from searchrisk.positions import Position
from searchrisk.positions.moves import CoreMove
from searchrisk.positions.position import read_move
from searchrisk.records import Step
from searchrisk.reviews.endings import grouped_outcomes

Chances = NDArray[np.float64]  # by seat

MOST_ENDINGS = 48  # a battle with more is valued in about this many groups
SAMPLED_CARDS = 32


def luck_of(evaluator: Evaluator, before: Position, step: Step, after: Position) -> Chances:
    move = read_move(before, step.move)
    if move[0] == MoveKind.ATTACK:
        return _dice_luck(evaluator, before.game, move, after.game)
    if step.card:
        return _card_luck(evaluator, before.game, move, after.game)
    return np.zeros(len(before.players))


def _dice_luck(evaluator: Evaluator, before: Game, move: CoreMove, after: Game) -> Chances:
    mean, actual = np.zeros(len(before.incomes)), None
    for group in grouped_outcomes(before, move, MOST_ENDINGS):
        value = _value(evaluator, group.typical)
        mean += group.chance * value
        if after.key in group.keys:
            actual = value
    # An ending may be too unlikely for the battle tables to list.
    return (_value(evaluator, after) if actual is None else actual) - mean


def _card_luck(evaluator: Evaluator, before: Game, move: CoreMove, after: Game) -> Chances:
    draws = (before.play(move, before.key ^ draw)[0] for draw in range(SAMPLED_CARDS))
    mean: Chances = np.mean([_value(evaluator, game) for game in draws], axis=0)
    return _value(evaluator, after) - mean


def _value(evaluator: Evaluator, game: Game) -> Chances:
    """The evaluator never meets an empty territory, so the conqueror moves in first."""
    kind, source, target, least, most = next(iter(game.options()), (None, 0, 0, 0, 0))
    if kind != MoveKind.OCCUPY:
        return np.array(evaluator.evaluate(game))
    entered = (game.replay((kind, source, target, armies), 0, 0, None) for armies in (least, most))
    return np.array(max(map(evaluator.evaluate, entered), key=lambda each: each[game.mover]))
