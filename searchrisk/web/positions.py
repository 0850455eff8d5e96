"""The analysis board's positions: dealt, opened from a file, and moved on."""

from pathlib import PurePath

from searchrisk._plumbing.decoding import decode_text
from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError
from searchrisk.maps import parse_map
from searchrisk.positions import Position
from searchrisk.positions.loading import looks_like_json, parse_fields
from searchrisk.positions.moves import ATTACK
from searchrisk.positions.position import Survivors
from searchrisk.rules import load_rules
from searchrisk.web.scenes import Json, scene, sent_map, sent_position


def show(position: Json) -> Json:
    return scene(sent_position(position))


def deal(players: list[str], map: str | Json, rules: str | Json, start: str = "place") -> Json:
    return scene(Position.new(players, sent_map(map), load_rules(rules), start=start))


def open_position(
    content: bytes, map: str | Json, rules: str | Json, map_file: bytes | None = None
) -> Json:
    """A sheet takes the page's map and rules. If JSON names a map's file, the page must send it."""
    text = decode_text(content)
    if not looks_like_json(text):
        return scene(Position.from_text(text, map=map, rules=rules))
    if map_file is not None:
        return scene(Position.from_text(text, map=parse_map(map_file)))
    named = parse_fields(text, {}).get("map")
    if isinstance(named, str) and PurePath(named).suffix:
        return {"needs_map": quote(named)}
    return scene(Position.from_text(text))


def advance(position: Json, move: Json, result: Survivors | None = None) -> Json:
    """After a move at a real table. An attack without a `result` is rolled here."""
    before = sent_position(position)
    kind, source, target, _ = before.legal_move(move)
    if kind != ATTACK:
        return scene(before.replay(move))
    if result is None:
        return scene(before.apply(move))
    return scene(_after_battle(before, source, target, result))


def _after_battle(before: Position, source: int, target: int, left: Survivors) -> Position:
    names, armies = before.map.territories, before.game.armies
    if not left.defenders:
        to_the_end = before.write_move((ATTACK, source, target, 1))
        return before.replay(to_the_end, {"from": left.stack, "to": 0})
    # People break off when they please and may roll fewer dice, so any losses are believed.
    after: Json = before.to_dict() | {"phase": "attack"}
    for index, count in ((source, left.stack), (target, left.defenders)):
        if count > armies[index]:
            raise InputError(f"result: {names[index]} had only {armies[index]:,} armies")
        after["territories"][names[index]]["armies"] = count
    return sent_position(after)
