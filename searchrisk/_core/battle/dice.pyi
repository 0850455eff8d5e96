from collections.abc import Sequence

MOST_DICE: int
MOST_FACES: int
ONE_ROLL: int

class DiceRule:
    def __init__(
        self,
        attack_faces: Sequence[int],
        defense_faces: Sequence[int],
        attack_bonus: Sequence[int] = ...,
        defense_bonus: Sequence[int] = ...,
        attacker_wins_ties: bool = ...,
        balanced: bool = ...,
    ) -> None: ...

class Model:
    number: int

def one_roll(attack: int = ..., defense: int = ...) -> int: ...
def chosen_dice(stop_at: int) -> tuple[int, int]: ...
