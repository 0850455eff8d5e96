"""The cards and missions that come with a map."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from searchrisk._core.game.board import ANY_CONTINENT, MAX_MISSIONS, MAX_WILDS, NO_CONTINENT
from searchrisk._plumbing.names import Names, fold
from searchrisk._plumbing.ranges import whole_number
from searchrisk.errors import InputError

KINDS: Names = Names("card", ("infantry", "cavalry", "artillery", "wild"))
WILD: int = KINDS.exact["wild"]
MOST_GARRISON = 1000  # that a mission may ask for on each territory

ContinentsCard = tuple[int, int, int]  # those that are named, then ANY_CONTINENT, then NO_CONTINENT


@dataclass(frozen=True)
class MissionDeck:
    """The missions that a deal may hand out."""

    continents: tuple[ContinentsCard, ...]
    territories: tuple[tuple[int, int], ...]  # how many, and the armies on each
    destroy: int  # the territories that stand in for a lost target; 0 without such missions
    destroy_armies: int = 1  # on each of those

    def __post_init__(self) -> None:
        if max(len(self.continents), len(self.territories)) > MAX_MISSIONS:
            raise InputError(f"a deck has at most {MAX_MISSIONS} missions of one kind")


@dataclass(frozen=True)
class Deck:
    kinds: tuple[int, ...]  # of each territory's card
    wilds: int
    missions: MissionDeck | None = None

    def __post_init__(self) -> None:
        whole_number(self.wilds, "wilds", 0, MAX_WILDS)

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
            if self.missions.destroy_armies > 1:
                data["destroy_armies"] = self.missions.destroy_armies
        return data


def mission_card(named: Sequence[int], anys: int = 0) -> ContinentsCard:
    """For the continents that are named and so many others, one to three in all."""
    first, second, third, *_ = *dict.fromkeys(named), *[ANY_CONTINENT] * anys, *[NO_CONTINENT] * 2
    return first, second, third


def continents_asked(card: ContinentsCard) -> list[int]:
    return [index for index in card if index != NO_CONTINENT]


def read_mission_continents(names: Names, texts: Sequence[str], field: str) -> ContinentsCard:
    named = [text for text in texts if fold(text) != "any" or names.matches(text)]
    return mission_card([names.index(text, field) for text in named], len(texts) - len(named))


def mission_continents(names: Names, card: ContinentsCard) -> list[str]:
    return [
        "any" if each == ANY_CONTINENT else names.names[each] for each in continents_asked(card)
    ]
