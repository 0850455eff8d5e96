"""The argument and options of every command that reads a position."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import click

from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError
from searchrisk.pictures import is_picture, scan
from searchrisk.positions import Position
from searchrisk.positions.dealing import usual_map
from searchrisk.positions.loading import MOVER
from searchrisk.rules import load_rules

Command = Callable[..., None]


def _listed(text: str) -> list[str]:
    return [item.strip() for item in re.split("[,;]", text) if item.strip()]


def _per_player(texts: Sequence[str], field: str) -> Iterator[tuple[str, list[str]]]:
    """Splits 'a,b,blue=c' into the mover's items and each named player's."""
    found: list[tuple[str, list[str]]] = []
    for text in texts:
        for place, item in enumerate(_listed(text)):
            player, named, value = (part.strip() for part in item.rpartition("="))
            if named or not place:
                found.append((player or MOVER, []))
            found[-1][1].extend(filter(None, [value]))
    for player, items in found:
        if sum(player == other for other, _ in found) > 1:
            raise InputError(f"{field}: {quote(player) if player else 'the mover'} is given twice")
        yield player, items


def _hand(items: list[str]) -> list[str] | int:
    if len(items) == 1 and re.fullmatch(r"\d{1,9}", items[0]):
        return int(items[0])
    return [card for item in items for card in ([item] if ":" in item else item.split())]


def _mission(items: list[str]) -> dict[str, Any]:
    text = "+".join(items)
    if count := re.fullmatch(r"(\d{1,9})(?:\s*x\s*(\d{1,9}))?", text):
        return {"territories": int(count[1]), "armies": int(count[2] or 1)}
    if victim := re.fullmatch(r"destroy[\s:]+(.+)", text, re.IGNORECASE):
        return {"destroy": victim[1]}
    return {"continents": text.split("+")}


def _total(items: list[str]) -> dict[str, int]:
    text = ",".join(items)
    if not (found := re.fullmatch(r"(?=.*\d)(\d{1,9})?\s*(?:/\s*(\d{1,10})?)?", text)):
        raise InputError(
            f"totals: expected territories/armies, as in blue=12/40, got {quote(text)}"
        )
    counts = zip(("territories", "armies"), found.groups(), strict=True)
    return {name: int(count) for name, count in counts if count}


def _groups(context: click.Context, option: click.Option, texts: Sequence[str]) -> object:
    groups = [group.split("+") for text in texts for group in _listed(text)]
    return [[name.strip() for name in group] for group in groups] or None


def _each_player(read: Callable[[list[str]], object]) -> dict[str, Any]:
    def callback(context: click.Context, option: click.Option, texts: Sequence[str]) -> object:
        hands = _per_player(texts, str(option.name))
        return {player: read(items) for player, items in hands} or None

    return {"multiple": True, "callback": callback}


_GROUPS = {"metavar": "A+B,C+D", "multiple": True, "callback": _groups}
# By the position's field that each one sets.
LINEUP_OPTIONS: dict[str, dict[str, Any]] = {
    "teams": {"help": "The players who win together.", **_GROUPS},
    "truces": {"help": "Pairs who are expected not to attack each other.", **_GROUPS},
    "portals": {
        "metavar": "A,B...",
        "type": _listed,
        "help": "Territories that border each other.",
    },
}
_OPTIONS: dict[str, dict[str, Any]] = {
    "to_move": {"metavar": "PLAYER", "help": "Whose move it is.  [default: the first player]"},
    "phase": {"metavar": "PHASE", "help": "place, attack, fortify, claim, setup or capital."},
    "cards": {
        "metavar": "[PLAYER=]CARDS",
        "help": "The mover's hand, as infantry,cavalry:Peru,wild; another's, as blue=4.",
        **_each_player(_hand),
    },
    "rules": {"metavar": "RULES", "help": "A preset, or a JSON object."},
    "players": {"metavar": "A,B...", "type": _listed, "help": "The players, in turn order."},
    "map": {"metavar": "MAP", "help": "A built-in map's name, or a map file."},
    "sets_traded": {"type": int, "help": "The sets of cards that all players have traded."},
    "to_place": {"type": int, "help": "Armies left to place.  [default: the mover's income]"},
    "conquered": {"is_flag": True, "default": None, "help": "The mover has earned a card."},
    "round": {"type": int, "help": "The round, from 1."},
    "missions": {
        "metavar": "[PLAYER=]MISSION",
        "help": "The mover's secret mission: Asia+Africa, 24, 18x2 or destroy:blue.",
        **_each_player(_mission),
    },
    **LINEUP_OPTIONS,
    "taken": {
        "metavar": "A,B...",
        "type": _listed,
        "help": "In trench warfare, the turn's conquests.",
    },
    "totals": {
        "metavar": "PLAYER=T/A",
        "help": "Under fog, a player's territories and armies: blue=12/40, or blue=0 if out.",
        **_each_player(_total),
    },
}
BOARD_OPTIONS = {field: _OPTIONS[field] for field in ("map", "rules", "players", "to_move")}


def _load(file: str, fields: dict[str, Any]) -> Position:
    if not is_picture(file):
        return Position.load(file, **fields)
    game_map = fields["map"] or usual_map(load_rules(fields["rules"] or "classic"))
    return scan(file, game_map).position(**fields)


def _revealing(position: Position, fields: dict[str, Any]) -> Position:
    """Whoever types another player's cards or mission knows them.

    A count of cards tells no secret, so it must not lay open a mission that the file holds.
    """
    find, hands = position.lineup.player_names.match, fields["cards"] or {}
    told = {*(fields["missions"] or ()), *(n for n in hands if isinstance(hands[n], list))}
    public = {position.to_move, *position.revealed}
    named = set(map(find, {*told, *hands} - {MOVER})) - public
    if not named:
        return position
    counted = named - set(map(find, told - {MOVER}))
    missions = {name: each for name, each in position.missions.items() if name not in counted}
    changes = {"revealed": [*named, *position.revealed], "missions": missions}
    return Position.from_dict(position.to_dict() | changes)


def with_options(options: dict[str, dict[str, Any]]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for field, settings in reversed(options.items()):
            flag = "--mission" if field == "missions" else "--" + field.replace("_", "-")
            command = click.option(flag, field, **settings)(command)
        return command

    return decorate


def position_argument(command: Command) -> Command:
    """Adds FILE and the options that complete it. The command gets them as `position`."""

    @functools.wraps(command)
    def with_position(file: str, **options: Any) -> None:
        fields = {field: options.pop(field) for field in _OPTIONS}
        position = _revealing(_load(file, fields), fields)
        command(position=position, **options)

    return click.argument("file")(with_options(_OPTIONS)(with_position))
