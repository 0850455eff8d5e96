"""What other games' formats share: sections of numbered lines, and the rows read from them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError
from searchrisk.maps.deck import Deck
from searchrisk.maps.graph import pieces, undirected
from searchrisk.maps.model import (
    Continent,
    Map,
    check_bonus,
    check_count,
    check_name,
    continent_order,
)
from searchrisk.maps.outlines import MAX_COORDINATE, MOST_CORNERS, Outline, Point, count_corners

NUMBER = re.compile(r"[+-]?\d{1,15}(?:\.\d*)?")

MOST_LINES = 100_000
MOST_WORDS = 2_000_000  # nearly twice what the largest map needs if all its territories meet

_HEADER = re.compile(r"\[\s?(\w+)\s?\]\s?(?:;.*)?")
# DOS editors end a file with Ctrl-Z, and joining files leaves byte order marks inside.
_INVISIBLE = re.compile("[\x1a\ufeff\u200b]")


class Line(NamedTuple):
    number: int
    text: str

    def __str__(self) -> str:
        return f"line {self.number}"

    def error(self, cause: str) -> InputError:
        return InputError(f"{self}: {cause}")

    def numbered(self, word: str, kind: str) -> int:
        if not (word.isdecimal() and NUMBER.fullmatch(word)):
            raise self.error(f"expected a {kind} number, got {quote(word)}")
        return int(word)


class Oddity(NamedTuple):
    """One kind of unusual but playable thing, and where the map has it."""

    kind: str
    places: tuple[str, ...]


class MapFile(NamedTuple):
    """A map, with what its file shows and the map itself no longer does."""

    map: Map
    format: str
    oddities: tuple[Oddity, ...] = ()


def _split_lines(text: str) -> list[str]:
    lines = re.split(r"\r{0,3}\n|\r", text, maxsplit=MOST_LINES)
    if len(lines) > MOST_LINES and lines[-1]:
        raise InputError(f"not a map: a .map file has at most {MOST_LINES:,} lines")
    if text.count(",") + len(text.split(maxsplit=MOST_WORDS)) > MOST_WORDS:
        raise InputError(f"not a map: a .map file has at most {MOST_WORDS:,} words")
    return lines


class Sections:
    """The lines under each [header], without blank lines, comment lines and spare spaces."""

    def __init__(self, text: str) -> None:
        self._sections: dict[str, list[Line]] = {}
        self.headers: dict[str, Line] = {}
        lines: list[Line] = []
        for number, raw in enumerate(_split_lines(_INVISIBLE.sub("", text)), 1):
            if not (words := raw.split()) or words[0].startswith(";"):
                continue
            line = Line(number, " ".join(words))
            if header := _HEADER.fullmatch(line.text):
                self.headers.setdefault(header[1].lower(), line)
                lines = self._sections.setdefault(header[1].lower(), [])
            else:
                lines.append(line)

    def optional_lines(self, name: str) -> list[Line]:
        return self._sections.get(name, [])

    def lines(self, name: str, limit: int | None = None) -> list[Line]:
        if name not in self._sections:
            raise self.missing(f"[{name}]")
        lines = self._sections[name]
        if not lines:
            raise self.headers[name].error(f"the [{name}] section is empty")
        if limit and len(lines) > limit:
            check_count(len(lines), limit, name, str(lines[limit]))
        return lines

    def missing(self, wanted: str) -> InputError:
        """The error for a section that is not there, which points at a mistyped header if any."""
        known = ("map", "files", "continents", "countries", "territories", "borders")
        suspects = [line for name, line in self.headers.items() if name not in known]
        suspects += [
            line
            for lines in self._sections.values()
            for line in lines
            if line.text.strip("[] ").lower() in known
        ]
        if suspects:
            return suspects[0].error(f"expected a {wanted} section, got {quote(suspects[0].text)}")
        return InputError(f"the map has no {wanted} section")


class ContinentRow(NamedTuple):
    line: Line
    name: str
    bonus: int


class TerritoryRow(NamedTuple):
    line: Line
    name: str
    continent: int
    point: Point | None
    outline: Outline


@dataclass
class Draft:
    """A map in its file's own order. `borders[t]` holds indices into `territories`."""

    format: str
    continents: list[ContinentRow] = field(default_factory=list)
    territories: list[TerritoryRow] = field(default_factory=list)
    borders: list[set[int]] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=dict)

    def note(self, kind: str, place: str) -> None:
        self.notes.setdefault(kind, []).append(place)

    def add_continent(self, line: Line, name: str, bonus: str) -> None:
        if not NUMBER.fullmatch(bonus):
            raise line.error(f"the bonus of {quote(name)} must be a number, not {quote(bonus)}")
        row = ContinentRow(line, check_name(name, str(line)), check_bonus(float(bonus), str(line)))
        self.continents.append(row)

    def add_territory(
        self, line: Line, name: str, continent: int, xy: Sequence[str], outline: Outline = ()
    ) -> None:
        point = None
        if xy and all(xy):
            point = float(xy[0]), float(xy[1])
            if max(map(abs, point)) > MAX_COORDINATE:
                raise line.error(f"a coordinate is larger than {MAX_COORDINATE:,.0f}")
        row = TerritoryRow(line, check_name(name, str(line)), continent, point, outline)
        self.territories.append(row)
        self.borders.append(set())

    def add_borders(self, line: Line, source: int, targets: Iterable[int]) -> None:
        name = self.territories[source].name
        for target in targets:
            if target == source:
                self.note("borders itself, ignored", f"{name} ({line})")
            elif target in self.borders[source]:
                self.note("repeated border", f"{name} > {self.territories[target].name} ({line})")
            else:
                self.borders[source].add(target)

    def finish(self, deck: Deck | None = None) -> MapFile:
        """`deck` numbers territories and continents in the file's order."""
        rows = self.territories
        self._check_connected()
        names = self._distinct(rows, "repeated territory name")
        continents = self._distinct(self.continents, "repeated continent name")
        order = sorted(
            range(len(rows)), key=lambda t: continent_order(continents[rows[t].continent])
        )
        rank = {old: new for new, old in enumerate(order)}
        ordered = [rows[t] for t in order]
        kept, coordinates = self._continents(continents, ordered), self._coordinates(ordered)
        if deck:
            places = {continents.index(each.name): index for index, each in enumerate(kept)}
            deck = deck.renumbered(order, places)
        board = Map(
            tuple(names[t] for t in order),
            kept,
            tuple(tuple(sorted(rank[target] for target in self.borders[t])) for t in order),
            coordinates,
            deck=deck,
            outlines=self._outlines(ordered) if coordinates else None,
        )
        oddities = (Oddity(kind, tuple(dict.fromkeys(at))) for kind, at in self.notes.items())
        return MapFile(board, self.format, tuple(oddities))

    def _check_connected(self) -> None:
        rows = self.territories
        if not any(self.borders):
            raise rows[0].line.error("no territory borders another")
        mainland, *islands = pieces(undirected(self.borders), range(len(rows)))
        if islands:
            stray, home = rows[min(islands[0])], rows[min(mainland)]
            raise stray.line.error(
                f"{quote(stray.name)} is cut off: no path of borders joins it to {quote(home.name)}"
            )

    def _continents(self, names: list[str], ordered: list[TerritoryRow]) -> tuple[Continent, ...]:
        continents = []
        for index, (name, row) in enumerate(zip(names, self.continents, strict=True)):
            if members := tuple(t for t, each in enumerate(ordered) if each.continent == index):
                continents.append(Continent(name, row.bonus, members))
            else:
                self.note("empty continent, left out", f"{name} ({row.line})")
        return tuple(sorted(continents, key=lambda continent: continent.territories))

    def _coordinates(self, ordered: list[TerritoryRow]) -> tuple[Point, ...] | None:
        points = tuple(row.point for row in ordered if row.point)
        if len(points) == len(ordered):
            return points if len(set(points)) > 1 else None  # editors write 0,0 for "not placed"
        for row in ordered if points else ():
            if row.point is None:
                self.note("no coordinates, so none are used", f"{row.name} ({row.line})")
        return None

    def _outlines(self, ordered: list[TerritoryRow]) -> tuple[Outline, ...] | None:
        outlines = tuple(row.outline for row in ordered)
        if (corners := count_corners(outlines)) > MOST_CORNERS:
            self.note(f"outlines of over {MOST_CORNERS:,} points, left out", f"{corners:,} points")
        return outlines if 0 < corners <= MOST_CORNERS else None

    def _distinct(self, rows: Sequence[ContinentRow | TerritoryRow], kind: str) -> list[str]:
        """The rows' names, with a repeated one as 'Name (2)'."""
        written = {row.name for row in rows}
        copies: dict[str, int] = {}
        names = []
        for row in rows:
            name = row.name
            if row.name in copies:
                while name in written:
                    copies[row.name] += 1
                    name = check_name(f"{row.name} ({copies[row.name]})", str(row.line))
                self.note(kind, f"{name} ({row.line})")
            copies.setdefault(row.name, 1)
            names.append(name)
        return names
