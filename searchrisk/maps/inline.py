"""Reads a map in the JSON form that positions hold inline."""

from collections.abc import Iterator
from typing import Annotated, Any

import msgspec

from searchrisk._core.game.board import MAX_CONTINENTS, MAX_TERRITORIES
from searchrisk._plumbing.decoding import convert
from searchrisk._plumbing.names import Names, quote
from searchrisk.errors import InputError
from searchrisk.maps.model import (
    MAX_COORDINATE,
    Continent,
    Map,
    Point,
    check_bonus,
    check_count,
    check_name,
    continent_order,
)

# A territory that is called "7" may be written 7.
Name = str | Annotated[int, msgspec.Meta(ge=-(10**9), le=10**9)]
Coordinate = Annotated[float, msgspec.Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]


class InlineContinent(msgspec.Struct):
    bonus: float
    territories: list[Name]


class InlineMap(msgspec.Struct):
    continents: dict[str, Any]
    borders: dict[str, Any]
    coordinates: dict[str, Any] | None = None


def read_inline(obj: object) -> Map:
    inline = convert(obj, InlineMap, "map")
    territories, continents = _read_continents(inline.continents)
    names = Names("territory", territories)
    borders: list[set[int]] = [set() for _ in territories]
    for territory, listed, where in _by_territory(inline.borders, names, "map.borders"):
        borders[territory].update(
            names.index(str(name), where) for name in convert(listed, list[Name], where)
        )
    if not any(targets - {territory} for territory, targets in enumerate(borders)):
        raise InputError("map.borders: no territory borders another")
    return Map(
        territories,
        continents,
        tuple(tuple(sorted(targets - {territory})) for territory, targets in enumerate(borders)),
        _read_coordinates(inline.coordinates, names) if inline.coordinates else None,
    )


def _read_continents(listed: dict[str, Any]) -> tuple[tuple[str, ...], tuple[Continent, ...]]:
    check_count(len(listed), MAX_CONTINENTS, "continents", "map.continents")
    home: dict[str, str] = {}
    continents = []
    for name in sorted(listed, key=continent_order):
        where = f"map.continents.{check_name(name, 'map.continents')}"
        continent = convert(listed[name], InlineContinent, where)
        if not continent.territories:
            raise InputError(f"{where}: it has no territories")
        members = range(len(home), len(home) + len(continent.territories))
        check_count(members.stop, MAX_TERRITORIES, "territories", where)
        for territory in map(str, continent.territories):
            if territory in home:
                raise InputError(
                    f"{where}: {quote(territory)} is already in {quote(home[territory])}"
                )
            home[check_name(territory, where)] = name
        continents.append(Continent(name, check_bonus(continent.bonus, where), tuple(members)))
    if len(home) < 2:
        raise InputError("map.continents: a map needs at least 2 territories")
    return tuple(home), tuple(continents)


def _read_coordinates(listed: dict[str, Any], names: Names) -> tuple[Point, ...]:
    points = {
        territory: convert(point, tuple[Coordinate, Coordinate], where)
        for territory, point, where in _by_territory(listed, names, "map.coordinates")
    }
    for territory, name in enumerate(names.names):
        if territory not in points:
            raise InputError(f"map.coordinates: {quote(name)} is missing; give all or none")
    return tuple(point for _, point in sorted(points.items()))


def _by_territory(
    listed: dict[str, Any], names: Names, field: str
) -> Iterator[tuple[int, Any, str]]:
    for name, value in listed.items():
        territory = names.index(name, field)
        yield territory, value, f"{field}.{names.names[territory]}"
