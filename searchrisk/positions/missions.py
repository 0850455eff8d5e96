"""Secret missions: the deck of them, and each as JSON."""

import itertools
from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from searchrisk._core.game.board import ANY_CONTINENT, MAX_TERRITORIES, NO_CONTINENT
from searchrisk._plumbing.names import Names
from searchrisk.errors import InputError
from searchrisk.maps import Map
from searchrisk.maps.deck import (
    MOST_GARRISON,
    ContinentsCard,
    MissionDeck,
    continents_asked,
    mission_continents,
    read_mission_continents,
)
from searchrisk.rules import Rules

CoreMission = tuple[int, int, int, int]

NO_MISSION, HOLD_CONTINENTS, HOLD_TERRITORIES, DESTROY = range(4)

CLASSIC_PAIRS = (
    ("Asia", "South America"),
    ("Asia", "Africa"),
    ("North America", "Africa"),
    ("North America", "Australia"),
)
CLASSIC_PAIRS_WITH_A_THIRD = (("Europe", "Australia"), ("Europe", "South America"))
# What those pairs hold of the classic board.
PAIR_SHARE, PAIR_WITH_A_THIRD_SHARE = 0.37, 0.26


class Mission(msgspec.Struct, forbid_unknown_fields=True):
    continents: Annotated[list[str], Meta(min_length=1, max_length=3)] | None = None
    territories: Annotated[int, Meta(ge=1, le=MAX_TERRITORIES)] | None = None
    armies: Annotated[int, Meta(ge=1, le=MOST_GARRISON)] = 1
    destroy: str | None = None


def read_mission(game_map: Map, players: Names, mission: Mission, field: str) -> CoreMission:
    match mission:
        case Mission(list(names), None, 1, None):
            return HOLD_CONTINENTS, *read_mission_continents(game_map.continent_names, names, field)
        case Mission(None, int(territories), armies, None):
            return HOLD_TERRITORIES, territories, armies, 0
        case Mission(None, None, 1, str(victim)):
            return DESTROY, players.index(victim, field), 0, 0
    raise InputError("give one of `continents`, `territories` (with `armies`), `destroy`", field)


def write_mission(game_map: Map, players: Sequence[str], mission: CoreMission) -> dict[str, Any]:
    kind, first, second, third = mission
    if kind == HOLD_CONTINENTS:
        return {"continents": mission_continents(game_map.continent_names, (first, second, third))}
    if kind == HOLD_TERRITORIES:
        return {"territories": first} | ({"armies": second} if second > 1 else {})
    return {"destroy": players[first]}


def mission_deck(game_map: Map, rules: Rules, blizzards: Sequence[int]) -> MissionDeck:
    sizes = [len(set(continent.territories) - set(blizzards)) for continent in game_map.continents]
    if own := game_map.deck and game_map.deck.missions:
        return _playable(own, sizes)
    cards = [(*pair, NO_CONTINENT) for pair in _pairs(game_map, sizes, CLASSIC_PAIRS, PAIR_SHARE)]
    if rules.mission_deck == 14 and sum(map(bool, sizes)) > 2:
        pairs = _pairs(game_map, sizes, CLASSIC_PAIRS_WITH_A_THIRD, PAIR_WITH_A_THIRD_SHARE)
        cards += [(*pair, ANY_CONTINENT) for pair in pairs]
    goal = rules.territories_to_win(sum(sizes))
    return MissionDeck(tuple(cards), ((goal, 1), (-(-3 * goal // 4), 2)), goal)


def _playable(deck: MissionDeck, sizes: list[int]) -> MissionDeck:
    """Blizzards may close a continent, and leave too few territories."""

    def is_open(card: ContinentsCard) -> bool:
        are_enough = len(continents_asked(card)) <= sum(map(bool, sizes))
        return are_enough and all(sizes[each] for each in card if each >= 0)

    return MissionDeck(
        tuple(filter(is_open, deck.continents)),
        tuple((min(count, sum(sizes)), armies) for count, armies in deck.territories),
        min(deck.destroy, sum(sizes)),
        deck.destroy_armies,
    )


def _pairs(
    game_map: Map, sizes: list[int], classic: Sequence[tuple[str, str]], share: float
) -> list[tuple[int, int]]:
    """The classic pairs of continents; on other maps, those nearest to the same share of it."""
    find = game_map.continent_names.matches
    found = [(find(first), find(second)) for first, second in classic]
    if all(first and second for first, second in found):
        pairs = [(first[0], second[0]) for first, second in found]
    else:
        pairs = list(itertools.combinations(range(len(sizes)), 2))
        pairs.sort(key=lambda pair: abs(sizes[pair[0]] + sizes[pair[1]] - share * sum(sizes)))
    return [(first, second) for first, second in pairs if sizes[first] and sizes[second]][
        : len(classic)
    ]
