from searchrisk._core.battle.dice import Model

def sample_fights(
    model: Model, stack: int, defenders: int, stop_at: int, count: int, seed: int
) -> list[tuple[int, int]]: ...
