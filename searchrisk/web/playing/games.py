"""A game against bots. The page keeps its start, its steps and its position.

A sealed game is shown as its `viewer` sees it, and with no viewer not at all.
"""

import itertools
import time

from searchrisk.bots import make_bot
from searchrisk.positions import Move, Position
from searchrisk.positions.position import ending_truce, respell
from searchrisk.records import Ending, Record, Step
from searchrisk.search import Limits
from searchrisk.web.playing.frames import frame
from searchrisk.web.playing.sealing import SEALED, seal, seal_steps, unseal, unseal_steps
from searchrisk.web.scenes import Json, scene
from searchrisk.web.setups import Groups, dealt

BOT_LIMITS = Limits(time=0.1)
LONGEST_STRETCH = 1.0  # seconds, after which the page gets the moves so far and asks for more
RECALLED_STEPS = 400

Played = tuple[Position, Step, Position]


def start_game(
    players: list[str],
    map: str | Json,
    rules: str | Json,
    start: str,
    has_people: bool,
    teams: Groups = (),
    truces: Groups = (),
) -> Json:
    position = dealt(players, map, rules, start, teams, truces)
    return seal(position) if position.rules.fog and has_people else position.to_dict()


def watch(position: Json, viewer: str | None = None) -> Json | None:
    return _scene(unseal(position), SEALED in position, viewer)


def lift_fog(position: Json) -> Json:
    return unseal(position).to_dict()


def play(position: Json, move: Json, viewer: str | None = None) -> Json:
    return _report([_play(unseal(position), move)], SEALED in position, viewer)


def bot_turn(position: Json, bot: str, viewer: str | None = None) -> Json:
    now = unseal(position)
    player, played = now.to_move, list[Played]()
    deadline = time.monotonic() + LONGEST_STRETCH
    with make_bot(bot, BOT_LIMITS, trusted=False) as mover:
        while not played or (
            now.to_move == player and now.phase != "over" and time.monotonic() < deadline
        ):
            played.append(_play(now, mover.move(now.seen_by(player))))
            now = played[-1][-1]
    return _report(played, SEALED in position, viewer)


def recollect(start: Json, steps: list[Step | str], viewer: str | None = None) -> list[Json]:
    """The last moves as `viewer` saw them, or else as they were."""
    record = Record(unseal(start), steps=unseal_steps(steps))
    moves = zip(itertools.pairwise(record.positions(ending_truces=True)), record.steps, strict=True)
    last = itertools.islice(moves, max(len(record.steps) - RECALLED_STEPS, 0), None)
    return _frames([(before, step, after) for (before, after), step in last], viewer)


def write_record(start: Json, seats: dict[str, str], steps: list[Step | str]) -> str:
    record = Record(unseal(start), seats, unseal_steps(steps))
    if (end := record.end).phase == "over":
        record.ending = Ending(end.winner)
    return record.to_bytes().decode()


def _play(before: Position, move: Json | Move) -> Played:
    after, luck = before.play(move)
    made = respell(before, move)
    return before, Step(made, **luck), ending_truce(before, made, after)


def _report(played: list[Played], is_sealed: bool, viewer: str | None) -> Json:
    """What the page keeps, and what it shows. The end of the game lifts the fog."""
    end, steps = played[-1][-1], [step for _, step, _ in played]
    is_covered = is_sealed and viewer is None
    return {
        "position": seal(end) if is_sealed and end.phase != "over" else end.to_dict(),
        "steps": seal_steps(steps) if is_sealed else steps,
        "fallen": [player for player in end.players if player not in end.living],
        "has_luck": any(step.result or step.card for step in steps),
        "frames": [] if is_covered else _frames(played, viewer if is_sealed else None),
        "scene": _scene(end, is_sealed, viewer),
    }


def _frames(played: list[Played], viewer: str | None) -> list[Json]:
    frames = (frame(before, step.move, after, viewer) for before, step, after in played)
    return [each for each in frames if each]


def _scene(position: Position, is_sealed: bool, viewer: str | None) -> Json | None:
    if not is_sealed or position.phase in ("claim", "over"):
        return scene(position)
    return None if viewer is None else scene(position.seen_by(viewer))
