"""Positions on their way in from the page, and on their way out to it."""

from typing import Any

from searchrisk.maps import Map, load_map
from searchrisk.positions import Position
from searchrisk.positions.moves import TRADE, TYPES, Move
from searchrisk.web.cards import next_sets, trades
from searchrisk.web.wording import move_text

Json = dict[str, Any]


def sent_position(data: Json) -> Position:
    return Position.from_dict(data, folder=None)


def sent_map(spec: str | Json) -> Map:
    return load_map(spec, folder=None)


def worded(move: Move) -> Json:
    return {"move": move, "text": move_text(move)}


def show(position: Json) -> Json:
    return scene(sent_position(position))


def scene(position: Position) -> Json:
    """A position with all that the page needs to offer its moves, without knowing the rules.

    An option is [type, source, target, fewest armies, most armies], with territories by number.
    """
    data, options = position.to_dict(), position.game.options()
    playable = len(position.map.territories) - len(data.get("blizzards", ()))
    to_win = position.rules.territories_to_win(playable)
    return {
        "position": data,
        "rules": position.rules,
        "incomes": position.game.incomes,
        "ranking": position.ranking,
        "options": [(TYPES.names[kind], *rest) for kind, *rest in options if kind != TRADE],
        "trades": trades(position),
        "next_sets": next_sets(position.rules, position.sets_traded),
        "to_win": to_win,
        "missions": {
            player: _in_force(position, player, mission, to_win)
            for player, mission in position.missions.items()
        },
    }


def _in_force(position: Position, player: str, mission: Json, to_win: int) -> Json:
    """A mission to destroy oneself, or a player whom another has put out, is for territories."""
    owners = [held["owner"] for held in position.territories.values()]
    victim = mission.get("destroy")
    is_out = victim is not None and victim not in owners and position.phase != "claim"
    has_done_it = player == position.winner and owners.count(player) < to_win
    return {"territories": to_win} if victim == player or (is_out and not has_done_it) else mission
