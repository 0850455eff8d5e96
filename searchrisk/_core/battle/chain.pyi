from typing import TypeVar

from searchrisk._core.battle.dice import DiceRule

_Row = TypeVar("_Row", bound=tuple[int, int, int, float])

def fight_chain(
    stack: int, idle: int, stop_at: int, battles: list[tuple[int, DiceRule]]
) -> tuple[tuple[float, ...], float, float, bytes]: ...
def unpack_endings(
    packed: bytes, defenders: tuple[int, ...], row: type[_Row]
) -> tuple[_Row, ...]: ...
