"""Reads and writes a sheet's rows as CSV, in the forms that people type and save."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from searchrisk._plumbing.names import Names, fold, quote
from searchrisk.errors import InputError
from searchrisk.maps import Map
from searchrisk.maps.loading import refuse_other_map
from searchrisk.positions.sheet.headers import (
    EMPTY,
    LATEST_HEADER,
    NEEDED,
    Columns,
    Lines,
    has_header,
    read_header,
    without_standings,
)

LARGEST_SHEET = 2**20  # characters besides line ends; and lines
SEPARATORS = ",;\t|"
BLIZZARD = "blizzard"
HIDDEN = "hidden"
_WITHOUT_ARMIES = {BLIZZARD: BLIZZARD, HIDDEN: HIDDEN, "fog": HIDDEN}
SPREADSHEET_ERROR = re.compile(r"#N/A|#[A-Z/0]+[!?]")

# A spreadsheet runs a cell that starts like this as a formula, or turns it into a number or date.
# Some split a line at semicolons, so a cell may start there too. An apostrophe keeps it text.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
_RISKY = r"""(?=\s*[=+\-@'"\d])"""
_GUARD = re.compile(f"{_CELL_START}'{_RISKY}")


class Row(NamedTuple):
    line: int
    territory: str
    owner: str = ""
    armies: str = ""
    capital: str = ""


class Entry(NamedTuple):
    line: int
    owner: str  # as it was typed
    armies: int
    capital: str


def write_sheet(game_map: Map, data: Mapping[str, Any]) -> str:
    """The sheet of a position's JSON. A territory that it leaves out gets empty cells."""
    capitals = {name: player for player, name in data.get("capitals", {}).items()}
    holdings = data.get("territories", {}) | {
        name: {"owner": mark}
        for field, mark in (("blizzards", BLIZZARD), ("hidden", HIDDEN))
        for name in data.get(field, ())
    }
    lines = [_line([*NEEDED, *["capital"] * ("capitals" in data)])]
    for name in game_map.territories:
        held = holdings.get(name, {})
        row = [_guarded(name), _guarded(held.get("owner", "")), held.get("armies", "")]
        lines.append(_line(row + [_guarded(capitals.get(name, ""))] * ("capitals" in data)))
    text = "".join(lines)
    return text if text.isascii() else "\ufeff" + text  # Excel needs the mark to read UTF-8


def _line(cells: Iterable[object]) -> str:
    """The writer quotes only the kinds of line break that its own lines end with."""
    csv.writer(line := io.StringIO(), lineterminator="\r\n").writerow(cells)
    return line.getvalue().removesuffix("\r\n") + "\n"


def _guarded(name: str) -> str:
    return re.sub(_CELL_START + _RISKY, "'", name)


def _unguarded(cell: str) -> str:
    return _GUARD.sub("", cell.strip()) if "'" in cell else cell.strip()


def read_sheet(text: str, game_map: Map) -> dict[str, Entry]:
    """The rows that are filled in, by the map's name for their territory."""
    breaks = text.count("\n")
    check_size(len(text) - breaks, breaks)
    names, entries = game_map.territory_names, dict[str, Entry]()
    rows = [row for row in _rows(text.lstrip("\ufeff"), names) if not _is_remark(row, names)]
    typed = ((row.territory, f"line {row.line}") for row in rows if row.territory)
    refuse_other_map(game_map, typed)
    for row in rows:
        if not row.territory:
            raise InputError(f"line {row.line}: the territory's cell is empty")
        name = names.match(row.territory, f"line {row.line}")
        entry = _entry(row, name)
        if (first := entries.setdefault(name, entry)) is not entry:
            raise InputError(f"line {row.line}: {quote(name)} is on line {first.line} too")
    return entries


def check_size(characters: int, lines: int) -> None:
    if max(characters, lines) > LARGEST_SHEET:
        raise InputError(f"a sheet has at most {LARGEST_SHEET:,} characters, and as many lines")


def _is_remark(row: Row, names: Names) -> bool:
    """A row left blank, a note, a heading or a total. A missing territory is reported later."""
    if row.owner in EMPTY and row.armies in (*EMPTY, "0"):
        return True
    if names.matches(row.territory) or SPREADSHEET_ERROR.fullmatch(row.territory):
        return False
    is_total = re.match(r"(sub|grand)?(total|sum)", fold(row.territory or row.owner))
    return bool(is_total) or row.territory.startswith("#") or not (row.territory or row.owner)


def _entry(row: Row, name: str) -> Entry:
    where = f"line {row.line}: {quote(name)}"
    if row.owner in EMPTY:
        raise InputError(f"{where} has armies but no owner")
    if row.armies in (*EMPTY, "0", "?") and (mark := _WITHOUT_ARMIES.get(fold(row.owner))):
        return Entry(row.line, mark, 0, row.capital if mark == HIDDEN else "")
    if row.owner == row.armies == "?":
        return Entry(row.line, HIDDEN, 0, row.capital)
    if row.armies in EMPTY:
        raise InputError(f"{where} has no number of armies")
    return Entry(row.line, row.owner, _whole_number(row.armies, where), row.capital)


def _whole_number(cell: str, where: str) -> int:
    if re.fullmatch(r"\d{1,3}[.,]000", cell):
        either = f"{int(cell[:-4])} or {int(cell[:-4])}000"
        raise InputError(f"{where} has {quote(cell)} armies; write {either}")
    if re.fullmatch(r"[1-9]\d{0,2}([.,'\u2019\s]\d{3}){1,2}", cell):
        return int(re.sub(r"\D", "", cell))
    is_number = re.fullmatch(r"\+?\d{1,9}([.,]\d*)?([eE]\+?0?\d)?", cell)
    if is_number and (number := float(cell.replace(",", "."))).is_integer():
        return int(number)
    raise InputError(f"{where} needs a whole number of armies, not {quote(cell)}")


def _rows(text: str, names: Names) -> Iterator[Row]:
    lines, columns = _find_table(text, names)
    rows = [(line, cells) for line, cells in lines if read_header(cells) != columns]
    at = columns["territory"][0]
    held = [(line, cells) for line, cells in rows if names.matches("".join(cells[at : at + 1]))]
    _refuse_split_numbers(held, columns, lines[0][1] if len(rows) < len(lines) else ())
    for line, cells in rows:
        found = {name: cells[at[0]] for name, at in columns.items() if at[0] < len(cells)}
        yield Row(line, found.pop("territory", ""), **found)


def _refuse_split_numbers(lines: Lines, columns: Columns, header: Sequence[str]) -> None:
    """Typed without quotes, 1,200 falls into two cells. The second is unlike its column."""
    at = columns["armies"][0]
    numbers = [
        (line, cells)
        for line, cells in lines
        if cells[at + 1 :] and cells[at].isdecimal() and cells[at + 1].isdecimal()
    ]
    is_column = any(header[at + 1 : at + 2]) and 2 * len(numbers) > len(lines)
    ticks = ("0", "1") if columns.get("capital") == [at + 1] else ()
    lengths = Counter(len(cells) for _, cells in lines)
    for line, cells in numbers:
        armies, rest = cells[at : at + 2]
        is_longer = len(cells) > lengths.most_common(1)[0][0] and rest not in ticks
        if is_longer or (len(rest) == 3 and not is_column):
            raise InputError(
                f"line {line}: the armies, {quote(f'{armies},{rest}')}, lie in two cells; "
                "write a whole number without a comma"
            )


def _find_table(text: str, names: Names) -> tuple[Lines, Columns]:
    """The lines from the header on. A sheet with no header has its columns in the usual order."""
    tables = [_lines(text, separator) for separator in SEPARATORS if separator in text]
    headers = (
        (lines, start, read_header(cells))
        for lines in tables
        for start, (_, cells) in enumerate(lines[:LATEST_HEADER])
    )
    lines, start, columns = max(headers, key=lambda each: len(each[2]), default=([], 0, {}))
    if len(columns) > 1:
        for column in NEEDED:
            if len(places := columns.get(column, [])) != 1:
                fault = "more than one" if places else "no"
                raise InputError(f"line {lines[start][0]}: the header has {fault} {column} column")
        return lines[start:], columns
    starts = [
        (not names.matches(cells[0]), lines, start)
        for lines in tables
        for start, (_, cells) in enumerate(lines[:LATEST_HEADER])
        if len(cells) >= len(NEEDED) and (names.matches(cells[0]) or _may_be_a_holding(cells))
    ]
    if starts:
        _, lines, start = min(starts, key=lambda each: each[0])
        return lines[start:], {column: [at] for at, column in enumerate(NEEDED)}
    raise InputError(
        "not a position: expected JSON, or a sheet with the columns territory, owner and armies",
        code="not_a_position",
    )


def _may_be_a_holding(cells: Sequence[str]) -> bool:
    """Of a territory on some other map."""
    return cells[1][:1].isalpha() and cells[2].isdecimal()


def _lines(text: str, separator: str) -> Lines:
    """Each has the number of the line on which it starts."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    lines, last = [], 0
    try:
        for cells in reader:
            if any(cells):
                lines.append((last + 1, list(map(_unguarded, cells))))
            last = reader.line_num
    except csv.Error as error:
        raise InputError(f"line {last + 1}: {error}") from None
    # A tiny board whose territories are numbered looks like standings, but is all that there is.
    board = without_standings(lines)
    return board if has_header(board) else lines
