"""Checks a position's JSON and builds the core's game from it."""

from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from searchrisk._core.game.board import MAX_CARDS, MAX_PLAYERS, MAX_PORTALS, MAX_TERRITORIES, NOBODY
from searchrisk._core.game.game import Game, Misfit
from searchrisk._plumbing.decoding import convert
from searchrisk._plumbing.names import Names, quote
from searchrisk.errors import InputError
from searchrisk.maps import load_map
from searchrisk.maps.loading import refuse_other_map
from searchrisk.positions.cards import UNKNOWN_CARD, CoreCard, read_card, write_card
from searchrisk.positions.fog import Fog, Total, check_fog, in_sight
from searchrisk.positions.lineup import Lineup, make_lineup
from searchrisk.positions.missions import Mission, read_mission
from searchrisk.positions.sides import Groups, dealt_teams, read_groups
from searchrisk.rules import Count, PositiveCount, load_rules

PHASES = Names(
    "phase", ("claim", "setup", "capital", "place", "attack", "occupy", "fortify", "over")
)
Players = Annotated[tuple[str, ...], Meta(max_length=MAX_PLAYERS)]
Team = Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_PLAYERS)]
Territories = Annotated[tuple[str, ...], Meta(max_length=MAX_TERRITORIES)]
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
    sets_traded: Count | dict[str, Any] = 0
    conquered: bool = False
    card_bonus_taken: bool = False
    occupy: Occupation | None = None
    round: PositiveCount = 1
    neutral: Players = ()
    blizzards: Territories = ()
    capitals: dict[str, Any] = {}
    missions: dict[str, Any] = {}
    moved: dict[str, Any] = {}
    fortified: Count = 0
    revealed: Players = ()
    teams: Annotated[tuple[Team, ...], Meta(max_length=MAX_PLAYERS)] = ()
    truces: Annotated[tuple[tuple[str, str], ...], Meta(max_length=MAX_PLAYERS**2)] = ()
    portals: Annotated[tuple[str, ...], Meta(max_length=MAX_PORTALS)] = ()
    taken: Territories = ()
    place_for: str | None = None
    hidden: Territories = ()
    totals: dict[str, Any] = {}
    viewer: str | None = None
    puzzle: Any = None  # a saved puzzle is a position with its solution here


_FIELD_NAMES = Names("field", Fields.__struct_fields__)


def given_fields(data: object) -> dict[str, Any]:
    """The fields that have a value, under their proper names."""
    if not isinstance(data, dict | Mapping):
        raise InputError(f"expected an object, got {quote(data)}", "position")
    return {_FIELD_NAMES.match(key): value for key, value in data.items() if value is not None}


def read_position(data: object, folder: Path | None) -> tuple[Lineup, Game, dict[CoreCard, str]]:
    """Also returns the cards that the position spells in a way of its own."""
    given = given_fields(data)
    fields = convert(given, Fields)
    lineup = _read_lineup(fields, folder)
    players, territories = lineup.player_names, lineup.map.territory_names
    phase = PHASES.match(fields.phase, "phase")
    owners, armies = _read_board(fields, lineup)
    mover = _read_mover(fields, lineup)
    fog = _read_fog(fields, lineup, phase, mover, owners)
    _check_coverage(lineup, phase, owners, fog.hidden)
    living = {*owners, *fog.lurking(lineup)} - {NOBODY}
    if phase not in ("claim", "over") and mover not in living:
        name = quote(lineup.players[mover])
        raise InputError(f"{name} holds no territory, so is out of the game", "to_move")
    occupy = _read_occupation(fields, lineup, mover, owners, armies) if phase == "occupy" else None
    _check_garrisons(lineup, owners, armies, occupy[1] if occupy else None)
    winner = None
    if phase == "over" and fields.winner is not None:
        winner = players.index(fields.winner, "winner")
    elif phase not in ("claim", "occupy", "over") and _is_last_standing(lineup, living, mover):
        phase, winner = "over", mover
    hands, spellings = _read_hands(fields, lineup)
    missions = _by_name(fields.missions, players, Mission, "missions")
    taken = _read_taken(fields, lineup, phase, mover, owners)
    game = _build(
        lineup,
        owners=owners,
        armies=armies,
        mover=mover,
        phase=PHASES.exact[phase],
        winner=winner,
        to_place=fields.to_place,
        **_read_sets(fields, lineup),
        round=fields.round,
        conquered=fields.conquered or bool(taken),
        card_bonus_taken=fields.card_bonus_taken,
        occupy=occupy,
        hands=hands,
        capitals=_read_capitals(fields, lineup, phase, living, owners, fog.hidden),
        missions={
            player: read_mission(lineup.map, players, mission, f"missions.{lineup.players[player]}")
            for player, mission in missions.items()
        },
        moved=_by_name(fields.moved, territories, Count, "moved"),
        fortified=_read_fortified(fields, lineup, phase),
        revealed=sum({1 << players.index(name, "revealed") for name in fields.revealed}),
        taken=taken,
        place_for=_read_place_for(fields, lineup, phase, mover, living),
        **fog._asdict(),
    )
    return lineup, game, spellings


def _build(lineup: Lineup, **parts: Any) -> Game:
    try:
        return Game.build(lineup.packed, **parts)
    except Misfit as misfit:
        reason, seat = misfit.args
        raise InputError(reason.format(player=quote(lineup.players[seat])), "totals") from None


def _indices(listed: Sequence[str], names: Names, field: str) -> tuple[int, ...]:
    return tuple(sorted({names.index(name, field) for name in listed}))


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
        raise InputError(f"{quote(names.names[twice])} is given twice", field)
    return found


def _read_lineup(fields: Fields, folder: Path | None) -> Lineup:
    game_map, rules = load_map(fields.map, folder), load_rules(fields.rules)
    players, neutral_seats = fields.players, set()
    for name in fields.neutral:
        if not (seats := Names("player", players).matches(name)):
            seats, players = [len(players)], (*players, name)
        neutral_seats.add(seats[0])
    neutral = tuple(players[seat] for seat in sorted(neutral_seats))
    teams = truces = Groups()
    if fields.teams or fields.truces:
        names = Names("player", players)
        teams = read_groups(fields.teams, names, "teams")
        truces = read_groups(fields.truces, names, "truces")
    return make_lineup(
        game_map,
        rules,
        players,
        neutral,
        _indices(fields.blizzards, game_map.territory_names, "blizzards"),
        teams or dealt_teams(rules.teams, players, neutral),
        truces,
        _indices(fields.portals, game_map.territory_names, "portals"),
    )


def _read_board(fields: Fields, lineup: Lineup) -> tuple[list[int], list[int]]:
    names = lineup.map.territories
    owners, armies = [NOBODY] * len(names), [0] * len(names)
    try:
        holdings = _by_name(fields.territories, lineup.map.territory_names, Holding, "territories")
    except InputError:
        refuse_other_map(lineup.map, ((name, "territories") for name in fields.territories))
        raise
    seats = lineup.player_names
    for index, holding in holdings.items():
        owner = seats.exact.get(holding.owner)
        if owner is None:
            owner = seats.index(holding.owner, f"territories.{names[index]}.owner")
        owners[index], armies[index] = owner, holding.armies
    for index in lineup.blizzards:
        if index in holdings:
            raise InputError(f"{quote(names[index])} is a blizzard; leave it out", "territories")
    return owners, armies


def _unlisted(lineup: Lineup, owners: list[int], hidden: Sequence[int]) -> list[int]:
    if NOBODY not in owners:
        return []
    known = {*lineup.blizzards, *hidden}
    return [index for index, owner in enumerate(owners) if owner == NOBODY and index not in known]


def _check_coverage(lineup: Lineup, phase: str, owners: list[int], hidden: Sequence[int]) -> None:
    missing = [quote(lineup.map.territories[index]) for index in _unlisted(lineup, owners, hidden)]
    if missing and phase != "claim":
        more = f" and {len(missing) - 5} more" if len(missing) > 5 else ""
        raise InputError(
            f"missing {', '.join(missing[:5])}{more}", "territories", code="unfinished_board"
        )
    if not missing and phase == "claim":
        raise InputError("it is 'claim', but every territory has an owner", "phase")


def _read_fog(fields: Fields, lineup: Lineup, phase: str, mover: int, owners: list[int]) -> Fog:
    """A territory that is left out, and lies out of sight, need not be listed as hidden."""
    players = lineup.player_names
    viewer = mover if fields.viewer is None else players.index(fields.viewer, "viewer")
    hidden = list(_indices(fields.hidden, lineup.map.territory_names, "hidden"))
    if lineup.rules.fog and phase != "claim" and (unlisted := _unlisted(lineup, owners, hidden)):
        hidden += sorted(set(unlisted) - in_sight(lineup, owners, viewer))
    totals = _by_name(fields.totals, players, Total, "totals")
    fog = Fog(hidden, {seat: (t.territories, t.armies) for seat, t in totals.items()}, viewer)
    check_fog(fog, lineup, phase, owners)
    return fog


def _read_mover(fields: Fields, lineup: Lineup) -> int:
    if fields.to_move is None:
        mover = next(seat for seat, name in enumerate(lineup.players) if name not in lineup.neutral)
    else:
        mover = lineup.player_names.index(fields.to_move, "to_move")
    name = lineup.players[mover]
    if name in lineup.neutral:
        raise InputError(f"{quote(name)} is neutral, and never moves", "to_move")
    return mover


def _read_sets(fields: Fields, lineup: Lineup) -> dict[str, Any]:
    """Where sets rise apart, one number is the count of each player."""
    given, are_apart = fields.sets_traded, lineup.rules.sets_rise == "apart"
    if isinstance(given, int):
        seats = [seat for seat, name in enumerate(lineup.players) if name not in lineup.neutral]
        counts = dict.fromkeys(seats if are_apart else seats[:1], given)
    else:
        counts = _by_name(given, lineup.player_names, Count, "sets_traded")
    total = convert(sum(counts.values()), Count, "sets_traded")
    return {"sets_traded": 0, "own_sets": counts} if are_apart else {"sets_traded": total}


def _read_fortified(fields: Fields, lineup: Lineup, phase: str) -> int:
    if phase == "fortify" and fields.fortified >= (most := lineup.rules.fortifies):
        raise InputError(f"fortified: the turn ends with fortify number {most}, so it must be less")
    return fields.fortified


def _read_taken(
    fields: Fields, lineup: Lineup, phase: str, mover: int, owners: list[int]
) -> Sequence[int]:
    taken = _indices(fields.taken, lineup.map.territory_names, "taken")
    if taken and phase in ("claim", "setup", "capital"):
        raise InputError(f"nothing has been conquered in the {phase} phase", "taken")
    for index in taken:
        if owners[index] != mover:
            name = quote(lineup.map.territories[index])
            raise InputError(f"the mover does not hold {name}", "taken")
    return taken


def _read_place_for(
    fields: Fields, lineup: Lineup, phase: str, mover: int, living: set[int]
) -> int | None:
    if fields.place_for is None:
        return None
    seat = lineup.player_names.index(fields.place_for, "place_for")
    if seat == mover:
        return None
    if phase != "setup" or not lineup.rules.neutral_batch:
        raise InputError(
            "it belongs to the setup phase, under the rule `neutral_batch`", "place_for"
        )
    if lineup.players[seat] not in lineup.neutral or seat not in living:
        raise InputError(
            f"{quote(fields.place_for)} is not a neutral with a territory", "place_for"
        )
    return seat


def _read_occupation(
    fields: Fields, lineup: Lineup, mover: int, owners: list[int], armies: list[int]
) -> tuple[int, int, int]:
    if fields.occupy is None:
        raise InputError("the occupy phase needs it, with `from`, `to` and `min`", "occupy")
    names = lineup.map.territory_names
    source = names.index(fields.occupy.source, "occupy.from")
    target = names.index(fields.occupy.target, "occupy.to")
    for field, index in (("from", source), ("to", target)):
        if owners[index] != mover:
            raise InputError(
                f"the mover does not hold {quote(names.names[index])}", f"occupy.{field}"
            )
    if target not in lineup.borders[source]:
        raise InputError("there is no border from `from` to `to`", "occupy")
    if armies[target]:
        raise InputError(f"{quote(names.names[target])} must have 0 armies", "occupy.to")
    if fields.occupy.least >= armies[source]:
        raise InputError(
            f"{quote(names.names[source])} cannot spare that many armies", "occupy.min"
        )
    return source, target, fields.occupy.least


def _check_garrisons(
    lineup: Lineup, owners: list[int], armies: list[int], being_occupied: int | None
) -> None:
    if 0 in armies:
        for index, name in enumerate(lineup.map.territories):
            if not armies[index] and owners[index] != NOBODY and index != being_occupied:
                raise InputError("it must hold at least 1 army", f"territories.{name}.armies")


def _is_last_standing(lineup: Lineup, living: set[int], mover: int) -> bool:
    foes = living.difference(lineup.team_of(mover))
    return all(lineup.players[seat] in lineup.neutral for seat in foes)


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
        raise InputError(f"the hands together hold at most {MAX_CARDS}", "cards")
    return hands, spellings


def _read_capitals(
    fields: Fields,
    lineup: Lineup,
    phase: str,
    living: set[int],
    owners: list[int],
    hidden: Sequence[int],
) -> dict[int, int]:
    capitals = {
        player: lineup.map.territory_names.index(name, f"capitals.{lineup.players[player]}")
        for player, name in _by_name(fields.capitals, lineup.player_names, str, "capitals").items()
    }
    for player, index in capitals.items():
        if owners[index] == NOBODY and index not in hidden:
            raise InputError("nobody holds that territory", f"capitals.{lineup.players[player]}")
    if lineup.rules.goal_kind == "capitals" and phase not in ("claim", "setup", "capital", "over"):
        for seat, name in enumerate(lineup.players):
            if seat not in capitals and seat in living and name not in lineup.neutral:
                raise InputError(f"the goal is capitals, but {quote(name)} has none", "capitals")
    return capitals
