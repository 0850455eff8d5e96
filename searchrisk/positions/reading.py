"""Checks a position's JSON and builds the core's game from it."""

from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from searchrisk._core.game.board import MAX_CARDS, MAX_PLAYERS, MAX_TERRITORIES, NOBODY
from searchrisk._core.game.game import Game
from searchrisk._plumbing.decoding import convert
from searchrisk._plumbing.names import Names, quote
from searchrisk.errors import InputError
from searchrisk.maps import load_map
from searchrisk.positions.cards import UNKNOWN_CARD, CoreCard, read_card, write_card
from searchrisk.positions.lineup import Lineup, make_lineup
from searchrisk.positions.missions import Mission, read_mission
from searchrisk.rules import Count, PositiveCount, load_rules

PHASES = Names(
    "phase", ("claim", "setup", "capital", "place", "attack", "occupy", "fortify", "over")
)
Players = Annotated[tuple[str, ...], Meta(max_length=MAX_PLAYERS)]
Hand = Annotated[int, Meta(ge=0, le=MAX_CARDS)] | Annotated[list[str], Meta(max_length=MAX_CARDS)]


class Holding(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    owner: str
    armies: Count


class Occupation(msgspec.Struct, forbid_unknown_fields=True):
    source: str = msgspec.field(name="from")
    target: str = msgspec.field(name="to")
    least: PositiveCount = msgspec.field(name="min")


class Fields(msgspec.Struct):
    players: Players
    territories: dict[str, Any]
    map: Any = "classic"
    rules: Any = "classic"
    to_move: str | None = None
    phase: str = "place"
    winner: str | None = None
    to_place: Count | None = None
    cards: dict[str, Any] = {}
    sets_traded: Count = 0
    conquered: bool = False
    card_bonus_taken: bool = False
    occupy: Occupation | None = None
    round: PositiveCount = 1
    neutral: Players = ()
    blizzards: Annotated[tuple[str, ...], Meta(max_length=MAX_TERRITORIES)] = ()
    capitals: dict[str, Any] = {}
    missions: dict[str, Any] = {}
    moved: dict[str, Any] = {}
    revealed: Players = ()
    puzzle: Any = None  # a saved puzzle is a position with its solution here


_FIELD_NAMES = Names("field", Fields.__struct_fields__)


def given_fields(data: object) -> dict[str, Any]:
    """The fields that have a value, under their proper names."""
    if not isinstance(data, dict | Mapping):
        raise InputError(f"position: expected an object, got {quote(data)}")
    return {_FIELD_NAMES.match(key): value for key, value in data.items() if value is not None}


def read_position(data: object, folder: Path | None) -> tuple[Lineup, Game, dict[CoreCard, str]]:
    """Also returns the cards that the position spells in a way of its own."""
    given = given_fields(data)
    fields = convert(given, Fields)
    lineup = _read_lineup(fields, folder)
    players, territories = lineup.player_names, lineup.map.territory_names
    phase = PHASES.match(fields.phase, "phase")
    owners, armies = _read_board(fields, lineup, phase)
    mover = _read_mover(fields, lineup, phase, owners)
    occupy = _read_occupation(fields, lineup, mover, owners, armies) if phase == "occupy" else None
    _check_garrisons(lineup, owners, armies, occupy[1] if occupy else None)
    winner = None
    if phase == "over" and fields.winner is not None:
        winner = players.index(fields.winner, "winner")
    elif phase not in ("claim", "occupy", "over") and _is_last_standing(lineup, owners):
        phase, winner = "over", mover
    hands, spellings = _read_hands(fields, lineup)
    missions = _by_name(fields.missions, players, Mission, "missions")
    game = Game.build(
        lineup.packed,
        owners,
        armies,
        mover=mover,
        phase=PHASES.exact[phase],
        winner=winner,
        to_place=fields.to_place,
        sets_traded=fields.sets_traded,
        round=fields.round,
        conquered=fields.conquered,
        card_bonus_taken=fields.card_bonus_taken,
        occupy=occupy,
        hands=hands,
        capitals=_read_capitals(fields, lineup, phase, owners),
        missions={
            player: read_mission(lineup.map, players, mission, f"missions.{lineup.players[player]}")
            for player, mission in missions.items()
        },
        moved=_by_name(fields.moved, territories, Count, "moved"),
        revealed=sum({1 << players.index(name, "revealed") for name in fields.revealed}),
    )
    return lineup, game, spellings


def _by_name(entries: dict[str, Any], names: Names, kind: Any, field: str) -> dict[int, Any]:
    """A mapping with its keys as indices and its values checked against `kind`."""
    if not entries:
        return {}
    if len(entries) > len(names.names):  # one of the first so many is unknown or repeated
        entries = dict(islice(entries.items(), len(names.names) + 1))
    try:
        values = msgspec.convert(list(entries.values()), list[kind])
    except (msgspec.ValidationError, RecursionError, UnicodeError):
        # Going one by one is slower, but names the entry at fault.
        values = [convert(value, kind, f"{field}.{key[:80]}") for key, value in entries.items()]
    indices = [names.index(key, field) for key in entries]
    found = dict(zip(indices, values, strict=True))
    if len(found) < len(indices):
        twice = next(index for index in indices if indices.count(index) > 1)
        raise InputError(f"{field}: {quote(names.names[twice])} is given twice")
    return found


def _read_lineup(fields: Fields, folder: Path | None) -> Lineup:
    game_map = load_map(fields.map, folder)
    players, neutral, blizzards = fields.players, set(), set()
    for name in fields.neutral:
        if not (seats := Names("player", players).matches(name)):
            seats, players = [len(players)], (*players, name)
        neutral.add(seats[0])
    for name in fields.blizzards:
        blizzards.add(game_map.territory_names.index(name, "blizzards"))
    return make_lineup(
        game_map,
        load_rules(fields.rules),
        players,
        tuple(players[seat] for seat in sorted(neutral)),
        tuple(sorted(blizzards)),
    )


def _read_board(fields: Fields, lineup: Lineup, phase: str) -> tuple[list[int], list[int]]:
    names = lineup.map.territories
    owners, armies = [NOBODY] * len(names), [0] * len(names)
    holdings = _by_name(fields.territories, lineup.map.territory_names, Holding, "territories")
    seats = lineup.player_names
    for index, holding in holdings.items():
        owner = seats.exact.get(holding.owner)
        if owner is None:
            owner = seats.index(holding.owner, f"territories.{names[index]}.owner")
        owners[index], armies[index] = owner, holding.armies
    for index in lineup.blizzards:
        if index in holdings:
            raise InputError(f"territories: {quote(names[index])} is a blizzard; leave it out")
    unclaimed = len(names) - len(holdings) - len(lineup.blizzards)
    if unclaimed and phase != "claim":
        listed = {*holdings, *lineup.blizzards}
        missing = [quote(name) for index, name in enumerate(names) if index not in listed]
        more = f" and {unclaimed - 5} more" if unclaimed > 5 else ""
        raise InputError(f"territories: missing {', '.join(missing[:5])}{more}")
    if not unclaimed and phase == "claim":
        raise InputError("phase: it is 'claim', but every territory has an owner")
    return owners, armies


def _read_mover(fields: Fields, lineup: Lineup, phase: str, owners: list[int]) -> int:
    if fields.to_move is None:
        mover = next(seat for seat, name in enumerate(lineup.players) if name not in lineup.neutral)
    else:
        mover = lineup.player_names.index(fields.to_move, "to_move")
    name = lineup.players[mover]
    if name in lineup.neutral:
        raise InputError(f"to_move: {quote(name)} is neutral, and never moves")
    if phase not in ("claim", "over") and mover not in owners:
        raise InputError(f"to_move: {quote(name)} holds no territory, so is out of the game")
    return mover


def _read_occupation(
    fields: Fields, lineup: Lineup, mover: int, owners: list[int], armies: list[int]
) -> tuple[int, int, int]:
    if fields.occupy is None:
        raise InputError("occupy: the occupy phase needs it, with `from`, `to` and `min`")
    names = lineup.map.territory_names
    source = names.index(fields.occupy.source, "occupy.from")
    target = names.index(fields.occupy.target, "occupy.to")
    for field, index in (("from", source), ("to", target)):
        if owners[index] != mover:
            raise InputError(f"occupy.{field}: the mover does not hold {quote(names.names[index])}")
    if target not in lineup.map.borders[source]:
        raise InputError("occupy: there is no border from `from` to `to`")
    if armies[target]:
        raise InputError(f"occupy.to: {quote(names.names[target])} must have 0 armies")
    if fields.occupy.least >= armies[source]:
        raise InputError(f"occupy.min: {quote(names.names[source])} cannot spare that many armies")
    return source, target, fields.occupy.least


def _check_garrisons(
    lineup: Lineup, owners: list[int], armies: list[int], being_occupied: int | None
) -> None:
    if 0 in armies:
        for index, name in enumerate(lineup.map.territories):
            if not armies[index] and owners[index] != NOBODY and index != being_occupied:
                raise InputError(f"territories.{name}.armies: it must hold at least 1 army")


def _is_last_standing(lineup: Lineup, owners: list[int]) -> bool:
    return sum(lineup.players[seat] not in lineup.neutral for seat in {*owners} - {NOBODY}) == 1


def _read_hands(
    fields: Fields, lineup: Lineup
) -> tuple[dict[int, list[CoreCard]], dict[CoreCard, str]]:
    hands, spellings = {}, {}
    for player, hand in _by_name(fields.cards, lineup.player_names, Hand, "cards").items():
        if isinstance(hand, int):
            hands[player] = [UNKNOWN_CARD] * hand
            continue
        field = f"cards.{lineup.players[player]}"
        hands[player] = [read_card(lineup.map, text, field) for text in hand]
        for text, card in zip(hand, hands[player], strict=True):
            if text != write_card(lineup.map, card):
                spellings[card] = text
    if sum(map(len, hands.values())) > MAX_CARDS:
        raise InputError(f"cards: the hands together hold at most {MAX_CARDS}")
    return hands, spellings


def _read_capitals(fields: Fields, lineup: Lineup, phase: str, owners: list[int]) -> dict[int, int]:
    capitals = {
        player: lineup.map.territory_names.index(name, f"capitals.{lineup.players[player]}")
        for player, name in _by_name(fields.capitals, lineup.player_names, str, "capitals").items()
    }
    for player, index in capitals.items():
        if owners[index] == NOBODY:
            raise InputError(f"capitals.{lineup.players[player]}: nobody holds that territory")
    if lineup.rules.goal_kind == "capitals" and phase not in ("claim", "setup", "capital", "over"):
        for seat, name in enumerate(lineup.players):
            if seat not in capitals and seat in owners and name not in lineup.neutral:
                raise InputError(f"capitals: the goal is capitals, but {quote(name)} has none")
    return capitals
