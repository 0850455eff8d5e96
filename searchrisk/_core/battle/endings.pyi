def list_endings(
    defense_dice: int, stack: int, defenders: int, stop_at: int
) -> list[tuple[int, int, float]]: ...
def can_end(
    defense_dice: int,
    stack: int,
    defenders: int,
    stop_at: int,
    stack_left: int,
    defenders_left: int,
) -> bool: ...
