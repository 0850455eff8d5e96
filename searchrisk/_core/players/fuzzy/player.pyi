from searchrisk._core.game.game import Game
from searchrisk._core.players.fuzzy.inference import Inference
from searchrisk._core.players.policy import Policy

class FuzzyPolicy(Policy):
    def __init__(self, decisions: dict[str, Inference], noise: float) -> None: ...
    def attack_readings(
        self, game: Game
    ) -> list[tuple[tuple[int, int, int, int], dict[str, float]]] | None: ...
