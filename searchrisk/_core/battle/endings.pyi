from searchrisk._core.battle.dice import Model

def list_endings(
    model: Model, stack: int, defenders: int, stop_at: int
) -> list[tuple[int, int, float]]: ...
def can_end(
    model: Model,
    stack: int,
    defenders: int,
    stop_at: int,
    stack_left: int,
    defenders_left: int,
) -> bool: ...
