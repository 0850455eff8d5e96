"""Reads a map in the JSON form that positions hold inline."""

from collections.abc import Iterator
from typing import Annotated, Any, TypeVar

import msgspec

from searchrisk._core.game.board import MAX_CONTINENTS, MAX_TERRITORIES
from searchrisk._plumbing.decoding import convert
from searchrisk._plumbing.names import Names, quote
from searchrisk.errors import InputError
from searchrisk.maps.deck import KINDS, WILD, Deck, MissionDeck, read_mission_continents
from searchrisk.maps.model import (
    Continent,
    Map,
    check_bonus,
    check_count,
    check_name,
    continent_order,
)
from searchrisk.maps.outlines import (
    FEWEST_CORNERS,
    MAX_COORDINATE,
    MOST_CORNERS,
    Outline,
    Point,
    read_points,
)

T = TypeVar("T")

_CARD_KINDS = Names("card", KINDS.names[:WILD])

# A territory that is called "7" may be written 7.
Name = str | Annotated[int, msgspec.Meta(ge=-(10**9), le=10**9)]
Size = Annotated[int, msgspec.Meta(ge=1, le=MAX_TERRITORIES)]
Coordinate = Annotated[float, msgspec.Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]


class InlineContinent(msgspec.Struct):
    bonus: float
    territories: list[Name]


class InlineDeck(msgspec.Struct, forbid_unknown_fields=True):
    cards: dict[str, str]
    wilds: int = 2
    continents: list[Annotated[list[str], msgspec.Meta(min_length=1, max_length=3)]] = []
    territories: list[tuple[Size, Size]] = []
    destroy: Annotated[int, msgspec.Meta(ge=0, le=MAX_TERRITORIES)] = 0
    destroy_armies: Size = 1


class InlineMap(msgspec.Struct):
    continents: dict[str, Any]
    borders: dict[str, Any]
    coordinates: dict[str, Any] | None = None
    outlines: dict[str, list[str]] | None = None
    deck: InlineDeck | None = None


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
        raise InputError("no territory borders another", "map.borders")
    if inline.outlines and not inline.coordinates:
        raise InputError(
            "they need `coordinates`, which say where the armies stand", "map.outlines"
        )
    return Map(
        territories,
        continents,
        tuple(tuple(sorted(targets - {territory})) for territory, targets in enumerate(borders)),
        _read_coordinates(inline.coordinates, names) if inline.coordinates else None,
        deck=_read_deck(inline.deck, names, continents) if inline.deck else None,
        outlines=_read_outlines(inline.outlines or {}, names),
    )


def _read_deck(deck: InlineDeck, territories: Names, continents: tuple[Continent, ...]) -> Deck:
    kinds = {
        territory: _CARD_KINDS.index(kind, where)
        for territory, kind, where in _by_territory(deck.cards, territories, "map.deck.cards")
    }
    names = Names("continent", [continent.name for continent in continents])
    cards = tuple(read_mission_continents(names, card, "map.deck") for card in deck.continents)
    missions = MissionDeck(cards, tuple(deck.territories), deck.destroy, deck.destroy_armies)
    has_missions = cards or deck.territories or deck.destroy
    return Deck(
        _for_all(kinds, territories, "map.deck.cards"),
        deck.wilds,
        missions if has_missions else None,
    )


def _read_continents(listed: dict[str, Any]) -> tuple[tuple[str, ...], tuple[Continent, ...]]:
    check_count(len(listed), MAX_CONTINENTS, "continents", "map.continents")
    home: dict[str, str] = {}
    continents = []
    for name in sorted(listed, key=continent_order):
        where = f"map.continents.{check_name(name, 'map.continents')}"
        continent = convert(listed[name], InlineContinent, where)
        if not continent.territories:
            raise InputError("it has no territories", where)
        members = range(len(home), len(home) + len(continent.territories))
        check_count(members.stop, MAX_TERRITORIES, "territories", where)
        for territory in map(str, continent.territories):
            if territory in home:
                raise InputError(
                    f"{quote(territory)} is already in {quote(home[territory])}", where
                )
            home[check_name(territory, where)] = name
        continents.append(Continent(name, check_bonus(continent.bonus, where), tuple(members)))
    if len(home) < 2:
        raise InputError("a map needs at least 2 territories", "map.continents")
    return tuple(home), tuple(continents)


def _read_coordinates(listed: dict[str, Any], names: Names) -> tuple[Point, ...]:
    points = {
        territory: convert(point, tuple[Coordinate, Coordinate], where)
        for territory, point, where in _by_territory(listed, names, "map.coordinates")
    }
    return _for_all(points, names, "map.coordinates")


def _read_outlines(listed: dict[str, list[str]], names: Names) -> tuple[Outline, ...] | None:
    outlines: list[Outline] = [()] * len(names.names)
    corners = 0
    for territory, texts, where in _by_territory(listed, names, "map.outlines"):
        polygons = []
        for text in texts:
            polygons.append(polygon := read_points(text, where))
            if len(polygon) < FEWEST_CORNERS:
                raise InputError(f"a polygon has at least {FEWEST_CORNERS} points", where)
            check_count(corners := corners + len(polygon), MOST_CORNERS, "points", where)
        outlines[territory] = tuple(polygons)
    return tuple(outlines) if corners else None


def _for_all(found: dict[int, T], names: Names, field: str) -> tuple[T, ...]:
    for territory, name in enumerate(names.names):
        if territory not in found:
            raise InputError(f"{quote(name)} is missing; give all or none", field)
    return tuple(value for _, value in sorted(found.items()))


def _by_territory(
    listed: dict[str, Any], names: Names, field: str
) -> Iterator[tuple[int, Any, str]]:
    for name, value in listed.items():
        territory = names.index(name, field)
        yield territory, value, f"{field}.{names.names[territory]}"
