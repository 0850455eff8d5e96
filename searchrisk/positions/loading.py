"""A position's fields, from its JSON or its sheet and from those that the caller adds."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from searchrisk._plumbing.decoding import convert, decode_edited_json, decode_text, read_file
from searchrisk._plumbing.names import Names, quote
from searchrisk.errors import InputError
from searchrisk.maps import load_map
from searchrisk.positions.dealing import usual_map
from searchrisk.positions.reading import PHASES, Players, given_fields
from searchrisk.positions.sheet import read_sheet, seat_players
from searchrisk.rules import load_rules

Fields = dict[str, Any]

MOVER = ""  # among the added cards, capitals and the like, this name means the player to move
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls
_PER_PLAYER = ("cards", "capitals", "missions", "totals")
_OF_THE_PHASE = ("to_place", "occupy", "winner", "place_for")
_OF_THE_TURN = (*_OF_THE_PHASE, "conquered", "card_bonus_taken", "moved", "fortified", "taken")


def load_fields(path: str | os.PathLike[str], added: Mapping[str, Any]) -> Fields:
    text, added = position_text(read_file(path)), given_fields(added)
    if "map" in added:
        added["map"] = load_map(added["map"])  # the caller's path is not relative to the file
    return parse_fields(text, added, is_json=Path(path).suffix.lower() == ".json")


def position_text(data: bytes) -> str:
    """The JSON or the sheet in a file, which may be a workbook."""
    if not data.startswith(_WORKBOOK_MARKS):
        return decode_text(data)
    from searchrisk.positions.sheet.workbook import workbook_text

    return workbook_text(data)


def parse_fields(text: str, added: Mapping[str, Any], *, is_json: bool = False) -> Fields:
    text, added = convert(text, str, "text").lstrip("\ufeff"), given_fields(added)
    if is_json or looks_like_json(text):
        own = _without_stale(given_fields(decode_edited_json(text)), added)
    else:
        own = _sheet_fields(text, added)
        added.pop("players", None)
    fields = own | added
    for field in _PER_PLAYER:
        if field in added:
            fields[field] = _by_player(own.get(field, {}), fields, field) | _by_player(
                added[field], fields, field
            )
    return fields


def looks_like_json(text: str) -> bool:
    return text.lstrip().startswith("{") or '"territories":' in text


def _sheet_fields(text: str, added: Fields) -> Fields:
    rules = load_rules(added.get("rules", "classic"))
    game_map = load_map(added.get("map") or usual_map(rules), None)
    entries = read_sheet(text, game_map)
    players = convert(added.get("players", ()), Players, "players")
    is_claiming = PHASES.match(added.get("phase", "place"), "phase") == "claim"
    if not entries and not is_claiming:
        raise InputError("the sheet is blank: give each territory its owner and armies")
    fields = seat_players(entries, players)
    shown = len(fields["territories"]) + len(fields["blizzards"])
    if rules.fog and not (players or is_claiming) and shown < len(game_map.territories):
        raise InputError(
            "the fog may hide a player altogether, so",
            "players",
            code="unlisted_players",
            remedy="list them (--players)",
        )
    return {"map": game_map, **fields}


def _without_stale(own: Fields, added: Fields) -> Fields:
    """The armies in hand, and the like, belong to the turn and phase that the file describes."""
    stale: tuple[str, ...] = ()
    if "phase" in added:
        before, now = (PHASES.match(each.get("phase", "place"), "phase") for each in (own, added))
        stale = _OF_THE_PHASE if before != now else ()
    if added.keys() & {"to_move", "players"} and _mover(own) != _mover(own | added):
        stale = _OF_THE_TURN
        if own.get("hidden"):  # it stays the view of the player who saw it
            own = {"viewer": _mover(own)} | own
    return {field: value for field, value in own.items() if field not in stale}


def _player_names(fields: Fields) -> Names:
    return Names("player", convert(fields.get("players", ()), Players, "players"))


def _mover(fields: Fields) -> str:
    names = _player_names(fields)
    if "to_move" in fields:
        return names.match(fields["to_move"], "to_move")
    neutral = convert(fields.get("neutral", ()), Players, "neutral")
    return next((name for name in names.names if name not in neutral), MOVER)


def _by_player(entries: object, fields: Fields, field: str) -> dict[str, Any]:
    names, found = _player_names(fields), dict[str, Any]()
    for name, value in convert(entries, dict[str, Any], field).items():
        player = names.match(name or _mover(fields), field)
        if found.setdefault(player, value) is not value:
            raise InputError(f"{quote(player)} is given twice", field)
    return found
