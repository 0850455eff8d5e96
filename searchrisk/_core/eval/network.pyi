from searchrisk._core.eval.evaluator import Evaluator

BLOCK: int
SHARPNESS: float
WIDEST: int

class Network(Evaluator):
    def __init__(self, values: bytes, first: int, second: int) -> None: ...
