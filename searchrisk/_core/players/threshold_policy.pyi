from searchrisk._core.players.policy import Policy

class ThresholdPolicy(Policy):
    def __init__(self, threshold: float) -> None: ...
