"""A board as a CSV sheet of territory, owner and armies, as people type and save it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from searchrisk._plumbing.names import LONGEST_NAME, Names, fold, quote
from searchrisk.errors import InputError
from searchrisk.maps import Map

LARGEST_SHEET = 2**20  # characters
LATEST_HEADER = 100  # rows that are not empty
SEPARATORS = ",;\t|"
BLIZZARD = "blizzard"
HIDDEN = "hidden"
_WITHOUT_ARMIES = {BLIZZARD: BLIZZARD, HIDDEN: HIDDEN, "fog": HIDDEN}
# Beside a header of an earlier group, one of a later group is some other column.
_HEADERS = {
    "territory": ("territory territories territorio", "country countries", "region province"),
    "owner": (
        "owner owners owned held controlled occupied proprietario",
        "player players giocatore",
        "colour color colore",
    ),
    "armies": ("armies army troops troop units armate carri",),
    "capital": ("capital capitals",),
}
_COLUMNS = {
    word: (column, rank)
    for column, groups in _HEADERS.items()
    for rank, words in enumerate(groups)
    for word in words.split()
}
# What may stand around those, as in 'Number of armies' and 'Owned by'.
_FILLER = "(?:[#°?]|number|num|no|nr|n|of|by|count|total|amount|qty|size|name|current|player|di)"
_HEADER = re.compile(f"({_FILLER}*?)({'|'.join(_COLUMNS)})({_FILLER}*)")
_NEEDED = ("territory", "owner", "armies")
_EMPTY = ("", "-", "\u2013", "\u2014")

# A spreadsheet runs a cell that starts like this as a formula, or turns it into a number or date.
# Some split a line at semicolons, so a cell may start there too. An apostrophe keeps it text.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
_RISKY = r"""(?=\s*[=+\-@'"\d])"""
_GUARD = re.compile(f"{_CELL_START}'{_RISKY}")

Lines = list[tuple[int, list[str]]]  # the number and the cells of each
Columns = dict[str, list[int]]  # where each header stands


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
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*_NEEDED, *["capital"] * ("capitals" in data)])
    for name in game_map.territories:
        held = holdings.get(name, {})
        row = [_guarded(name), _guarded(held.get("owner", "")), held.get("armies", "")]
        writer.writerow(row + [_guarded(capitals.get(name, ""))] * ("capitals" in data))
    # Excel needs the mark to read UTF-8.
    return text.getvalue() if text.getvalue().isascii() else "\ufeff" + text.getvalue()


def _guarded(name: str) -> str:
    return re.sub(_CELL_START + _RISKY, "'", name)


def _unguarded(cell: str) -> str:
    return _GUARD.sub("", cell.strip()) if "'" in cell else cell.strip()


def read_sheet(text: str, game_map: Map) -> dict[str, Entry]:
    """The rows that are filled in, by the map's name for their territory."""
    if len(text) > LARGEST_SHEET:
        raise InputError(f"a sheet has at most {LARGEST_SHEET:,} characters")
    names, entries = game_map.territory_names, dict[str, Entry]()
    for row in _rows(text.lstrip("\ufeff"), names):
        if _is_remark(row, names):
            continue
        if not row.territory:
            raise InputError(f"line {row.line}: the territory's cell is empty")
        name = names.match(row.territory, f"line {row.line}")
        entry = _entry(row, name)
        if (first := entries.setdefault(name, entry)) is not entry:
            raise InputError(f"line {row.line}: {quote(name)} is on line {first.line} too")
    return entries


def has_header(rows: Iterable[Sequence[str]]) -> bool:
    return any(_header(cells).keys() >= set(_NEEDED) for cells in rows)


def _is_remark(row: Row, names: Names) -> bool:
    """A row left blank, a note, a heading or a total. A missing territory is reported later."""
    if row.owner in _EMPTY and row.armies in (*_EMPTY, "0"):
        return True
    if names.matches(row.territory):
        return False
    is_total = re.match(r"(sub|grand)?(total|sum)", fold(row.territory or row.owner))
    return bool(is_total) or row.territory.startswith("#") or not (row.territory or row.owner)


def _entry(row: Row, name: str) -> Entry:
    where = f"line {row.line}: {quote(name)}"
    if row.owner in _EMPTY:
        raise InputError(f"{where} has armies but no owner")
    if row.armies in (*_EMPTY, "0", "?") and (mark := _WITHOUT_ARMIES.get(fold(row.owner))):
        return Entry(row.line, mark, 0, row.capital if mark == HIDDEN else "")
    if row.owner == row.armies == "?":
        return Entry(row.line, HIDDEN, 0, row.capital)
    if row.armies in _EMPTY:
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
    rows = [(line, cells) for line, cells in lines if _header(cells) != columns]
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
        (lines, start, _header(cells))
        for lines in tables
        for start, (_, cells) in enumerate(lines[:LATEST_HEADER])
    )
    lines, start, columns = max(headers, key=lambda each: len(each[2]), default=([], 0, {}))
    if len(columns) > 1:
        for column in _NEEDED:
            if len(places := columns.get(column, [])) != 1:
                fault = "more than one" if places else "no"
                raise InputError(f"line {lines[start][0]}: the header has {fault} {column} column")
        return lines[start:], columns
    for lines in tables:
        for start, (_, cells) in enumerate(lines[:LATEST_HEADER]):
            if len(cells) >= len(_NEEDED) and names.matches(cells[0]):
                return lines[start:], {column: [at] for at, column in enumerate(_NEEDED)}
    raise InputError(
        "not a position: expected JSON, or a sheet with the columns territory, owner and armies",
        code="not_a_position",
    )


def _lines(text: str, separator: str) -> Lines:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        return [(reader.line_num, list(map(_unguarded, cells))) for cells in reader if any(cells)]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None


def _header(cells: Sequence[str]) -> Columns:
    ranked: dict[str, dict[tuple[int, bool], list[int]]] = {}
    for at, cell in enumerate(cells):
        if len(cell) <= LONGEST_NAME and (header := _HEADER.fullmatch(fold(cell))):
            column, rank = _COLUMNS[header[2]]
            is_padded = header[0] != header[2]
            ranked.setdefault(column, {}).setdefault((rank, is_padded), []).append(at)
    return {column: places[min(places)] for column, places in ranked.items()}
