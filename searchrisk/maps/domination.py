"""Reads the .map format of the game Domination, in which territories go by number."""

from collections.abc import Iterator
from itertools import takewhile

from searchrisk._core.game.board import MAX_CONTINENTS, MAX_TERRITORIES
from searchrisk._plumbing.names import Names, quote
from searchrisk.errors import InputError
from searchrisk.maps.mapfile import NUMBER, Draft, Line, MapFile, Sections


def read_domination(sections: Sections) -> MapFile:
    draft = Draft("Domination")
    continents = sections.lines("continents", MAX_CONTINENTS)
    countries = sections.lines("countries", MAX_TERRITORIES)
    borders = sections.lines("borders")
    for line, words in _rows(continents):
        name, rest = _split_name(words)
        # In 'Zone 1 5 red' the bonus is not 1.
        if not rest or (len(rest) > 2 and rest[1].isdecimal() and not rest[-1].isdecimal()):
            raise _malformed(line, "Name bonus colour")
        draft.add_continent(line, name, rest[0])
    by_id = _read_countries(countries, draft)
    for line, words in _rows(borders):
        source, *targets = (_country(line, word, by_id) for word in words)
        draft.add_borders(line, source, targets)
    return draft.finish()


def _read_countries(lines: list[Line], draft: Draft) -> dict[int, int]:
    """Adds the territories, and gives each one's index by its number in the file."""
    continents = Names("continent", [row.name for row in draft.continents])
    by_id: dict[int, int] = {}
    for line, (number, *words) in _rows(lines):
        name, rest = _split_name(words)
        if len(words) == 2 and not rest:  # some editors write the continent's name
            name, rest = _spaced(words[:1]), [str(continents.index(words[1], str(line)) + 1)]
        if len(rest) not in (1, 3) or not all(map(NUMBER.fullmatch, rest)):
            raise _malformed(line, "id Name continent x y")
        country, continent = _number(line, number, "territory"), _number(line, rest[0], "continent")
        if country in by_id:
            first = draft.territories[by_id[country]].line
            raise line.error(f"territory number {country} is already used on {first}")
        if not 1 <= continent <= len(draft.continents):
            raise line.error(
                f"{quote(name)} is in continent {continent}, "
                f"but the continents are numbered 1 to {len(draft.continents)}"
            )
        by_id[country] = len(by_id)
        draft.add_territory(line, name, continent - 1, rest[1:])
    return by_id


def _malformed(line: Line, form: str) -> InputError:
    return line.error(f"expected '{form}' with _ for a space in a name, got {quote(line.text)}")


def _rows(lines: list[Line]) -> Iterator[tuple[Line, list[str]]]:
    return ((line, line.text.partition(";")[0].split()) for line in lines)


def _split_name(words: list[str]) -> tuple[str, list[str]]:
    """The name and the fields after it. One typed with spaces runs up to the first number."""
    name = [*words[:1], *takewhile(lambda word: not NUMBER.fullmatch(word), words[1:])]
    return _spaced(name), words[len(name) :]


def _spaced(words: list[str]) -> str:
    return " ".join(" ".join(words).replace("_", " ").split())


def _number(line: Line, word: str, kind: str) -> int:
    if not (word.isdecimal() and NUMBER.fullmatch(word)):
        raise line.error(f"expected a {kind} number, got {quote(word)}")
    return int(word)


def _country(line: Line, word: str, by_id: dict[int, int]) -> int:
    number = _number(line, word, "territory")
    if number not in by_id:
        raise line.error(f"there is no territory number {number} in [countries]")
    return by_id[number]
