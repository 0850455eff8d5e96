"""The network in numpy, with its gradient. The core runs the same network."""

from typing import NamedTuple

import numpy as np

from searchrisk.evaluation.weights import Layout, Weights, shapes
from searchrisk.learning.samples import Batch, Floats

USUAL_WIDTHS = (96, 32)


class Layers(NamedTuple):
    """Views of one flat array, in the order of a weights file."""

    player: Floats
    table: Floats
    first_bias: Floats
    hidden: Floats
    context: Floats
    second_bias: Floats
    output: Floats
    direct: Floats


class Model:
    def __init__(self, widths: tuple[int, int], values: Floats | None = None) -> None:
        sizes = [int(np.prod(shape)) for shape in shapes(Layout(), *widths)]
        self.widths = widths
        self.values = np.zeros(sum(sizes), np.float32) if values is None else values
        parts = np.split(self.values, np.cumsum(sizes)[:-1])
        self.layers = Layers(*map(np.reshape, parts, shapes(Layout(), *widths)))

    @classmethod
    def untrained(cls, widths: tuple[int, int], rng: np.random.Generator) -> "Model":
        model = cls(widths)
        layers = model.layers
        for matrix in (layers.player, layers.table, layers.hidden, layers.context):
            matrix[:] = rng.normal(0, len(matrix) ** -0.5, matrix.shape)
        layers.output[:] = rng.normal(0, 0.02, layers.output.shape)
        layers.first_bias[:] = layers.second_bias[:] = 0.2
        return model

    @classmethod
    def from_weights(cls, weights: Weights) -> "Model":
        return cls(weights.widths, np.frombuffer(weights.values, "<f4").astype(np.float32))

    def to_weights(self, sharpness: float = 1.0, favours_engine: bool = False) -> Weights:
        values = self.values.astype("<f4").tobytes()
        return Weights(self.widths, values, sharpness, favours_engine)

    def widened(self, widths: tuple[int, int], rng: np.random.Generator) -> "Model":
        """The same function, with new units that nothing listens to yet."""
        wide = Model.untrained(widths, rng)
        old, new, (first, second) = self.layers, wide.layers, self.widths
        new.player[:, :first], new.table[:, :first] = old.player, old.table
        new.first_bias[:first], new.second_bias[:second] = old.first_bias, old.second_bias
        for narrow, broad in ((old.hidden, new.hidden), (old.context, new.context)):
            parts = broad.reshape(-1, *widths)
            parts[:, :, :second] = 0
            parts[:, :first, :second] = narrow.reshape(-1, first, second)
        new.output[:] = np.pad(old.output, (0, widths[1] - second))
        new.direct[:] = old.direct
        return wide

    def forward(self, batch: Batch) -> tuple[Floats, Floats, Floats, Floats]:
        """The chances, then what the gradient needs: first layer, context, second layer."""
        layers = self.layers
        positions, players, _ = batch.rows.shape
        rows = batch.rows.reshape(positions * players, -1)
        first = (rows @ layers.player).reshape(positions, players, -1)
        first += (batch.tables @ layers.table + layers.first_bias)[:, None]
        np.maximum(first, 0, out=first)
        context = np.concatenate([_sum_over_players(first) / players, first[:, 0]], axis=1)
        second = (first.reshape(len(rows), -1) @ layers.hidden).reshape(positions, players, -1)
        second += (context @ layers.context + layers.second_bias)[:, None]
        np.maximum(second, 0, out=second)
        scores = second.reshape(len(rows), -1) @ layers.output + rows @ layers.direct
        scores = scores.reshape(positions, players)
        chances = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30))
        return chances / chances.sum(axis=1, keepdims=True), first, context, second

    def backpropagate(self, batch: Batch, gradient: "Model") -> float:
        """Adds the gradient of the batch's summed cross-entropy to `gradient`; returns that sum."""
        layers, sums = self.layers, gradient.layers
        chances, first, context, second = self.forward(batch)
        count = batch.targets.size
        rows = batch.rows.reshape(count, -1)
        error = (chances - batch.targets).reshape(count)
        sums.output[:] += error @ second.reshape(count, -1)
        sums.direct[:] += error @ rows

        second_error = np.outer(error, layers.output).reshape(second.shape) * (second > 0)
        shared_error = _sum_over_players(second_error)
        sums.hidden[:] += first.reshape(count, -1).T @ second_error.reshape(count, -1)
        sums.context[:] += context.T @ shared_error
        sums.second_bias[:] += shared_error.sum(axis=0)

        first_error = (second_error.reshape(count, -1) @ layers.hidden.T).reshape(first.shape)
        mean_error, next_error = np.split(shared_error @ layers.context.T, 2, axis=1)
        first_error += (mean_error / first.shape[1])[:, None]
        first_error[:, 0] += next_error
        first_error *= first > 0
        shared_error = _sum_over_players(first_error)
        sums.player[:] += rows.T @ first_error.reshape(count, -1)
        sums.table[:] += batch.tables.T @ shared_error
        sums.first_bias[:] += shared_error.sum(axis=0)
        return -float(np.vdot(batch.targets, np.log(chances)))


def _sum_over_players(values: Floats) -> Floats:
    total: Floats = np.einsum("ijk->ik", values)  # several times as fast as sum(axis=1)
    return total
