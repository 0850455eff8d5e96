"""Hybrid learning: least squares for the conclusions, backpropagation for the sets and weights.

A record shows no values, only which attack was made, if any. So each choice is taken to be drawn
from a softmax over the attacks' values and 0.5, the value of stopping. That makes the least squares
iteratively reweighted, as in logistic regression.
"""

from collections.abc import Iterator

import numpy as np

from searchrisk._plumbing.adam import Adam
from searchrisk.anfis.examples import Examples, Floats
from searchrisk.anfis.network import Network, Pass, formula_terms

STOP = 0.5
SHARPNESS = 12.0  # logits for each unit of value
EPOCHS = 12
STEPS_AN_EPOCH = 6
STEP_SIZE = 0.04
# Pulls towards the unfitted rules, which then stand wherever the games show nothing.
CONCLUSION_PRIOR = 8.0
PREMISE_PRIOR = 4.0
TERMS_KEPT = 3  # inputs in each formula, for the reader's sake


def fit(network: Network, examples: Examples) -> None:
    fitting = _Fitting(network, examples)
    descent = fitting.descend()
    for epoch in range(EPOCHS):
        if epoch == EPOCHS // 2:
            fitting.drop_minor_terms()
        fitting.solve_conclusions()
        for _ in range(STEPS_AN_EPOCH):
            next(descent)
    fitting.solve_conclusions()
    fitting.set_threshold()


class _Fitting:
    def __init__(self, network: Network, examples: Examples) -> None:
        self.network, self.examples = network, examples
        self.terms = formula_terms(examples.readings)
        self.unfitted = network.conclusions.copy()
        self.free = np.ones(self.unfitted.shape, bool)

    def chances(self, forward: Pass) -> tuple[Floats, float]:
        """The modelled chance of each attack, and the loss."""
        examples = self.examples
        logits = SHARPNESS * (self.network.values(forward, self.terms) - STOP)
        top = np.maximum(examples.greatest(logits), 0)
        sums = examples.total(np.exp(np.maximum(logits - examples.spread(top), -30)))
        normalisers = top + np.log(sums + np.exp(-top))
        drift = self.network.conclusions - self.unfitted
        loss = normalisers.sum(dtype=float) - (logits * examples.chosen).sum(dtype=float)
        chances = np.exp(np.maximum(logits - examples.spread(normalisers), -30))
        return chances, float(loss + CONCLUSION_PRIOR / 2 * (drift**2).sum())

    def solve_conclusions(self) -> None:
        """One weighted least-squares step, halved until it helps."""
        network, free = self.network, self.free.ravel()
        forward = network.forward(self.examples.readings)
        chances, loss = self.chances(forward)
        errors = SHARPNESS * (chances - self.examples.chosen)
        before = network.conclusions
        gradient = (forward.shares * errors) @ self.terms.T
        gradient += CONCLUSION_PRIOR * (before - self.unfitted)
        normal = SHARPNESS**2 * self.covariance(forward, chances)
        normal += CONCLUSION_PRIOR * np.eye(free.sum())
        step = np.zeros_like(before)
        step[self.free] = np.linalg.solve(normal, gradient[self.free])
        for halvings in range(10):
            network.conclusions = before - step / 2**halvings
            if self.chances(forward)[1] < loss:
                return
        network.conclusions = before

    def covariance(self, forward: Pass, chances: Floats) -> Floats:
        """Of the regressors under each decision's chances, summed over the decisions."""
        rules, terms = np.nonzero(self.free)
        # Shares too small to matter would only make slow denormal numbers.
        shares = np.where(forward.shares > 1e-6, forward.shares, 0)[rules]
        roots = np.sqrt(chances)
        regressors = shares * self.terms[terms] * roots
        means = self.examples.total(regressors * roots)
        covariance: Floats = regressors @ regressors.T - means @ means.T
        return covariance.astype(float)

    def descend(self) -> Iterator[None]:
        """Each item is one step of Adam on the premises."""
        network = self.network
        unfitted = network.premises.copy()
        adam = Adam(len(unfitted), 0.3, 0.1)
        for _ in range(EPOCHS * STEPS_AN_EPOCH):
            forward = network.forward(self.examples.readings)
            errors = SHARPNESS * (self.chances(forward)[0] - self.examples.chosen)
            gradient = network.backward(forward, self.terms, errors)
            gradient += PREMISE_PRIOR * (network.premises - unfitted)
            network.premises -= STEP_SIZE * adam.direction(gradient)
            yield

    def drop_minor_terms(self) -> None:
        """Keeps the inputs that vary each conclusion most where its rule fires."""
        shares = self.network.forward(self.examples.readings).shares
        shares /= shares.sum(axis=1, keepdims=True)
        means = shares @ self.terms.T
        deviations = np.sqrt(np.maximum(shares @ self.terms.T**2 - means**2, 0))
        effects = np.abs(self.network.conclusions) * deviations
        effects[:, 0] = np.inf
        self.free = (-effects).argsort(axis=1, kind="stable").argsort(axis=1) <= TERMS_KEPT
        self.network.conclusions[:, 0] += (self.network.conclusions * means * ~self.free).sum(1)
        self.network.conclusions *= self.free

    def set_threshold(self) -> None:
        """In play only the best attack is compared with STOP, so all values shift to suit that."""
        examples, network = self.examples, self.network
        best = examples.greatest(network.values(network.forward(examples.readings), self.terms))
        attacked = examples.total(examples.chosen) > 0
        shifts = sorted(np.linspace(-0.2, 0.2, 81), key=abs)
        network.conclusions[:, 0] += max(
            shifts, key=lambda shift: np.count_nonzero((best + shift > STOP) == attacked)
        )
