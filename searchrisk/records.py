"""Games as JSON Lines: a header, a line a move with its luck, and a closing line."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from searchrisk.decoding import convert, decode_json, decode_text, read_file
from searchrisk.errors import InputError
from searchrisk.files import write_file
from searchrisk.names import quote
from searchrisk.positions import Move, Position

FORMAT = "searchrisk-game"
VERSION = 1
LARGEST_RECORD = 256 * 2**20
SUFFIX = ".jsonl"

_ENCODER = msgspec.json.Encoder()


class Step(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """A move and its luck, as `Position.replay` takes them."""

    move: Move
    result: dict[str, int] | None = None
    card: str | None = None


class Forfeit(msgspec.Struct, frozen=True):
    """From the step numbered `step` (from 0), a passive stand-in moved for the player."""

    player: str
    step: int
    reason: str


class Ending(msgspec.Struct, frozen=True):
    winner: str | None = None
    forfeits: tuple[Forfeit, ...] = ()


class _Header(msgspec.Struct):
    position: dict[str, Any]
    seats: dict[str, str] = {}


@dataclass
class Record:
    """One game. `seats` names each player's bot. `ending` is None without a closing line."""

    start: Position = field(repr=False)
    seats: dict[str, str] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list, repr=False)
    ending: Ending | None = None

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Record":
        """The one game in a file."""
        return _only(load_records(path), f"{path}: ")

    @classmethod
    def from_text(cls, text: str) -> "Record":
        """The one game in `text`, which cannot name a file."""
        return _only(parse_records(text), "")

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        write_file(path, self.to_bytes(), overwrite=overwrite)

    def to_bytes(self) -> bytes:
        header = {
            "format": FORMAT,
            "version": VERSION,
            "seats": self.seats,
            "position": self.start.to_dict(),
        }
        closing = [{"end": self.ending}] if self.ending else []
        return _ENCODER.encode_lines([header, *self.steps, *closing])

    def positions(self) -> Iterator[Position]:
        """The start, then the position after each step."""
        position = self.start
        yield position
        for step in self.steps:
            position = position.replay(step.move, step.result, step.card)
            yield position

    @property
    def end(self) -> Position:
        *_, last = self.positions()
        return last

    @property
    def winner(self) -> str | None:
        """By the rules or by forfeit; None if the game is unfinished."""
        return self.ending.winner if self.ending else self.end.winner


def load_records(path: str | os.PathLike[str]) -> Iterator[Record]:
    """The games in a file, or in a folder's .jsonl files, each checked against the rules."""
    files = sorted(Path(path).glob(f"*{SUFFIX}")) if Path(path).is_dir() else [Path(path)]
    if not files:
        raise InputError(f"{path}: the folder has no {SUFFIX} file")
    for file in files:
        data = read_file(file, LARGEST_RECORD)
        try:
            yield from parse_records(_whole_text(data), file.parent)
        except InputError as error:
            raise InputError(f"{file}: {error}") from None


def _whole_text(data: bytes) -> str:
    """A cut in the middle of a character must not make the whole file look like Latin-1."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        is_cut = error.reason == "unexpected end of data"
        return decode_text(data[: error.start - len(error.object)] if is_cut else data)


def parse_records(text: str, folder: Path | None = None) -> Iterator[Record]:
    """The games in `text`. A map's path is relative to `folder`, and refused without one."""
    reader = None
    for number, line in _whole_lines(text):
        try:
            entry = convert(line, dict[str, Any])
            if "format" in entry or reader is None:
                if reader:
                    yield reader.record
                reader = _Reader(entry, folder)
            else:
                reader.add(entry)
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
    if reader is None:
        raise InputError("not a game record: it has no whole line")
    yield reader.record


def _whole_lines(text: str) -> Iterator[tuple[int, Any]]:
    # Not splitlines, which also splits at characters that a name may hold.
    lines = text.replace("\r\n", "\n").replace("\r", "\n").rstrip().split("\n")
    for number, line in enumerate(lines, 1):
        if line := line.strip().lstrip("\ufeff"):
            try:
                yield number, decode_json(line)
            except InputError as error:
                if number == len(lines):
                    return  # the file was cut short
                cause = str(error).replace("line 1, ", "")
                hint = "not a game record: " if number == 1 else ""
                raise InputError(f"{hint}line {number}: {cause}") from None


class _Reader:
    def __init__(self, entry: Mapping[str, Any], folder: Path | None) -> None:
        if entry.get("format") != FORMAT:
            raise InputError(f'not a game record: it does not start with "format": "{FORMAT}"')
        if entry.get("version") != VERSION:
            raise InputError(
                f"version: this release reads version {VERSION}, not {quote(entry.get('version'))}"
            )
        header = convert(entry, _Header)
        self.position = Position.from_dict(header.position, folder)
        seats = {self._player(name, "seats"): bot for name, bot in header.seats.items()}
        self.record = Record(self.position, seats)

    def add(self, entry: Mapping[str, Any]) -> None:
        if self.record.ending:
            raise InputError("the game has already ended")
        if "end" in entry:
            self.record.ending = self._ending(convert(entry["end"], Ending, "end"))
            return
        step = convert(entry, Step)
        move = self.position.write_move(self.position.read_move(step.move))  # the map's spelling
        self.position = self.position.replay(move, step.result, step.card)
        self.record.steps.append(Step(move, step.result, step.card))

    def _ending(self, ending: Ending) -> Ending:
        winner = ending.winner and self._player(ending.winner, "end.winner")
        forfeits = tuple(
            Forfeit(self._player(each.player, "end.forfeits"), each.step, each.reason)
            for each in ending.forfeits
        )
        if not forfeits and self.position.phase == "over" and winner != self.position.winner:
            raise InputError(f"end.winner: the moves give {quote(self.position.winner)}")
        return Ending(winner, forfeits)

    def _player(self, name: str, where: str) -> str:
        return self.position.lineup.player_names.match(name, where)


def _only(records: Iterable[Record], where: str) -> Record:
    first, *others = records
    if others:
        raise InputError(f"{where}expected one game, found {len(others) + 1}")
    return first


def steps_from_log(start: Position, log: Sequence[tuple[Any, Any]]) -> list[Step]:
    """The core's log of a game, by name."""
    steps, position = [], start
    for move, luck in log:
        steps.append(Step(position.write_move(move), **position.write_luck(move, *luck)))
        position = Position(start.lineup, position.game.replay(move, *luck))
    return steps
