from searchrisk._core.eval.evaluator import Evaluator

class Network(Evaluator):
    def __init__(
        self,
        values: bytes,
        first: int,
        second: int,
        sharpness: float = ...,
        favours_engine: bool = ...,
        portable: bool = ...,
    ) -> None: ...
