MOST_FACES: int

def sample_fights(
    defense_dice: int, stack: int, defenders: int, stop_at: int, count: int, seed: int
) -> list[tuple[int, int]]: ...
