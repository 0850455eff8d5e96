from searchrisk._core.evaluator import Evaluator
from searchrisk._core.game import Game

def draw_lessons(
    start: Game,
    log: list[tuple[tuple[int, int, int, int], tuple[int, int, tuple[int, int] | None]] | Game],
    engine: int,
    evaluator: Evaluator,
    decay: float,
    most: int,
    seed: int,
) -> tuple[bytearray, bytearray, bytearray, bytearray]: ...
