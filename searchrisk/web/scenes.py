"""Positions on their way in from the page, and on their way out to it."""

from typing import Any

from searchrisk.maps import Map, load_map
from searchrisk.positions import Position
from searchrisk.positions.moves import TRADE, TYPES, Move, describe_move

Json = dict[str, Any]


def sent_position(data: Json) -> Position:
    return Position.from_dict(data, folder=None)


def sent_map(spec: str | Json) -> Map:
    return load_map(spec, folder=None)


def worded(move: Move) -> Json:
    return {"move": move, "text": describe_move(move)}


def scene(position: Position) -> Json:
    """A position with all that the page needs to offer its moves, without knowing the rules.

    An option is [type, source, target, fewest armies, most armies], with territories by number.
    """
    options = position.game.options()
    return {
        "position": position.to_dict(),
        "rules": position.rules,
        "incomes": position.game.incomes,
        "ranking": position.ranking,
        "options": [(TYPES.names[kind], *rest) for kind, *rest in options if kind != TRADE],
        "trades": [position.write_move(option[:4]) for option in options if option[0] == TRADE],
    }
