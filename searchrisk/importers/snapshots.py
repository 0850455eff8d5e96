"""Writes down a turn that is known as a series of boards, some of which span several moves."""

import contextlib
from collections.abc import Sequence
from typing import NamedTuple

from searchrisk.errors import InputError
from searchrisk.importers.gaps import changed
from searchrisk.importers.transcript import Transcript
from searchrisk.inference import Board, Entry, Line, Trader, board_of, holdings, likeliest_line
from searchrisk.positions import Position

MOST_MERGED = 3  # a board may have been caught in the middle of a move


class _Stretch(NamedTuple):
    start: Position  # where the last stretch ended, but for any unseen armies
    line: Line


def write_turn(
    transcript: Transcript, boards: Sequence[Board], trader: Trader, card_bonus: int = 0
) -> None:
    """A step between boards that only one move can make is that move. Any other is a gap.

    `card_bonus` is what an owned card may have brought without the file saying so.
    """
    for start, line in _stretches(transcript.position, boards, trader, card_bonus):
        transcript.leap("skip", start)
        entries = list(line.entries)
        while entries and entries[0]["move"]["type"] == "trade":
            transcript.play(**entries.pop(0))
        if _is_certain(transcript.position, entries, line.end):
            for entry in entries:
                transcript.play(**entry)
        else:
            is_over = line.end.to_move != transcript.position.to_move
            transcript.leap("turn" if is_over else "moves", line.end)
    if board_of(end := transcript.position) != boards[-1]:  # a winner moves in freely
        transcript.change(territories=holdings(end, boards[-1]))


def _stretches(
    start: Position, boards: Sequence[Board], trader: Trader, card_bonus: int
) -> list[_Stretch]:
    """The shortest steps from board to board by which the whole turn can be told."""
    last = len(boards) - 1

    def stretch(position: Position, final: int) -> _Stretch:
        try:
            line = likeliest_line(position, boards[final], trader, ends_turn=final == last)
        except InputError:
            if not card_bonus or position.game.card_bonus_taken:
                raise
            armies = position.to_place + card_bonus
            more = {"phase": "place", "to_place": armies, "card_bonus_taken": True}
            return stretch(changed(position, more), final)
        return _Stretch(position, line)

    tried: set[tuple[int, Position]] = set()
    paths: list[tuple[list[_Stretch], int, int]] = [([], 0, 0)]  # each with the boards to span
    while paths:
        path, first, final = paths.pop()
        if final < last and final - first + 1 < MOST_MERGED:
            paths.append((path, first, final + 1))
        with contextlib.suppress(InputError):
            path = [*path, stretch(path[-1].line.end if path else start, final)]
            end = path[-1].line.end
            if final == last or end.phase == "over":
                return path
            if (final, end) not in tried and len(tried) < 2 * len(boards) + 10:
                tried.add((final, end))
                paths.append((path, final + 1, final + 1))
    return [stretch(start, last)]


def _is_certain(before: Position, entries: Sequence[Entry], after: Position) -> bool:
    moves = [entry["move"] for entry in entries]
    kinds = [move["type"] for move in moves if move["type"] not in ("end_attack", "end_turn")]
    if kinds[:1] != ["attack"]:
        return set(kinds) <= {"place"} or kinds == ["fortify"]
    source, target, held = moves[0]["from"], moves[0]["to"], before.territories
    foes = [t for t in before.neighbours(source) if held[t]["owner"] != before.to_move]
    has_one_target = len(foes) == 1 or held[target] != after.territories[target]
    return has_one_target and [kind for kind in kinds[1:] if kind != "trade"] in ([], ["occupy"])
