"""Positions on their way in from the page, and on their way out to it."""

from typing import Any

from searchrisk.drawing.subjects import unseen_in
from searchrisk.errors import InputError
from searchrisk.maps import Map, load_map
from searchrisk.positions import Position, refuse_twin_cards, refuse_unknown_set
from searchrisk.positions.fog import in_sight
from searchrisk.positions.missions import mission_deck
from searchrisk.positions.moves import TRADE, TYPES, Move
from searchrisk.web.cards import next_sets, trades
from searchrisk.web.serving.faults import plainly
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
    data, game, names = position.to_dict(), position.game, position.map.territories
    options = [] if game.is_foreign_view else game.options()
    seen = () if game.viewer is None else in_sight(position.lineup, game.owners, game.viewer)
    playable = len(names) - len(data.get("blizzards", ()))
    to_win = position.rules.territories_to_win(playable)
    return {
        "position": data,
        "rules": position.rules,
        "incomes": game.incomes,
        "living": position.living,
        "unseen": [names[index] for index in unseen_in(position)],
        "come_into_sight": [names[index] for index in game.hidden if index in seen],
        "in_sight": [names[index] for index in seen],
        "obstacle": _obstacle(position),
        "ranking": position.ranking,
        "options": [(TYPES.names[kind], *rest) for kind, *rest in options if kind != TRADE],
        "trades": trades(position),
        "next_sets": next_sets(position.rules, game.own_sets[game.mover]),
        "to_win": to_win,
        "missions": {
            player: _in_force(position, player, mission, to_win)
            for player, mission in position.missions.items()
        },
    }


def _obstacle(position: Position) -> Json | None:
    """What is amiss with the cards, so that there is no advice until it is put right."""
    try:
        refuse_twin_cards(position)
        if not position.game.is_foreign_view:
            refuse_unknown_set(position)
    except InputError as error:
        return {"code": error.code, "text": plainly(error)}
    return None


def _in_force(position: Position, player: str, mission: Json, to_win: int) -> Json:
    """A mission to destroy one's own side, or a player whom another has put out, is for land."""
    if (victim := mission.get("destroy")) is None:
        return mission
    deck = mission_deck(position.map, position.rules, position.lineup.blizzards)
    land = deck.destroy or to_win
    held = sum(
        each["owner"] == player and each["armies"] >= deck.destroy_armies
        for each in position.territories.values()
    )
    has_done_it = player == position.winner and held < land
    if victim in position.team_of(player) or not (victim in position.living or has_done_it):
        garrison = {"armies": deck.destroy_armies} if deck.destroy_armies > 1 else {}
        return {"territories": land} | garrison
    return mission
