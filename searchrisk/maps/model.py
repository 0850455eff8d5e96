"""The board: territories, continents and directed borders."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from searchrisk._core.game.board import ANY_CONTINENT, NO_CONTINENT
from searchrisk._plumbing.names import LONGEST_NAME, Names, fold, quote
from searchrisk.errors import InputError

MAX_BONUS = 10_000
MAX_COORDINATE = 1e9

Point = tuple[float, float]

_WORLD = ("North America", "South America", "Europe", "Africa", "Asia", "Australia")
_NOT_TEXT = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Continent:
    name: str
    bonus: int
    territories: tuple[int, ...]


@dataclass(frozen=True)
class MissionDeck:
    """The missions that a deal may hand out."""

    continents: tuple[tuple[int, int, int], ...]  # the last may be NO_CONTINENT or ANY_CONTINENT
    territories: tuple[tuple[int, int], ...]  # how many, and the armies on each
    destroy: int  # the territories that stand in for a lost target; 0 without such missions


@dataclass(frozen=True, repr=False)
class Map:
    """A board, made by `load_map`. Territories are numbered continent by continent.

    Continents stand in `continent_order`.
    `borders[t]` lists, in rising order, where territory `t` can attack and fortify.
    `name` is set on the built-in boards only, and plays no part in equality.
    """

    territories: tuple[str, ...]
    continents: tuple[Continent, ...]
    borders: tuple[tuple[int, ...], ...]
    coordinates: tuple[Point, ...] | None = None
    name: str | None = field(default=None, compare=False)

    @cached_property
    def territory_names(self) -> Names:
        return Names("territory", self.territories)

    @cached_property
    def continent_names(self) -> Names:
        return Names("continent", [continent.name for continent in self.continents])

    @cached_property
    def _hash(self) -> int:
        return hash((self.territories, self.continents, self.borders))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type["Map"], tuple[object, ...]]:
        # The cached hash holds in this process only.
        return Map, (self.territories, self.continents, self.borders, self.coordinates, self.name)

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
        return inline


def continent_order(name: str) -> tuple[int, str, str]:
    """A sort key: the world's continents as usual, then others by name, 'Zone 9' before 'Zone 10'.

    JSON tools reorder an object's keys, and that must not renumber the territories.
    """
    usual = _WORLD.index(name) if name in _WORLD else len(_WORLD)
    return usual, re.sub(r"[0-9]+", lambda digits: digits[0].zfill(9), name), name


def read_mission_continents(names: Names, texts: Sequence[str], field: str) -> tuple[int, int, int]:
    """One to three continents, of which one may be 'any', as the core holds them."""
    named = [text for text in texts if fold(text) != "any" or names.matches(text)]
    found = list(dict.fromkeys(names.index(text, field) for text in named))
    if len(named) == len(texts):
        return found[0], found[:2][-1], found[2] if len(found) > 2 else NO_CONTINENT
    if len(texts) - len(named) > 1 or not 0 < len(found) < len(names.names):
        raise InputError(f"{field}: 'any' stands for one more continent, besides those named")
    return found[0], found[-1], ANY_CONTINENT


def mission_continents(names: Names, card: tuple[int, int, int]) -> list[str]:
    asked = (index for index in dict.fromkeys(card) if index != NO_CONTINENT)
    return ["any" if index == ANY_CONTINENT else names.names[index] for index in asked]


def check_name(name: str, where: str) -> str:
    if not name.strip():
        raise InputError(f"{where}: a name is empty")
    if len(name) > LONGEST_NAME:
        raise InputError(f"{where}: {quote(name)} is longer than {LONGEST_NAME} characters")
    if _NOT_TEXT.search(name):
        raise InputError(f"{where}: {quote(name)} holds a control character")
    return name


def check_bonus(bonus: float, where: str) -> int:
    if not (abs(bonus) <= MAX_BONUS and bonus == int(bonus)):
        raise InputError(
            f"{where}: a bonus is a whole number from {-MAX_BONUS:,} to {MAX_BONUS:,}, "
            f"not {bonus:g}"
        )
    return int(bonus)


def check_count(count: int, limit: int, things: str, where: str) -> None:
    if count > limit:
        raise InputError(f"{where}: a map has at most {limit:,} {things}, not {count:,}")
