"""Puzzles: composed, opened from a file, and graded."""

import msgspec

from searchrisk._plumbing.decoding import decode_edited_json, decode_text
from searchrisk.generate import Puzzle, generate_puzzle
from searchrisk.generate.composing import Progress
from searchrisk.web.scenes import Json, scene, sent_map, worded


def new_puzzle(
    map: str | Json, theme: str = "any", level: str = "medium", *, progress: Progress
) -> Json:
    return _posed(generate_puzzle(sent_map(map), theme=theme, level=level, progress=progress))


def open_puzzle(content: bytes) -> Json:
    return _posed(Puzzle.from_dict(decode_edited_json(decode_text(content)), folder=None))


def grade(puzzle: Json, move: Json) -> Json:
    return Puzzle.from_dict(puzzle, folder=None).grade(move)._asdict()


def _posed(puzzle: Puzzle) -> Json:
    moves = [msgspec.structs.asdict(each) | worded(each.move) for each in puzzle.first_moves]
    return {"puzzle": puzzle.to_dict(), "scene": scene(puzzle.position), "moves": moves}
