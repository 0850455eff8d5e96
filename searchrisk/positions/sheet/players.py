"""Works out a sheet's players from its owners."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from searchrisk._core.game.board import MAX_PLAYERS
from searchrisk._plumbing.names import LONGEST_NAME, Names, fold, fold_but_accents, quote
from searchrisk.errors import InputError
from searchrisk.positions.dealing import COLOURS
from searchrisk.positions.sheet.rows import BLIZZARD, HIDDEN, SPREADSHEET_ERROR, Entry

_TICKS = ("x", "y", "yes", "true", "1", "*", "capital")
_PLACEHOLDERS = ("na", "tbd", "unknown", "none", "nobody", "null", "nan")
_NO_TICKS = ("", "n", "no", "false", "0")


def seat_players(entries: Mapping[str, Entry], players: Sequence[str]) -> dict[str, Any]:
    """The position's fields that a sheet gives. With no `players`, they are the owners."""
    blizzards = [name for name, entry in entries.items() if entry[1:3] == (BLIZZARD, 0)]
    hidden = {name: entry for name, entry in entries.items() if entry[1:3] == (HIDDEN, 0)}
    held = {n: entry for n, entry in entries.items() if n not in blizzards and n not in hidden}
    owners = _owners(held)
    if not players:
        _refuse_slips(held, owners)
    known = Names("player", players)
    unlisted = [name for name in owners if _is_neutral(name) and not known.matches(name)]
    names = Names("player", [*players, *unlisted] if players else owners)
    territories, capitals = {}, dict[str, str]()
    for name, entry in (held | hidden).items():
        if name in held:
            owner = names.match(entry.owner, f"line {entry.line}")
            territories[name] = {"owner": owner, "armies": entry.armies}
        if (mark := fold(entry.capital)) not in _NO_TICKS:
            is_tick = name in held and mark in _TICKS and not names.matches(mark)
            founder = owner if is_tick else names.match(entry.capital, f"line {entry.line}")
            if capitals.setdefault(founder, name) != name:
                raise InputError(f"line {entry.line}: {quote(founder)} has a capital already")
    return {
        "players": list(names.names),
        "neutral": list(filter(_is_neutral, names.names)),
        "territories": territories,
        "blizzards": blizzards,
        "capitals": capitals,
        "hidden": list(hidden),
    }


def _is_neutral(name: str) -> bool:
    return bool(re.fullmatch(r"neutral\d?", fold(name)))


def _key(owner: str) -> str:
    """Jose and José may be two people."""
    return fold_but_accents(owner) or owner


def _owners(held: Mapping[str, Entry]) -> list[str]:
    """Each owner's commonest spelling, in an order that does not depend on the rows'."""
    counts = Counter(entry.owner for entry in held.values())
    spellings: dict[str, str] = {}
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        spellings.setdefault(_key(name), name)

    def place(key: str) -> tuple[bool, int, str]:
        return _is_neutral(key), COLOURS.index(key) if key in COLOURS else len(COLOURS), key

    return [key if key in COLOURS else spellings[key] for key in sorted(spellings, key=place)]


def _refuse_slips(held: Mapping[str, Entry], owners: Sequence[str]) -> None:
    """A mistyped owner must not quietly become one more player."""
    counts = Counter(_key(entry.owner) for entry in held.values())
    if len(owners) > MAX_PLAYERS:
        rare = min(held.values(), key=lambda entry: counts[_key(entry.owner)])
        raise InputError(
            f"the sheet has {len(owners)} owners, and a game at most {MAX_PLAYERS} players; "
            f"the rarest is {quote(rare.owner)}, on line {rare.line}"
        )
    firsts = {_key(entry.owner): entry for entry in reversed(list(held.values()))}
    for key, entry in firsts.items():
        doubts = [
            f"a slip for {quote(other)}"
            for other in owners
            if key not in (*COLOURS, _key(other)) and _is_slip(key, _key(other), counts)
        ]
        if _is_placeholder(entry.owner):
            doubts.insert(0, "a cell still to be filled in")
        if doubts:
            raise InputError(
                f"line {entry.line}: is {quote(entry.owner)} {doubts[0]}? If not,",
                code="doubtful_owner",
                remedy="list the players (--players)",
            )


def _is_placeholder(owner: str) -> bool:
    is_punctuation = all(unicodedata.category(letter)[0] in "PZ" for letter in owner)
    return (
        is_punctuation or fold(owner) in _PLACEHOLDERS or bool(SPREADSHEET_ERROR.fullmatch(owner))
    )


def _is_slip(typed: str, meant: str, counts: Mapping[str, int]) -> bool:
    """The rarer a spelling is, the less alike it need be."""
    import difflib

    if typed.rstrip("0123456789") == meant.rstrip("0123456789") and meant[-1:].isdigit():
        return False  # player 1 and player 2
    is_rare = counts[typed] <= 2 and counts[typed] < counts[meant]
    is_outnumbered = 2 * counts[typed] < counts[meant]
    if not (is_rare or is_outnumbered or meant in COLOURS):
        return False
    typed, meant = fold(typed[:LONGEST_NAME]) or typed, fold(meant[:LONGEST_NAME])
    likeness = difflib.SequenceMatcher(None, typed, meant).ratio()
    return meant.startswith(typed) or likeness >= (0.65 if is_rare else 0.75)
