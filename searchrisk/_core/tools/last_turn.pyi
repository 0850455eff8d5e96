from searchrisk._core.game.game import Game

class LastTurn:
    def __init__(self, retreats: bool) -> None: ...
    def chance(
        self,
        game: Game,
        needed: int,
        detours: list[int],
        move: tuple[int, int, int, int] | None = None,
    ) -> float: ...
