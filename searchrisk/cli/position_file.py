"""The argument and options of every command that reads a position."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import click

from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError
from searchrisk.positions import Position
from searchrisk.positions.loading import MOVER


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


def _each_player(read: Callable[[list[str]], object]) -> dict[str, Any]:
    def callback(context: click.Context, option: click.Option, texts: Sequence[str]) -> object:
        hands = _per_player(texts, str(option.name))
        return {player: read(items) for player, items in hands} or None

    return {"multiple": True, "callback": callback}


# By the position's field that each one sets.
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
}


def _revealing(position: Position, fields: dict[str, Any]) -> Position:
    """Whoever types another player's cards or mission knows them. A count tells no secret."""
    hands = [name for name, hand in (fields["cards"] or {}).items() if isinstance(hand, list)]
    names = {*hands, *(fields["missions"] or ())} - {MOVER}
    known = set(map(position.lineup.player_names.match, names)) - {position.to_move}
    if not known:
        return position
    return Position.from_dict(position.to_dict() | {"revealed": [*{*known, *position.revealed}]})


def position_argument(command: Callable[..., None]) -> Callable[..., None]:
    """Adds FILE and the options that complete it. The command gets them as `position`."""

    @functools.wraps(command)
    def with_position(file: str, **options: Any) -> None:
        fields = {field: options.pop(field) for field in _OPTIONS}
        position = _revealing(Position.load(file, **fields), fields)
        command(position=position, **options)

    decorated: Callable[..., None] = with_position
    for field, settings in reversed(_OPTIONS.items()):
        flag = "--mission" if field == "missions" else "--" + field.replace("_", "-")
        decorated = click.option(flag, field, **settings)(decorated)
    return click.argument("file")(decorated)
