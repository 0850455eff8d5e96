"""The board: territories, continents and directed borders."""

import re
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from searchrisk._plumbing.names import LONGEST_NAME, Names, quote
from searchrisk.errors import InputError
from searchrisk.maps.deck import Deck
from searchrisk.maps.outlines import Outline, Point, write_points

MAX_BONUS = 10_000

_WORLD = ("North America", "South America", "Europe", "Africa", "Asia", "Australia")
_NOT_TEXT = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Continent:
    name: str
    bonus: int
    territories: tuple[int, ...]


@dataclass(frozen=True, repr=False)
class Map:
    """A board, made by `load_map`. Territories are numbered continent by continent.

    Continents stand in `continent_order`.
    `borders[t]` lists, in rising order, where territory `t` can attack and fortify.
    `deck` is set if the map has cards and missions of its own.
    `outlines[t]` holds the polygons of territory `t`, in the units of `coordinates`.
    `name` is set on the built-in boards only, and plays no part in equality.
    """

    territories: tuple[str, ...]
    continents: tuple[Continent, ...]
    borders: tuple[tuple[int, ...], ...]
    coordinates: tuple[Point, ...] | None = None
    name: str | None = field(default=None, compare=False)
    deck: Deck | None = None
    outlines: tuple[Outline, ...] | None = None

    @cached_property
    def territory_names(self) -> Names:
        return Names("territory", self.territories)

    @cached_property
    def continent_names(self) -> Names:
        return Names("continent", [continent.name for continent in self.continents])

    @cached_property
    def _hash(self) -> int:
        return hash((self.territories, self.continents, self.borders))

    @cached_property
    def _written_outlines(self) -> dict[str, tuple[str, ...]]:
        shapes = zip(self.territories, self.outlines or (), strict=False)
        return {name: tuple(map(write_points, outline)) for name, outline in shapes if outline}

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type["Map"], tuple[object, ...]]:
        # The cached hash holds in this process only.
        return Map, tuple(getattr(self, each.name) for each in fields(self))

    def __repr__(self) -> str:
        size = f"{len(self.territories)} territories, {len(self.continents)} continents"
        return f"<Map {self.name}: {size}>" if self.name else f"<Map: {size}>"

    def to_dict(self) -> dict[str, Any]:
        """The inline form, which `load_map` reads back as an equal map."""
        names = self.territories
        inline: dict[str, Any] = {
            "continents": {
                each.name: {
                    "bonus": each.bonus,
                    "territories": [names[t] for t in each.territories],
                }
                for each in self.continents
            },
            "borders": {
                name: [names[t] for t in neighbours]
                for name, neighbours in zip(names, self.borders, strict=True)
            },
        }
        if self.coordinates:
            inline["coordinates"] = dict(zip(names, map(list, self.coordinates), strict=True))
        if self.outlines:
            inline["outlines"] = {name: list(each) for name, each in self._written_outlines.items()}
        if self.deck:
            inline["deck"] = self.deck.to_dict(names, self.continent_names)
        return inline


def continent_order(name: str) -> tuple[int, str, str]:
    """A sort key: the world's continents as usual, then others by name, 'Zone 9' before 'Zone 10'.

    JSON tools reorder an object's keys, and that must not renumber the territories.
    """
    usual = _WORLD.index(name) if name in _WORLD else len(_WORLD)
    return usual, re.sub(r"[0-9]+", lambda digits: digits[0].zfill(9), name), name


def check_name(name: str, where: str) -> str:
    if not name.strip():
        raise InputError("a name is empty", where)
    if len(name) > LONGEST_NAME:
        raise InputError(f"{quote(name)} is longer than {LONGEST_NAME} characters", where)
    if _NOT_TEXT.search(name):
        raise InputError(f"{quote(name)} holds a control character", where)
    return name


def check_bonus(bonus: float, where: str) -> int:
    if not (abs(bonus) <= MAX_BONUS and bonus == int(bonus)):
        raise InputError(
            f"a bonus is a whole number from {-MAX_BONUS:,} to {MAX_BONUS:,}, not {bonus:g}", where
        )
    return int(bonus)


def check_count(count: int, limit: int, things: str, where: str) -> None:
    if count > limit:
        raise InputError(f"a map has at most {limit:,} {things}, not {count:,}", where)
