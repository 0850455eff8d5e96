from searchrisk._core.fuzzy.inference import Inference
from searchrisk._core.game import Game
from searchrisk._core.policy import Policy

class FuzzyPolicy(Policy):
    def __init__(self, decisions: dict[str, Inference], noise: float) -> None: ...
    def attack_readings(
        self, game: Game
    ) -> list[tuple[tuple[int, int, int, int], dict[str, float]]] | None: ...
