"""Reads the .map format of the game Conquest, in which territories go by name."""

from searchrisk._core.game.board import MAX_CONTINENTS, MAX_TERRITORIES
from searchrisk._plumbing.names import Names, quote
from searchrisk.maps.mapfile import NUMBER, Draft, Line, MapFile, Sections


def read_conquest(sections: Sections) -> MapFile:
    draft = Draft("Conquest")
    _read_continents(sections.lines("continents", MAX_CONTINENTS), draft)
    continents = Names("continent", [row.name for row in draft.continents])
    neighbours = [
        _read_territory(line, continents, draft)
        for line in sections.lines("territories", MAX_TERRITORIES)
    ]
    _read_borders(neighbours, draft)
    return draft.finish()


def _read_continents(lines: list[Line], draft: Draft) -> None:
    for line in lines:
        name, equals, bonus = (part.strip() for part in line.text.rpartition("="))
        if not equals:
            raise line.error(f"expected 'Name=bonus', got {quote(line.text)}")
        draft.add_continent(line, name, bonus.partition(";")[0].strip())
        first = next(row for row in draft.continents if row.name == name)
        if first.line != line and first.bonus != draft.continents.pop().bonus:
            raise line.error(f"continent {quote(name)} has another bonus on {first.line}")


def _read_territory(line: Line, continents: Names, draft: Draft) -> list[str]:
    """Adds the territory, and gives the names of its neighbours."""
    name, *fields = (field.strip() for field in line.text.split(","))
    numeric = len(fields) > 2 and all(not text or NUMBER.fullmatch(text) for text in fields[:2])
    if numeric and (continents.matches(fields[2]) or not continents.matches(fields[0])):
        xy, fields = fields[:2], fields[2:]
    elif fields and (continents.matches(fields[0]) or not any(map(NUMBER.fullmatch, fields[:2]))):
        xy = []
    else:
        raise line.error(f"expected 'Name,x,y,Continent,Neighbour,...', got {quote(line.text)}")
    draft.add_territory(line, name, continents.index(fields[0], str(line)), xy)
    return [neighbour for neighbour in fields[1:] if neighbour]


def _read_borders(neighbours: list[list[str]], draft: Draft) -> None:
    rows = draft.territories
    names = Names("territory", list(dict.fromkeys(row.name for row in rows)))
    bearers: dict[str, list[int]] = {}
    for territory, row in enumerate(rows):
        bearers.setdefault(row.name, []).append(territory)
    listed: list[list[str]] = []
    for row, texts in zip(rows, neighbours, strict=True):
        listed.append([names.names[names.index(text, str(row.line))] for text in texts])
        for text, name in zip(texts, listed[-1], strict=True):
            if text != name:
                draft.note("neighbour spelt differently", f"{text} for {name} ({row.line})")
    named = [set(each) for each in listed]
    for source, row in enumerate(rows):
        for name in listed[source]:
            if len(bearers[name]) == 1:
                draft.add_borders(row.line, source, bearers[name])
        for name in sorted(name for name in named[source] if len(bearers[name]) > 1):
            mutual = [t for t in bearers[name] if t != source and row.name in named[t]]
            draft.add_borders(row.line, source, _namesakes(draft, source, name, mutual, bearers))


def _namesakes(
    draft: Draft, source: int, name: str, mutual: list[int], bearers: dict[str, list[int]]
) -> list[int]:
    """Which territories a repeated `name` means, of the `mutual` ones that name `source` back."""
    row = draft.territories[source]
    if len(bearers[row.name]) > 1 and len(mutual) > 1:
        # They may be naming a namesake of the source. Such maps repeat names across continents.
        mutual = [t for t in mutual if draft.territories[t].continent == row.continent]
        mutual = mutual if len(mutual) == 1 else []
    if not mutual:
        first, second = (draft.territories[t].line for t in bearers[name][:2])
        raise row.line.error(
            f"neighbour {quote(name)} could be the territory on {first} or on {second}; rename one"
        )
    return mutual
