"""The map and the rules of a replay."""

import dataclasses
import json
from pathlib import Path
from typing import Any

from searchrisk._plumbing.names import Names, quote
from searchrisk.errors import InputError
from searchrisk.importers.rgd.format import Replay
from searchrisk.importers.transcript import round_limit
from searchrisk.maps import Map, load_map
from searchrisk.maps.model import check_bonus

# By map, continent and territory: its centre, then its neighbours that sort after it.
MAPS = Path(__file__).with_name("maps.json")
GOALS: dict[str, dict[str, Any]] = {
    "WorldDomination": {"goal": "world"},
    "Speedy": {"goal": "world"},
    "RapidRound": {"goal": "world"},
    "RapidPercentage": {"goal": {"share": 0.7}},
    "CapitalConquest": {"goal": "capitals", "capital_income": 2, "capital_defense_dice": 3},
}


def _exponential_sets() -> list[int]:
    """Each is 30% more than the last, rounded up."""
    values = [5]
    while values[-1] < 100_000:
        values.append(-(-values[-1] * 13 // 10))
    return values


SETS: dict[str, Any] = {
    "Fixed": "fixed",
    "Progressive": "progressive",
    "Exponential": _exponential_sets(),
}


def rules_of(replay: Replay) -> dict[str, Any]:
    info = replay.game_info
    scheme = info.card_type.removesuffix("PerPlayer")
    for field, value, known in (("gameMode", info.game_mode, GOALS), ("cardType", scheme, SETS)):
        if value not in known:
            raise InputError(
                f"{quote(value)} cannot be reviewed, only {', '.join(known)}", f"gameInfo.{field}"
            )
    return GOALS[info.game_mode] | {
        "cards": SETS[scheme],
        "sets_rise": "together" if scheme == info.card_type else "apart",
        "cash_after_kill": 5,
        "fortify": "connected",
        "balanced": info.dice == "BalancedBlitz",
        "fog": info.fog,
        "round_limit": round_limit(max(replay.round_info)),
    }


def map_of(replay: Replay, given: Map | None) -> Map:
    """With the replay's own bonuses."""
    game_map = given or _built_in(replay.game_info.map.rpartition("/")[2])
    continents = list(game_map.continents)
    for name, bonus in replay.continents.items():
        for index in game_map.continent_names.matches(name)[:1]:
            paid = check_bonus(bonus, "continents")
            continents[index] = dataclasses.replace(continents[index], bonus=paid)
    if tuple(continents) == game_map.continents:
        return game_map
    return dataclasses.replace(game_map, continents=tuple(continents), name=None)


def _built_in(name: str) -> Map:
    maps = json.loads(MAPS.read_text(encoding="utf-8"))
    known = Names("map", ["Classic", *maps])
    if len(found := known.matches(name)) != 1:
        raise InputError(
            f"the replay does not describe its map {quote(name)}, and only "
            f"{', '.join(known.names)} are built in, so it needs the map's file.",
            "map",
            code="needs_files",
            remedy="Give that with --map",
        )
    if (name := known.names[found[0]]) == "Classic":
        return load_map("classic")
    territories = {t: facts for members in maps[name].values() for t, facts in members.items()}
    borders = {territory: facts[2:] for territory, facts in territories.items()}
    for territory, facts in territories.items():
        for neighbour in facts[2:]:
            borders[neighbour].append(territory)
    continents = {c: {"bonus": 0, "territories": list(each)} for c, each in maps[name].items()}
    centres = {territory: facts[:2] for territory, facts in territories.items()}
    return load_map({"continents": continents, "borders": borders, "coordinates": centres})
