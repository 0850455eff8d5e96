MOST_FACES: int

class DiceRule:
    def __init__(self, defense_dice: int, faces: int) -> None: ...

def sample_fights(
    defense_dice: int, stack: int, defenders: int, stop_at: int, count: int, seed: int
) -> list[tuple[int, int]]: ...
