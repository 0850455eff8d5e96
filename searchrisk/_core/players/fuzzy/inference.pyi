from array import array
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

SAMPLES: int
MAX_TERMS: int

class Method(IntEnum):
    SUGENO = 0
    CENTROID = 1
    BISECTOR = 2
    MEAN_OF_MAXIMUM = 3

class Inference:
    def __init__(
        self, inputs: int, method: Method, product: bool, rules: list[object], terms: list[object]
    ) -> None: ...
    def __call__(self, inputs: NDArray[np.float32] | array[float]) -> float: ...
