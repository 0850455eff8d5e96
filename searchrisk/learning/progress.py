"""Where a training run stands, and its checkpoint file."""

from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from searchrisk._plumbing.decoding import read_file
from searchrisk._plumbing.files import write_file
from searchrisk.errors import InputError
from searchrisk.evaluation.weights import (
    FIRST_VERSION,
    PLAYER_INPUTS,
    TABLE_INPUTS,
    Label,
    Layout,
    Weights,
)
from searchrisk.learning.model import Model
from searchrisk.learning.optimiser import Optimiser

FORMAT = "searchrisk-checkpoint"
VERSION = 2
ANY_START = -1  # stands for a checksum of weights that have since gained inputs


class Recipe(msgspec.Struct, frozen=True):
    """What makes two runs the same one. The budget and the workers may change on resuming."""

    seed: int
    nodes: int
    start: int | None  # a checksum of the first weights
    opponents: tuple[str, ...]
    records: str | None
    table: str  # the players, map and rules at which the opponents are met
    rivals: tuple[int, ...] = ()  # checksums of their files

    @property
    def adapts(self) -> bool:
        return bool(self.opponents or self.records)


class CurvePoint(msgspec.Struct, frozen=True):
    games: int  # of training so far
    loss: float
    against_untrained: float  # share of duels won against the network before any training
    against_strangers: float  # share of six-player games won against held-out personalities
    trial_games: int = 0  # behind each share; 0 if that is not known


class Progress(msgspec.Struct):
    recipe: Recipe
    weights: Weights  # the running mean, which is what plays
    games: int = 0
    seconds: float = 0
    done: float = 0  # of the budget, from 0 to 1
    loss: float = 0
    curve: list[CurvePoint] = []
    past: list[Weights] = []  # the network at each point of the curve
    interrupted: bool = False


class _Checkpoint(Label):
    progress: Progress
    steps: int
    arrays: tuple[bytes, bytes, bytes]  # Adam's weights, momentum and variance
    player_inputs: Annotated[int, Meta(ge=1, le=len(PLAYER_INPUTS))] = 54  # as when it was left out
    table_inputs: Annotated[int, Meta(ge=1, le=len(TABLE_INPUTS))] = 18


def save_checkpoint(path: Path, progress: Progress, optimiser: Optimiser) -> None:
    values, momentum, variance = (each.astype("<f4").tobytes() for each in _arrays(optimiser))
    checkpoint = _Checkpoint(
        FORMAT,
        VERSION,
        progress,
        optimiser.adam.steps,
        (values, momentum, variance),
        len(PLAYER_INPUTS),
        len(TABLE_INPUTS),
    )
    write_file(path, msgspec.msgpack.encode(checkpoint), overwrite=True)


def load_checkpoint(path: Path) -> tuple[Progress, Optimiser]:
    data = read_file(path)
    try:
        label = msgspec.msgpack.decode(data, type=Label)
        if label.format != FORMAT or label.version not in range(1, VERSION + 1):
            raise ValueError(f"this release reads up to version {VERSION} of {FORMAT}")
        checkpoint = msgspec.msgpack.decode(data, type=_Checkpoint)
        progress = checkpoint.progress
        known = Layout(checkpoint.player_inputs, checkpoint.table_inputs, checkpoint.version)
        progress.weights, *progress.past = (
            Weights.from_bytes(_upgraded(weights, known).to_bytes())
            for weights in (progress.weights, *progress.past)
        )
        if known != Layout() and progress.recipe.start is not None:
            progress.recipe = msgspec.structs.replace(progress.recipe, start=ANY_START)
        optimiser = Optimiser(Model.from_weights(progress.weights))
        for array, stored in zip(_arrays(optimiser), checkpoint.arrays, strict=True):
            grown = Weights(progress.weights.widths, stored).upgraded(known)
            array[:] = np.frombuffer(grown.values, "<f4")
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a usable checkpoint: {error}") from None
    optimiser.adam.steps = checkpoint.steps
    return progress, optimiser


def _upgraded(weights: Weights, layout: Layout) -> Weights:
    if layout.contexts == 1:
        weights = msgspec.structs.replace(weights, **FIRST_VERSION)
    return weights.upgraded(layout)


def _arrays(optimiser: Optimiser) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return optimiser.model.values, optimiser.adam.momentum, optimiser.adam.variance
