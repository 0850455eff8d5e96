from searchrisk._core.game.game import Game

class Evaluator:
    def evaluate(self, game: Game) -> list[float]: ...
