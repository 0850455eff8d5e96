"""Secret missions as JSON."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta

from searchrisk._core.game.board import MAX_TERRITORIES
from searchrisk.errors import InputError
from searchrisk.positions.lineup import Lineup

CoreMission = tuple[int, int, int]

NO_MISSION, HOLD_CONTINENTS, HOLD_TERRITORIES, DESTROY = range(4)


class Mission(msgspec.Struct, forbid_unknown_fields=True):
    continents: Annotated[list[str], Meta(min_length=1, max_length=2)] | None = None
    territories: Annotated[int, Meta(ge=1, le=MAX_TERRITORIES)] | None = None
    armies: Annotated[int, Meta(ge=1, le=1000)] = 1
    destroy: str | None = None


def read_mission(lineup: Lineup, mission: Mission, field: str) -> CoreMission:
    match mission:
        case Mission(list(names), None, 1, None):
            continents = [lineup.map.continent_names.index(name, field) for name in names]
            return HOLD_CONTINENTS, continents[0], continents[-1]
        case Mission(None, int(territories), armies, None):
            return HOLD_TERRITORIES, territories, armies
        case Mission(None, None, 1, str(victim)):
            return DESTROY, lineup.player_names.index(victim, field), 0
    raise InputError(f"{field}: give one of `continents`, `territories` (with `armies`), `destroy`")


def write_mission(lineup: Lineup, mission: CoreMission) -> dict[str, Any]:
    kind, first, second = mission
    if kind == HOLD_CONTINENTS:
        continents = dict.fromkeys((first, second))
        return {"continents": [lineup.map.continents[index].name for index in continents]}
    if kind == HOLD_TERRITORIES:
        return {"territories": first} | ({"armies": second} if second > 1 else {})
    return {"destroy": lineup.players[first]}
