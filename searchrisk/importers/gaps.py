"""What a record says where it has no moves: how the position differs afterwards."""

from collections.abc import Mapping
from typing import Any, Literal

from searchrisk._plumbing.decoding import convert
from searchrisk.errors import InputError
from searchrisk.positions import Position

# The rest of the mover's turn; some of its moves; or changes that were not the mover's doing.
GapKind = Literal["turn", "moves", "skip"]
_LASTING = ("map", "rules", "players")


def differences(before: Position, after: Position) -> dict[str, Any]:
    """The fields that differ, with None for one that is gone; likewise among the territories."""

    def changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
        return {key: new.get(key) for key in {**old, **new} if old.get(key) != new.get(key)}

    found = changes(before.to_dict(), after.to_dict())
    if "territories" in found:
        found["territories"] = changes(before.territories, after.territories)
    return found


def changed(position: Position, changes: Mapping[str, Any]) -> Position:
    for field in _LASTING:
        if field in changes:
            raise InputError("it cannot change within a game", field)
    holdings = convert(changes.get("territories", {}), dict[str, Any], "territories")
    territories = {name: held for name, held in (position.territories | holdings).items() if held}
    lasting = {"map": position.map, "rules": position.rules, "territories": territories}
    after = Position.from_dict({**position.to_dict(), **changes, **lasting}, None)
    if after.players != position.players or after.lineup.neutral != position.lineup.neutral:
        raise InputError("it cannot change within a game", "neutral")
    return after
