from searchrisk._core.game.game import Game

class Policy:
    def move(self, game: Game, seed: int) -> tuple[int, int, int, int]: ...
