"""The cards and missions that come with a map."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from searchrisk._core.game.board import ANY_CONTINENT, MAX_CARDS, MAX_MISSIONS, NO_CONTINENT
from searchrisk._plumbing.names import Names, fold
from searchrisk._plumbing.ranges import whole_number
from searchrisk.errors import InputError

KINDS: Names = Names("card", ("infantry", "cavalry", "artillery", "wild"))
WILD: int = KINDS.exact["wild"]

ContinentsCard = tuple[int, int, int]  # the last may be NO_CONTINENT or ANY_CONTINENT


@dataclass(frozen=True)
class MissionDeck:
    """The missions that a deal may hand out."""

    continents: tuple[ContinentsCard, ...]
    territories: tuple[tuple[int, int], ...]  # how many, and the armies on each
    destroy: int  # the territories that stand in for a lost target; 0 without such missions

    def __post_init__(self) -> None:
        if max(len(self.continents), len(self.territories)) > MAX_MISSIONS:
            raise InputError(f"a deck has at most {MAX_MISSIONS} missions of one kind")


@dataclass(frozen=True)
class Deck:
    kinds: tuple[int, ...]  # of each territory's card
    wilds: int
    missions: MissionDeck | None = None

    def __post_init__(self) -> None:
        whole_number(self.wilds, "wilds", 0, MAX_CARDS)

    def renumbered(self, order: Sequence[int], places: Mapping[int, int]) -> "Deck":
        """With the territories in that `order`, and each continent at its new place."""
        missions = self.missions
        if missions:
            cards = ([places.get(each, each) for each in card] for card in missions.continents)
            missions = replace(missions, continents=tuple((a, b, c) for a, b, c in cards))
        return Deck(tuple(self.kinds[old] for old in order), self.wilds, missions)

    def to_dict(self, territories: Sequence[str], continents: Names) -> dict[str, Any]:
        kinds = (KINDS.names[kind] for kind in self.kinds)
        data: dict[str, Any] = {"cards": dict(zip(territories, kinds, strict=True))}
        data["wilds"] = self.wilds
        if self.missions:
            data["continents"] = [
                mission_continents(continents, c) for c in self.missions.continents
            ]
            data["territories"] = list(map(list, self.missions.territories))
            data["destroy"] = self.missions.destroy
        return data


def mission_card(continents: Sequence[int]) -> ContinentsCard:
    """Of one to three continents, of which the last may be ANY_CONTINENT."""
    named = [each for each in dict.fromkeys(continents) if each != ANY_CONTINENT]
    third = ANY_CONTINENT if ANY_CONTINENT in continents else NO_CONTINENT
    return named[0], named[:2][-1], named[2] if len(named) > 2 else third


def read_mission_continents(names: Names, texts: Sequence[str], field: str) -> ContinentsCard:
    named = [text for text in texts if fold(text) != "any" or names.matches(text)]
    found = [names.index(text, field) for text in named]
    if len(named) == len(texts):
        return mission_card(found)
    if len(texts) - len(named) > 1 or not named:
        raise InputError(f"{field}: 'any' stands for one more continent, besides those named")
    return mission_card([*found, ANY_CONTINENT])


def mission_continents(names: Names, card: ContinentsCard) -> list[str]:
    asked = (index for index in dict.fromkeys(card) if index != NO_CONTINENT)
    return ["any" if index == ANY_CONTINENT else names.names[index] for index in asked]
