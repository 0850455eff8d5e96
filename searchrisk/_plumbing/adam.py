"""Adam's step, for whatever is fitted by its gradient."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Adam:
    """The rates are how much of each running mean a new gradient replaces."""

    def __init__(self, size: int, momentum_rate: float, variance_rate: float) -> None:
        self.momentum: Floats = np.zeros(size, np.float32)
        self.variance: Floats = np.zeros(size, np.float32)
        self.steps = 0
        self._rates = momentum_rate, variance_rate

    def direction(self, gradient: Floats) -> Floats:
        """The way uphill, in steps of about 1."""
        self.steps += 1
        fast, slow = (rate / (1 - (1 - rate) ** self.steps) for rate in self._rates)
        self.momentum[:] += fast * (gradient - self.momentum)
        self.variance[:] += slow * (gradient * gradient - self.variance)
        # Without a gradient they would decay into denormal numbers, which are slow.
        self.momentum[np.abs(self.momentum) < 1e-20] = 0
        return (self.momentum / (np.sqrt(self.variance) + 1e-7)).astype(np.float32, copy=False)
