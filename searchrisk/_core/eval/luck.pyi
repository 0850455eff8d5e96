from searchrisk._core.eval.evaluator import Evaluator
from searchrisk._core.game.game import Game

class LuckMeter:
    def __init__(self, evaluator: Evaluator) -> None: ...
    def chances_of(self, game: Game) -> list[float]: ...
    def luck_of(
        self,
        game: Game,
        move: tuple[int, int, int, int],
        stack: int,
        defenders: int,
        card: tuple[int, int] | None,
    ) -> list[float]: ...
