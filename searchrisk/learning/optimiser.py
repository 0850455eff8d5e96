"""Moves the network's weights down the gradient."""

import numpy as np

from searchrisk._plumbing.adam import Adam
from searchrisk.evaluation.weights import PLAYER_INPUTS, TABLE_INPUTS
from searchrisk.learning.model import Model
from searchrisk.learning.samples import Batch, Floats


class Optimiser:
    """Adam with weight decay, and a running mean of the weights, which is what gets to play.

    It steps as if every input were centred and scaled, which learns about three times as fast.
    """

    DECAY = 0.02
    MEAN_STEPS = 1000

    def __init__(self, model: Model) -> None:
        self.model = model
        self.mean = Model(model.widths, model.values.copy())
        self.adam = Adam(len(model.values), 0.1, 0.002)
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
        if self.adam.steps % 16 == 0 or not self._rows.updates:
            self._rows.add([batch.rows.reshape(batch.targets.size, -1) for batch in batches])
            self._tables.add([batch.tables for batch in batches])
        self._centre_gradient()
        change[:] = self.adam.direction(gradient)
        self._fit_change_to_inputs()
        values -= rate * change
        values[np.abs(values) < 1e-12] = 0
        self.mean.values += (values - self.mean.values) / min(
            self.MEAN_STEPS, 1 + self.adam.steps // 8
        )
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
