from searchrisk._core.eval.evaluator import Evaluator
from searchrisk._core.game.game import Game

def draw_samples(
    start: Game,
    log: list[tuple[tuple[int, int, int, int], tuple[int, int, tuple[int, int] | None]] | Game],
    engine: int | None,
    evaluator: Evaluator,
    decay: float,
    unthinned: int,
    seed: int,
    luck_taken: float = ...,
) -> tuple[bytearray, bytearray, bytearray, bytearray]: ...
