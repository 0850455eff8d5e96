"""Works out a sheet's players from its owners."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from searchrisk._core.game.board import MAX_PLAYERS
from searchrisk._plumbing.names import LONGEST_NAME, Names, fold, quote
from searchrisk.errors import InputError
from searchrisk.positions.dealing import COLOURS
from searchrisk.positions.sheet import BLIZZARD, Entry

_TICKS = ("x", "y", "yes", "true", "1", "*", "capital")
_NO_TICKS = ("", "n", "no", "false", "0")


def seat_players(entries: Mapping[str, Entry], players: Sequence[str]) -> dict[str, Any]:
    """The position's fields that a sheet gives. With no `players`, they are the owners."""
    blizzards = [name for name, entry in entries.items() if entry[1:3] == (BLIZZARD, 0)]
    held = {name: entry for name, entry in entries.items() if name not in blizzards}
    owners = _owners(held)
    if not players:
        _refuse_slips(held, owners)
    known = Names("player", players)
    unlisted = [name for name in owners if _is_neutral(name) and not known.matches(name)]
    names = Names("player", [*players, *unlisted] if players else owners)
    territories, capitals = {}, dict[str, str]()
    for name, entry in held.items():
        owner = names.match(entry.owner, f"line {entry.line}")
        territories[name] = {"owner": owner, "armies": entry.armies}
        if (mark := fold(entry.capital)) not in _NO_TICKS:
            is_tick = mark in _TICKS and not names.matches(mark)
            founder = owner if is_tick else names.match(entry.capital, f"line {entry.line}")
            if capitals.setdefault(founder, name) != name:
                raise InputError(f"line {entry.line}: {quote(founder)} has a capital already")
    return {
        "players": list(names.names),
        "neutral": list(filter(_is_neutral, names.names)),
        "territories": territories,
        "blizzards": blizzards,
        "capitals": capitals,
    }


def _is_neutral(name: str) -> bool:
    return bool(re.fullmatch(r"neutral\d?", fold(name)))


def _owners(held: Mapping[str, Entry]) -> list[str]:
    """Each owner's commonest spelling, in an order that does not depend on the rows'."""
    counts = Counter(entry.owner for entry in held.values())
    spellings: dict[str, str] = {}
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        spellings.setdefault(fold(name) or name, name)

    def place(key: str) -> tuple[bool, int, str]:
        return _is_neutral(key), COLOURS.index(key) if key in COLOURS else len(COLOURS), key

    return [key if key in COLOURS else spellings[key] for key in sorted(spellings, key=place)]


def _refuse_slips(held: Mapping[str, Entry], owners: Sequence[str]) -> None:
    """A mistyped owner must not quietly become one more player."""
    counts = Counter(fold(entry.owner) for entry in held.values())
    if len(owners) > MAX_PLAYERS:
        rare = min(held.values(), key=lambda entry: counts[fold(entry.owner)])
        raise InputError(
            f"the sheet has {len(owners)} owners, and a game at most {MAX_PLAYERS} players; "
            f"the rarest is {quote(rare.owner)}, on line {rare.line}"
        )
    for entry in held.values():
        key = fold(entry.owner)
        if counts[key] <= 2 and key not in COLOURS:
            for other in owners:
                if counts[fold(other)] > counts[key] and _is_slip(key, fold(other)):
                    raise InputError(
                        f"line {entry.line}: is {quote(entry.owner)} a slip for {quote(other)}? "
                        "If not, list the players (--players)"
                    )


def _is_slip(typed: str, meant: str) -> bool:
    import difflib

    if typed.rstrip("0123456789") == meant.rstrip("0123456789") and meant[-1:].isdigit():
        return False  # player 1 and player 2
    likeness = difflib.SequenceMatcher(None, typed[:LONGEST_NAME], meant[:LONGEST_NAME]).ratio()
    return meant.startswith(typed) or likeness > 0.65
