"""Reads the XML maps of the game Lux, whose territories go by number and need no name."""

import re
from dataclasses import dataclass, field
from statistics import fmean
from xml.parsers import expat

from searchrisk._core.game.board import MAX_CONTINENTS, MAX_TERRITORIES
from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError
from searchrisk.maps.mapfile import Draft, Line, MapFile
from searchrisk.maps.model import check_count
from searchrisk.maps.outlines import FEWEST_CORNERS, Outline, Polygon, area, read_points

MOST_ELEMENTS = 100_000

# Lux itself takes a bare & in a name, so maps have them.
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\dA-Fa-f]{1,6});)")


@dataclass
class Element:
    tag: str
    line: Line
    parts: list[str] = field(default_factory=list)
    children: list["Element"] = field(default_factory=list)

    def all(self, tag: str) -> list["Element"]:
        return [child for child in self.children if child.tag == tag]

    def text(self, tag: str) -> str:
        return " ".join(word for child in self.all(tag) for word in "".join(child.parts).split())


def read_lux(text: str) -> MapFile:
    draft, countries = Draft("Lux"), list[Element]()
    board = _parse(text)
    continents = board.all("continent")
    check_count(len(continents), MAX_CONTINENTS, "continents", str(board.line))
    by_id: dict[int, int] = {}
    for index, continent in enumerate(continents):
        name = continent.text("continentname") or f"Continent {index + 1}"
        draft.add_continent(continent.line, name, continent.text("bonus"))
        for country in continent.all("country"):
            number = country.line.numbered(country.text("id"), "territory")
            if number in by_id:
                first = countries[by_id[number]].line
                raise country.line.error(f"territory number {number} is already used on {first}")
            by_id[number] = len(countries)
            countries.append(country)
            check_count(len(countries), MAX_TERRITORIES, "territories", str(country.line))
            name = country.text("name") or f"Territory {number}"
            draft.add_territory(country.line, name, index, *_shape(country))
    if not countries:
        raise board.line.error("the map has no <country> in a <continent>")
    for source, country in enumerate(countries):
        words = country.text("adjoining").replace(",", " ").split()
        numbers = [country.line.numbered(word, "territory") for word in words]
        if unknown := [number for number in numbers if number not in by_id]:
            raise country.line.error(f"there is no territory number {unknown[0]}")
        draft.add_borders(country.line, source, map(by_id.__getitem__, numbers))
    return draft.finish()


def _parse(text: str) -> Element:
    """The root. Unlike a ready-made tree, these elements know their lines."""
    parser, path, count = expat.ParserCreate(), [Element("", Line(1, ""))], 0
    skipped = text.count("\n", 0, len(text) - len(text.lstrip()))

    def start(tag: str, attributes: object) -> None:
        nonlocal count
        check_count(count := count + 1, MOST_ELEMENTS, "XML elements", "not a map")
        path.append(Element(tag.lower(), Line(skipped + parser.CurrentLineNumber, tag)))
        path[-2].children.append(path[-1])

    def refuse_entity(*declaration: object) -> None:
        raise InputError("not a map: a Lux map declares no XML entities")

    parser.StartElementHandler, parser.EntityDeclHandler = start, refuse_entity
    parser.EndElementHandler = lambda tag: path.pop()
    parser.CharacterDataHandler = lambda data: path[-1].parts.append(data)
    parser.buffer_text = True
    try:
        parser.Parse(_BARE_AMPERSAND.sub("&amp;", text.strip()), True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise InputError(f"line {skipped + error.lineno}: invalid XML: {cause}") from None
    if (root := path[0].children[0]).tag != "luxboard":
        raise InputError(f"not a map: the XML is {quote(root.tag)}, not a Lux map's 'luxboard'")
    return root


def _shape(country: Element) -> tuple[list[str], Outline]:
    """Where its armies stand, by default amid its largest polygon; and its outline."""
    polygons = list(map(_points, country.all("polygon")))
    stands = [points for points in map(_points, country.all("armylocation")) if points]
    around = max(stands or filter(None, polygons), key=area, default=())
    centre = [str(round(fmean(axis))) for axis in zip(*around, strict=True)]
    return centre, tuple(each for each in polygons if len(each) >= FEWEST_CORNERS)


def _points(element: Element) -> Polygon:
    """In Lux, y runs upwards."""
    return tuple((x, 0 - y) for x, y in read_points("".join(element.parts), str(element.line)))
