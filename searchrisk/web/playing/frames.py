"""A move as it is shown to somebody: its words, its mark and what it changed on the board."""

from searchrisk.positions import Move, Position
from searchrisk.positions.moves import describe_move
from searchrisk.web.scenes import Json
from searchrisk.web.wording import narrate, narrate_draw, narrate_fall

FOG = "somewhere in the fog"


def frame(before: Position, move: Move, after: Position, viewer: str | None) -> Json | None:
    """With a `viewer`, only what the fog lets that player see: None if that is nothing."""
    then, now = (each.seen_by(viewer) if viewer else each for each in (before, after))
    hidden = set(then.hidden).intersection(now.hidden)
    places = _places(before, move)
    is_seen = hidden.isdisjoint(places)
    text = (narrate if is_seen else _glimpse)(before, move, after, hidden)
    if not text:
        return None
    held = then.territories
    is_elimination = move["type"] == "attack" and len(after.living) < len(before.living)
    return {
        "player": before.to_move,
        "phase": before.phase,
        "move": move if is_seen and places else {},
        "text": text,
        "is_notable": move["type"] == "trade" or is_elimination,
        "changed": {name: new for name, new in now.territories.items() if new != held.get(name)},
        "hidden": now.hidden,
        "totals": now.totals,
    }


def _places(before: Position, move: Move) -> list[str]:
    if move["type"] == "capital":  # everybody knows where the capitals are
        return []
    ends: Json = {**move, **(before.occupy or {})}
    return [ends[key] for key in ("from", "to", "territory") if key in ends]


def _glimpse(before: Position, move: Move, after: Position, hidden: set[str]) -> str:
    """A move that happens at least partly in the fog."""
    seen = [name for name in _places(before, move) if name not in hidden]
    if move["type"] == "attack":
        battle = _battle(before, move, after, seen)
        fall = narrate_fall(before, after)
        return (battle or "Win a battle in the fog") + fall if fall else battle
    draw = narrate_draw(before, after)
    if not seen:
        ends_turn = move["type"] == "fortify" and after.phase != "fortify"
        return "End the turn" + draw if ends_turn else ""
    if move["type"] == "occupy":
        return describe_move(move)
    ends = {end: FOG for end in ("from", "to") if move.get(end) in hidden}
    return describe_move({**move, **ends}) + draw


def _battle(before: Position, attack: Move, after: Position, seen: list[str]) -> str:
    """Tells only the losses on the territory that is in sight."""
    if not seen:
        return ""
    then, now = before.territories[seen[0]], after.territories[seen[0]]
    if now["owner"] != then["owner"]:
        return f"Take {seen[0]} from {FOG}: destroyed {then['armies']:,}"
    if not (losses := then["armies"] - now["armies"]):
        return ""
    if seen[0] == attack["from"]:
        return f"Attack {FOG} from {seen[0]}: lost {losses:,}"
    return f"Attack {seen[0]} from {FOG}: destroyed {losses:,}"
