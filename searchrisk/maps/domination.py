"""Reads the .map and .cards formats of the game Domination, in which territories go by number."""

from collections.abc import Iterator
from itertools import takewhile

from searchrisk._core.game.board import MAX_CONTINENTS, MAX_TERRITORIES
from searchrisk._plumbing.names import Names, quote
from searchrisk.errors import InputError
from searchrisk.maps.deck import KINDS, MOST_GARRISON, WILD, Deck, MissionDeck, mission_card
from searchrisk.maps.mapfile import NUMBER, Draft, Line, MapFile, Sections


def cards_file(sections: Sections) -> str | None:
    """The name that the map gives for its deck."""
    named = (line.text.partition(" ") for line in sections.optional_lines("files"))
    return next((name for key, _, name in named if key.lower() == "crd" and name), None)


def read_domination(sections: Sections, cards: str | None = None) -> MapFile:
    """`cards` is the text of its deck's file."""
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
    try:
        deck = None if cards is None else _read_deck(Sections(cards), draft, by_id)
    except InputError as error:
        raise InputError(f"{quote(cards_file(sections))}: {error}") from None
    if cards is None and (missing := cards_file(sections)):
        draft.note("deck not found beside the map, so the usual one is used", missing)
    return draft.finish(deck)


def _read_deck(sections: Sections, draft: Draft, by_id: dict[int, int]) -> Deck:
    """Maps borrow one another's decks, so a card need not fit."""
    kinds, wilds = dict[int, int](), 0
    for line, (word, *rest) in _rows(sections.lines("cards")):
        if (kind := KINDS.index(word, str(line))) == WILD:
            wilds += 1
        elif len(rest) != 1:
            raise line.error(f"expected 'Kind territory-number', got {quote(line.text)}")
        elif (shown := by_id.get(line.numbered(rest[0], "territory"))) is None or shown in kinds:
            draft.note("card of no territory or a repeated one, left out", str(line))
        else:
            kinds[shown] = kind
    for index, row in enumerate(draft.territories):
        if index not in kinds:
            draft.note("no card, so it gets one", row.name)
    listed = tuple(kinds.get(index, index % WILD) for index in range(len(draft.territories)))
    return Deck(listed, wilds, _read_missions(sections.optional_lines("missions"), draft))


def _read_missions(lines: list[Line], draft: Draft) -> MissionDeck | None:
    continents, territories, fallbacks = [], [], list[tuple[int, int]]()
    held = {row.continent for row in draft.territories}
    for line, words in _rows(lines):
        if len(words) < 6:
            raise line.error(f"a mission starts with six numbers, not {quote(line.text)}")
        victim, count, armies = (line.numbered(word, "whole") for word in words[:3])
        named, total = _read_continents_asked(line, words[3:6])
        land = count, max(armies, 1)
        if total and not (victim or count) and held >= set(named) and total <= len(held):
            continents.append(mission_card(named, total - len(named)))
        elif total or not 0 < count <= len(draft.territories) or armies > MOST_GARRISON:
            draft.note("mission that cannot be played, left out", str(line))
        elif victim:
            fallbacks.append(land)
            if land != fallbacks[0]:
                draft.note("mission to destroy that gets the first one's territories", str(line))
        else:
            territories.append(land)
    if not (continents or territories or fallbacks):
        return None
    return MissionDeck(tuple(continents), tuple(territories), *next(iter(fallbacks), (0, 1)))


def _read_continents_asked(line: Line, words: list[str]) -> tuple[list[int], int]:
    """Those that are named, and how many in all. A * in the nth place asks for n in all."""
    numbers = dict.fromkeys(line.numbered(word, "continent") for word in words if word != "*")
    named = [number - 1 for number in numbers if number]
    return named, max([len(named), *(n for n, word in enumerate(words, 1) if word == "*")])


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
        country, continent = line.numbered(number, "territory"), line.numbered(rest[0], "continent")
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


def _country(line: Line, word: str, by_id: dict[int, int]) -> int:
    number = line.numbered(word, "territory")
    if number not in by_id:
        raise line.error(f"there is no territory number {number} in [countries]")
    return by_id[number]
