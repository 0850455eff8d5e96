"""A game against bots. The page keeps its start and its steps."""

import time

from searchrisk.bots import make_bot
from searchrisk.positions import Move, Position
from searchrisk.positions.position import respell
from searchrisk.records import Ending, Record, Step
from searchrisk.search import Limits
from searchrisk.web.scenes import Json, scene, sent_position
from searchrisk.web.wording import narrate

BOT_LIMITS = Limits(time=0.1)
LONGEST_STRETCH = 1.0  # seconds, after which the page gets the moves so far and asks for more


def play(position: Json, move: Json) -> Json:
    after, frame = _step(sent_position(position), move)
    return {"frames": [frame], "scene": scene(after)}


def bot_turn(position: Json, bot: str) -> Json:
    now = sent_position(position)
    player, frames = now.to_move, []
    deadline = time.monotonic() + LONGEST_STRETCH
    with make_bot(bot, BOT_LIMITS, trusted=False) as mover:
        while now.to_move == player and now.phase != "over" and time.monotonic() < deadline:
            now, frame = _step(now, mover.move(now.seen_by(player)))
            frames.append(frame)
    return {"frames": frames, "scene": scene(now)}


def write_record(start: Json, seats: dict[str, str], steps: list[Step]) -> str:
    record = Record(sent_position(start), seats, steps)
    if (end := record.end).phase == "over":
        record.ending = Ending(end.winner)
    return record.to_bytes().decode()


def _step(before: Position, move: Json | Move) -> tuple[Position, Json]:
    """The next position, and a frame: the record's step, its words and what it changed."""
    after, luck = before.play(move)
    step = Step(respell(before, move), **luck)
    held = before.territories
    changed = {name: now for name, now in after.territories.items() if now != held.get(name)}
    frame: Json = {"step": step, "player": before.to_move, "phase": before.phase}
    is_elimination = len({*after.game.owners}) < len({*before.game.owners})
    frame["is_notable"] = move["type"] == "trade" or (is_elimination and step.result is not None)
    return after, frame | {"text": narrate(before, step.move, after), "changed": changed}
