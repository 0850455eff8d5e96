"""Reads a move as a person types it: in the words that the advice uses, or as JSON."""

import re
from typing import Any

from searchrisk._plumbing.decoding import decode_json
from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError
from searchrisk.positions import Move, Position

_NUMBER = r"[0-9][0-9,]{0,12}"
_ARMIES = rf"(?P<armies>{_NUMBER}|all)(?: arm(?:y|ies))?"
_RETREAT = rf"(?:,? stop(?:ping)? at (?P<stop_at>{_NUMBER})(?: armies)?)?"
_PHRASES = (
    ("claim", r"claim (?P<territory>.+)"),
    ("capital", r"make (?P<territory>.+) the capital"),
    ("place", rf"(?:place|put) {_ARMIES} (?:on|in) (?P<territory>.+)"),
    ("trade", r"trade(?: (?P<cards>.+))?"),
    ("attack", rf"attack (?P<to>.+) from (?P<from>.+?){_RETREAT}"),
    ("occupy", rf"move {_ARMIES} in"),
    ("fortify", rf"fortify (?P<to>.+) with {_ARMIES} from (?P<from>.+)"),
    ("fortify", rf"move {_ARMIES} from (?P<from>.+) to (?P<to>.+)"),
    ("end_attack", r"stop(?: attacking)?"),
    ("end_turn", r"end(?: the)?(?: turn)?"),
)
LONGEST = 500


def parse_move(position: Position, text: str) -> Move:
    """The move, checked against the position."""
    text = " ".join(text.split())
    move = decode_json(text) if text.startswith("{") else _from_words(position, text)
    return position.write_move(position.legal_move(move))


def _from_words(position: Position, text: str) -> dict[str, Any]:
    for kind, pattern in _PHRASES if len(text) <= LONGEST else ():
        if found := re.fullmatch(rf"{pattern}\.?", text.removesuffix("."), re.IGNORECASE):
            parts = {key: part for key, part in found.groupdict().items() if part}
            return _completed(position, {"type": kind, **parts})
    raise InputError(
        f"move: cannot read {quote(text)}; write it as the advice does, "
        "such as 'place 3 on Siam' or 'attack Peru from Brazil'"
    )


def _completed(position: Position, move: dict[str, Any]) -> dict[str, Any]:
    if move["type"] == "trade":
        move["cards"] = move["cards"].split(", ") if "cards" in move else _any_set(position)
    if move.get("armies", "").lower() == "all":
        source = move.get("from") or (position.occupy or {}).get("from")
        index = position.map.territory_names.index(source, "from") if source else None
        move["armies"] = str(
            position.to_place if index is None else position.game.armies[index] - 1
        )
    numbers = {key: int(move[key].replace(",", "")) for key in ("armies", "stop_at") if key in move}
    return move | numbers


def _any_set(position: Position) -> list[str]:
    trades = [move["cards"] for move in position.legal_moves() if move["type"] == "trade"]
    if len(trades) != 1:
        raise InputError(
            "move: name the cards to trade" if trades else "move: no set can be traded"
        )
    return trades[0]
