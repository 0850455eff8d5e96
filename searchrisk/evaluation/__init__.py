"""Evaluators: the shipped network, a user's weights, or the hand-set one."""

import functools
import os
from pathlib import Path

import cachetools.func

from searchrisk._core.eval.evaluator import Evaluator
from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError
from searchrisk.evaluation.weights import Weights
from searchrisk.positions import Position, checked_position

__all__ = ["HANDSET", "SHIPPED_WEIGHTS", "EvaluatorSpec", "Weights", "evaluate", "load_evaluator"]

SHIPPED_WEIGHTS = Path(__file__).with_name("default.weights")
HANDSET = "handset"

EvaluatorSpec = str | os.PathLike[str] | Weights | None


def load_evaluator(spec: EvaluatorSpec = None) -> Evaluator:
    """The shipped network for None; else 'handset', or weights, or the path of a weights file."""
    if spec is None:
        return _shipped_network()
    if isinstance(spec, Weights):
        return spec.network()
    if not isinstance(spec, str | os.PathLike):
        raise InputError(f"evaluator: expected 'handset' or a weights file, got {quote(spec)}")
    if spec == HANDSET:
        return Evaluator()
    return _network_from(Weights.read(spec))


@functools.cache
def _shipped_network() -> Evaluator:
    return Weights.load(SHIPPED_WEIGHTS).network()


@cachetools.func.lru_cache(maxsize=8)
def _network_from(data: bytes) -> Evaluator:
    return Weights.from_bytes(data).network()


def evaluate(position: Position, evaluator: EvaluatorSpec = None) -> dict[str, float]:
    """Each player's chance by the evaluator alone, from what the player to move can see."""
    game = checked_position(position).game
    chances = load_evaluator(evaluator).evaluate(game.seen_by(game.mover))
    return dict(zip(position.players, chances, strict=True))
