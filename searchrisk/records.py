"""Games as JSON Lines: a header, a line a move with its luck, and a closing line."""

import collections
import functools
import io
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from searchrisk._core.game.game import Game
from searchrisk._plumbing.decoding import (
    LARGEST_FILE,
    convert,
    decode_edited_json,
    decode_text,
    is_cut_short,
    read_file,
)
from searchrisk._plumbing.files import write_file
from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError
from searchrisk.importers import FORMAT, Source, boards, import_game, site_of
from searchrisk.importers.gaps import GapKind, changed, differences
from searchrisk.maps import MapSpec, load_map
from searchrisk.positions import Move, Position
from searchrisk.positions.cards import CoreCard, read_card
from searchrisk.positions.moves import CoreMove
from searchrisk.positions.position import ending_truce, read_move, respell, write_luck
from searchrisk.positions.reading import given_fields
from searchrisk.rules import FIRST_PRESETS, PRESETS, load_rules

PRESETS_BY_VERSION = {1: FIRST_PRESETS, 2: PRESETS, 3: PRESETS}
SUFFIX = ".jsonl"

# Editors leave marks at the ends of a file, and a power cut may leave zeros.
_PADDING = " \t\r\n\xa0\ufeff\x1a\0"
_CUT = object()  # stands for a last line that breaks off
_ENCODER = msgspec.json.Encoder()


class Step(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """A move and its luck, as `Position.replay` takes them."""

    move: Move
    result: dict[str, int] | None = None
    card: str | None = None


class Gap(msgspec.Struct, frozen=True):
    """The game went on to `position` by moves that are not known, or by none."""

    kind: GapKind
    position: Position


class Forfeit(msgspec.Struct, frozen=True):
    """From the step numbered `step` (from 0), a passive stand-in moved for the player."""

    player: str
    step: int
    reason: str


class Ending(msgspec.Struct, frozen=True):
    winner: str | None = None
    forfeits: tuple[Forfeit, ...] = ()


class _StepLine(msgspec.Struct, gc=False):
    move: dict[str, Any]  # as a Move, it would lose a misspelt key in silence
    result: dict[str, int] | None = None
    card: str | None = None


class _GapLine(msgspec.Struct):
    gap: GapKind
    changes: dict[str, Any]


class _Header(msgspec.Struct):
    position: dict[str, Any]
    seats: dict[str, str] = {}
    allies_share_sight: bool = False


@dataclass
class Record:
    """One game. `seats` names each player's bot. `ending` is None without a closing line.

    `is_cut_short` tells that its file ends in the middle of a line, so the game went on.
    `gaps` lists, by the number of a step, the gaps that come before it. `fault` tells why the
    rest of another site's game could not be read.
    """

    start: Position = field(repr=False)
    seats: dict[str, str] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list, repr=False)
    ending: Ending | None = None
    is_cut_short: bool = field(default=False, compare=False)
    gaps: dict[int, list[Gap]] = field(default_factory=dict, repr=False)
    fault: str = ""
    allies_share_sight: bool = False

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], game: int | None = None, *, map: MapSpec | None = None
    ) -> "Record":
        """The game in a file. Where there are several, `game` picks one, counting from 1."""
        return _pick(load_records(path, map=map), game)

    @classmethod
    def from_text(
        cls, text: str, game: int | None = None, *, source: Source | None = None
    ) -> "Record":
        """Like `load`. The text cannot make it read a file."""
        if site_of(text):
            return _pick([_from_lines(import_game(text, source or Source()))], game)
        return _pick(_parse(io.StringIO(text, newline=None), None), game)

    @classmethod
    def from_boards(cls, positions: Sequence[Position]) -> "Record":
        """Turns that are known only by the position before and the position after each."""
        return _from_lines(boards.read(positions).lines())

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        write_file(path, self.to_bytes(), overwrite=overwrite)

    def to_bytes(self) -> bytes:
        preset = self.start.rules.preset
        header = {
            "format": FORMAT,
            "version": 1 if FIRST_PRESETS[preset] == PRESETS[preset] else 2,
            "seats": self.seats,
            "position": self.start.to_dict(),
        }
        header |= {"version": 3} if self.gaps or self.allies_share_sight else {}
        header |= {"allies_share_sight": True} if self.allies_share_sight else {}
        fault = {"fault": self.fault} if self.fault else {}
        closing = [{"end": self.ending, **fault}] if self.ending else []
        lines = self._lines() if self.gaps else self.steps
        return _ENCODER.encode_lines([header, *lines, *closing])

    def _lines(self) -> Iterator[Step | _GapLine]:
        for before, event, after in self.events():
            if isinstance(event, Gap):
                yield _GapLine(event.kind, differences(before, after))
            else:
                yield event

    def events(self) -> Iterator[tuple[Position, Step | Gap, Position]]:
        """Each step and each gap, between the positions before and after it."""
        position = self.start
        for number, step in enumerate([*self.steps, None]):
            for gap in self.gaps.get(number, ()):
                yield position, gap, (position := gap.position)
            if step:
                after = position.replay(step.move, step.result, step.card)
                yield position, step, (position := after)

    def view(self, position: Position, player: str) -> Position:
        """What the player saw of one of the game's positions."""
        seen = position.seen_by(player)
        allies = {name for pair in position.truces if player in pair for name in pair}
        if not (self.allies_share_sight and allies and seen.hidden):
            return seen
        hidden = set(seen.hidden).intersection(*(position.seen_by(ally).hidden for ally in allies))
        shown = {name: position.territories[name] for name in seen.hidden if name not in hidden}
        still = [name for name in seen.hidden if name in hidden]
        return changed(seen, {"territories": shown, "hidden": still})

    def views(self, player: str) -> Iterator[Position]:
        """`positions`, as that player saw them."""
        return (self.view(position, player) for position in self.positions())

    def positions(self, *, ending_truces: bool = False) -> Iterator[Position]:
        """The position before each step, then the last. Cards are known just before a trade.

        With `ending_truces`, a truce lasts only until one partner attacks the other.
        """
        position = self.start
        for number, step in enumerate(self.steps):
            position = self._past_gaps(number, position)
            yield (position := position.showing(step.move))
            after = position.replay(step.move, step.result, step.card)
            position = ending_truce(position, step.move, after) if ending_truces else after
        yield self._past_gaps(len(self.steps), position)

    def _past_gaps(self, step: int, position: Position) -> Position:
        return self.gaps[step][-1].position if self.gaps.get(step) else position

    @property
    def end(self) -> Position:
        return collections.deque(self.positions(), maxlen=1)[0]

    @property
    def winner(self) -> str | None:
        """By the rules or by forfeit; None if the game is unfinished."""
        return self.ending.winner if self.ending else self.end.winner

    @property
    def winners(self) -> list[str]:
        """The winner with any teammates."""
        return [] if (winner := self.winner) is None else self.start.team_of(winner)


def load_records(path: str | os.PathLike[str], *, map: MapSpec | None = None) -> Iterator[Record]:
    """The games in a file or a folder, each checked against the rules.

    They may be other sites' games. `map` is for those that name a map without describing it.
    """
    files = [named := Path(path)]
    if named.is_dir():
        files = sorted([*named.glob(f"*{SUFFIX}"), *filter(_is_foreign, named.glob("*.json"))])
    if not files:
        raise InputError(f"{path}: the folder has no {SUFFIX} file")
    for file in files:
        lines = _lines_of(file)
        try:
            if isinstance(lines, io.StringIO) and site_of(text := lines.getvalue()):
                yield _imported(text, file, map)
            else:
                yield from _parse(lines, file)
        except InputError as error:
            raise error.at(file) from None


def _is_foreign(file: Path) -> bool:
    is_readable = file.is_file() and file.stat().st_size <= LARGEST_FILE
    return is_readable and bool(site_of(decode_text(read_file(file))))


def _imported(text: str, file: Path, game_map: MapSpec | None) -> Record:
    def companion(word: str) -> str | None:
        names = re.sub("(?i)history", word, file.name), f"get{word}.json"
        found = (
            other
            for name in names
            for other in sorted(file.parent.iterdir())
            if other.name.lower() == name.lower() != file.name.lower()
        )
        return next((decode_text(read_file(other)) for other in found), None)

    source = Source(None if game_map is None else load_map(game_map), companion)
    record = _from_lines(import_game(text, source))
    if record.fault:
        warnings.warn(f"{file}: {record.fault}; what followed is left out", stacklevel=3)
    return record


def _from_lines(lines: Sequence[Mapping[str, Any]]) -> Record:
    reader = _Reader(lines[0], None)
    for entry in lines[1:]:
        reader.add(entry)
    return reader.record


def _lines_of(file: Path) -> Iterable[str]:
    if file.is_file() and file.stat().st_size > LARGEST_FILE:
        return _streamed_lines(file)
    data = read_file(file)
    # A cut inside a character must not make the whole file look like Latin-1.
    return io.StringIO(decode_text(data.rstrip(bytes(range(128, 256)))), newline=None)


def _streamed_lines(file: Path) -> Iterator[str]:
    with file.open(encoding="utf-8", errors="surrogateescape") as stream:
        yield from iter(functools.partial(stream.readline, LARGEST_FILE), "")


def _parse(lines: Iterable[str], file: Path | None) -> Iterator[Record]:
    reader = None
    for number, line in _entries(lines):
        if line is _CUT:
            if reader:
                reader.record.is_cut_short = reader.record.ending is None
            if reader and file:
                told = f"{file} is cut short in line {number}; what followed is lost"
                warnings.warn(told, stacklevel=3)
            break
        try:
            entry = line if isinstance(line, dict) else convert(line, dict[str, Any])
            if "format" in entry or reader is None:
                if reader:
                    yield reader.record
                reader = _Reader(entry, file.parent if file else None)
            else:
                reader.add(entry)
        except InputError as error:
            raise error.at(f"line {number}") from None
    if reader is None:
        raise InputError("not a game record: it has no whole line of JSON")
    yield reader.record


def _entries(lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
    """A broken line is a fault, unless the file ends in the middle of it."""
    for number, line in enumerate(lines, 1):
        if len(line) >= LARGEST_FILE:
            raise InputError(f"line {number}: it is larger than {LARGEST_FILE - 1:,} characters")
        if text := line.strip(_PADDING):
            try:
                yield number, decode_edited_json(text)
            except InputError as error:
                if not line.endswith("\n") and is_cut_short(text):
                    yield number, _CUT
                    return
                fault = f"line {number}: " + str(error).replace("line 1, ", "")
                if number == 1:
                    fault = f"not a game record, which has one JSON object a line: {fault}"
                raise InputError(fault, code=error.code) from None


class _Reader:
    def __init__(self, entry: Mapping[str, Any], folder: Path | None) -> None:
        if entry.get("format") != FORMAT:
            raise InputError(f'not a game record: it does not start with "format": "{FORMAT}"')
        if (version := entry.get("version")) not in tuple(PRESETS_BY_VERSION):
            raise InputError(f"this release reads versions 1 to 3, not {quote(version)}", "version")
        header = convert(entry, _Header)
        fields = given_fields(header.position)
        rules = load_rules(fields.get("rules", "classic"), PRESETS_BY_VERSION[entry["version"]])
        self.position = Position.from_dict(fields | {"rules": rules}, folder)
        seats = {
            self._player(name, "seats"): _text(bot, "seats") for name, bot in header.seats.items()
        }
        in_order = {player: seats[player] for player in self.position.players if player in seats}
        self.record = Record(self.position, in_order, allies_share_sight=header.allies_share_sight)

    def add(self, entry: Mapping[str, Any]) -> None:
        if self.record.ending:
            raise InputError("the game has already ended")
        if "end" in entry:
            self.record.ending = self._ending(convert(entry["end"], Ending, "end"))
            self.record.fault = _text(convert(entry.get("fault", ""), str, "fault"), "fault")
            return
        if "gap" in entry:
            line = convert(entry, _GapLine)
            self.position = changed(self.position, line.changes)
            gaps = self.record.gaps.setdefault(len(self.record.steps), [])
            gaps.append(Gap(line.gap, self.position))
            return
        step = convert(entry, _StepLine)
        before = self.position.showing(step.move)
        move = respell(before, step.move)
        self.position = before.replay(move, step.result, step.card)
        self.record.steps.append(Step(move, step.result, step.card))

    def _ending(self, ending: Ending) -> Ending:
        winner = ending.winner and self._player(ending.winner, "end.winner")
        forfeits = tuple(
            Forfeit(
                self._player(each.player, "end.forfeits"),
                each.step,
                _text(each.reason, "end.forfeits"),
            )
            for each in ending.forfeits
        )
        is_borne_out = winner == self.position.winner or winner in self.position.winners
        if not forfeits and self.position.phase == "over" and not is_borne_out:
            raise InputError(f"the moves give {quote(self.position.winner)}", "end.winner")
        return Ending(winner, forfeits)

    def _player(self, name: str, where: str) -> str:
        return self.position.lineup.player_names.match(name, where)


def _text(text: str, where: str) -> str:
    """JSON can escape half of a character, which could not be saved again."""
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(f"{quote(text)} is not valid Unicode", where) from None
    return text


def _pick(records: Iterable[Record], game: int | None) -> Record:
    for count, record in enumerate(records, 1):
        if count == game:
            return record
        if game is None and count > 1:
            raise InputError(
                "the record holds several games; pick one by its number",
                "game",
                code="several_games",
            )
    if game is not None:
        raise InputError(f"expected 1 to {count}, got {quote(game)}", "game")
    return record


def steps_from_log(start: Position, log: Sequence[tuple[Any, Any]]) -> list[Step]:
    """The core's log of a game, by name."""
    steps, position = [], start
    for move, luck in log:
        steps.append(Step(position.write_move(move), **write_luck(position, move, *luck)))
        position = Position(start.lineup, position.game.replay(move, *luck))
    return steps


def core_step(
    position: Position, step: Step
) -> tuple[Game, CoreMove, tuple[int, int, CoreCard | None]]:
    """The step as the core replays it, in a game where any cards that it trades are turned up."""
    position, left = position.showing(step.move), step.result or {"from": 0, "to": 0}
    card = read_card(position.map, step.card, "card") if step.card else None
    return position.game, read_move(position, step.move), (left["from"], left["to"], card)
