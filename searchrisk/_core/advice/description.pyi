from searchrisk._core.game.game import Game

class Advice:
    def follow(self, game: Game) -> tuple[int, int, int, int]: ...
