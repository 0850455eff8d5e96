"""The network in numpy, with its gradient, and the optimiser. The core runs the same network."""

from typing import NamedTuple

import numpy as np

from searchrisk.evaluation.weights import PLAYER_INPUTS, TABLE_INPUTS, Weights
from searchrisk.learning.samples import Batch, Floats

USUAL_WIDTHS = (64, 32)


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


def _shapes(widths: tuple[int, int]) -> list[tuple[int, ...]]:
    players, tables, (first, second) = len(PLAYER_INPUTS), len(TABLE_INPUTS), widths
    first_layer = [(players, first), (tables, first), (first,)]
    return [*first_layer, (first, second), (first, second), (second,), (second,), (players,)]


class Model:
    def __init__(self, widths: tuple[int, int], values: Floats | None = None) -> None:
        sizes = [int(np.prod(shape)) for shape in _shapes(widths)]
        self.widths = widths
        self.values = np.zeros(sum(sizes), np.float32) if values is None else values
        parts = np.split(self.values, np.cumsum(sizes)[:-1])
        self.layers = Layers(*map(np.reshape, parts, _shapes(widths)))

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

    def to_weights(self) -> Weights:
        return Weights(self.widths, self.values.astype("<f4").tobytes())

    def forward(self, batch: Batch) -> tuple[Floats, Floats, Floats, Floats]:
        """The chances, then what the gradient needs: first layer, its mean, second layer."""
        layers = self.layers
        positions, players, _ = batch.rows.shape
        rows = batch.rows.reshape(positions * players, -1)
        first = (rows @ layers.player).reshape(positions, players, -1)
        first += (batch.tables @ layers.table + layers.first_bias)[:, None]
        np.maximum(first, 0, out=first)
        mean = _sum_over_players(first) / players
        second = (first.reshape(len(rows), -1) @ layers.hidden).reshape(positions, players, -1)
        second += (mean @ layers.context + layers.second_bias)[:, None]
        np.maximum(second, 0, out=second)
        scores = second.reshape(len(rows), -1) @ layers.output + rows @ layers.direct
        scores = scores.reshape(positions, players)
        chances = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30))
        return chances / chances.sum(axis=1, keepdims=True), first, mean, second

    def backpropagate(self, batch: Batch, gradient: "Model") -> float:
        """Adds the gradient of the batch's summed cross-entropy to `gradient`; returns that sum."""
        layers, sums = self.layers, gradient.layers
        chances, first, mean, second = self.forward(batch)
        count = batch.targets.size
        rows = batch.rows.reshape(count, -1)
        error = (chances - batch.targets).reshape(count)
        sums.output[:] += error @ second.reshape(count, -1)
        sums.direct[:] += error @ rows

        second_error = np.outer(error, layers.output).reshape(second.shape) * (second > 0)
        shared_error = _sum_over_players(second_error)
        sums.hidden[:] += first.reshape(count, -1).T @ second_error.reshape(count, -1)
        sums.context[:] += mean.T @ shared_error
        sums.second_bias[:] += shared_error.sum(axis=0)

        first_error = (second_error.reshape(count, -1) @ layers.hidden.T).reshape(first.shape)
        first_error += (shared_error @ layers.context.T / first.shape[1])[:, None]
        first_error *= first > 0
        shared_error = _sum_over_players(first_error)
        sums.player[:] += rows.T @ first_error.reshape(count, -1)
        sums.table[:] += batch.tables.T @ shared_error
        sums.first_bias[:] += shared_error.sum(axis=0)
        return -float(np.vdot(batch.targets, np.log(chances)))


def _sum_over_players(values: Floats) -> Floats:
    total: Floats = np.einsum("ijk->ik", values)  # several times as fast as sum(axis=1)
    return total


class Adam:
    """Adam with weight decay, and a running mean of the weights, which is what gets to play.

    It steps as if every input were centred and scaled, which learns about three times as fast.
    """

    DECAY = 0.05
    MEAN_STEPS = 4000

    def __init__(self, model: Model) -> None:
        self.model = model
        self.mean = Model(model.widths, model.values.copy())
        self.momentum = np.zeros_like(model.values)
        self.variance = np.zeros_like(model.values)
        self.steps = 0
        self._gradient = Model(model.widths)
        self._change = Model(model.widths)
        self._rows, self._tables = _Moments(len(PLAYER_INPUTS)), _Moments(len(TABLE_INPUTS))

    def step(self, batches: list[Batch], rate: float) -> float:
        """Learns from the batches, and returns their mean loss."""
        gradient, change, values = self._gradient.values, self._change.values, self.model.values
        gradient[:] = 0
        count = sum(len(batch.tables) for batch in batches)
        loss = sum(self.model.backpropagate(batch, self._gradient) for batch in batches)
        gradient /= count
        if self.steps % 16 == 0 or not self._rows.updates:
            self._rows.add([batch.rows.reshape(batch.targets.size, -1) for batch in batches])
            self._tables.add([batch.tables for batch in batches])
        self._centre_gradient()
        self.steps += 1
        self.momentum += 0.1 * (gradient - self.momentum)
        self.variance += max(0.002, 1 / self.steps) * (gradient * gradient - self.variance)
        # Weights of a dead unit would otherwise decay into denormal numbers, which are slow.
        self.momentum[np.abs(self.momentum) < 1e-20] = 0
        change[:] = self.momentum / (np.sqrt(self.variance) + 1e-7)
        self._fit_change_to_inputs()
        values -= rate * change
        values[np.abs(values) < 1e-12] = 0
        self.mean.values += (values - self.mean.values) / min(self.MEAN_STEPS, 1 + self.steps // 8)
        return loss / count

    def _centre_gradient(self) -> None:
        gradient = self._gradient.layers
        gradient.player[:] -= np.outer(self._rows.mean, gradient.first_bias)
        gradient.table[:] -= np.outer(self._tables.mean, gradient.first_bias)

    def _fit_change_to_inputs(self) -> None:
        change = self._change.layers
        change.player[:] /= self._rows.spread[:, None]
        change.direct[:] /= self._rows.spread
        change.table[:] /= self._tables.spread[:, None]
        self._change.values += self.DECAY * self.model.values
        change.first_bias[:] -= self.DECAY * self.model.layers.first_bias
        change.first_bias[:] -= self._rows.mean @ change.player + self._tables.mean @ change.table


class _Moments:
    """The running mean of each input, and a spread that is about twice its deviation."""

    def __init__(self, inputs: int) -> None:
        self.updates = 0
        self.mean: Floats = np.zeros(inputs, np.float32)
        self.spread: Floats = np.ones(inputs, np.float32)

    def add(self, parts: list[Floats]) -> None:
        inputs = np.concatenate(parts)
        self.updates += 1
        share = max(0.02, 1 / self.updates)
        self.mean += share * (inputs.mean(axis=0) - self.mean)
        self.spread += share * (2 * inputs.std(axis=0) + 0.2 - self.spread)
