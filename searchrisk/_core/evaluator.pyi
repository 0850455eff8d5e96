from searchrisk._core.game import Game

class Evaluator:
    def evaluate(self, game: Game) -> list[float]: ...
