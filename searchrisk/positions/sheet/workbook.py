"""A spreadsheet's own file, as the text of the sheet in it."""

import csv
import io
import itertools
from collections.abc import Iterable

from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError
from searchrisk.positions.sheet.headers import LATEST_HEADER, Lines, has_header, without_standings
from searchrisk.positions.sheet.rows import check_size
from searchrisk.positions.sheet.spreadsheets import DAMAGE, Rows, read_tabs

MOST_TABS = 256
LONGEST_CELL = 1000  # characters that are read; only a remark is longer


def workbook_text(data: bytes) -> str:
    """From .xlsx, .ods or .xls. Each row is one line, so a message's line is the row's number."""
    try:
        tabs = list(itertools.islice(read_tabs(data), MOST_TABS + 1))
        if len(tabs) > MOST_TABS:
            raise InputError(f"a workbook has at most {MOST_TABS} tabs")
        return _text(_board(tabs))
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(f"cannot open the workbook: {str(error)[:200]}") from None


def _board(tabs: list[tuple[str, Rows]]) -> Iterable[tuple[int, list[str]]]:
    """The tab with the headers, or else the first that holds more than standings."""
    boards, others = [], []
    for name, rows in tabs:
        lines = ((number, _cells(cells)) for number, cells in rows)
        top: Lines = list(itertools.islice(lines, LATEST_HEADER))
        if has_header(rest := without_standings(top)):
            boards.append((name, itertools.chain(top, lines)))
        elif top:
            others.append((not rest, itertools.chain(top, lines)))
    if len(boards) > 1:
        raise InputError(
            f"the tabs {quote(boards[0][0])} and {quote(boards[1][0])} both hold a board; "
            "hide all but one, or save that one as CSV"
        )
    return boards[0][1] if boards else min(others, key=lambda tab: tab[0], default=(0, ()))[1]


def _cells(filled: dict[int, str]) -> list[str]:
    cells = [""] * (max(filled) + 1)
    for column, text in filled.items():
        cells[column] = " ".join(text[:LONGEST_CELL].splitlines()).strip()
    return cells


def _text(lines: Iterable[tuple[int, list[str]]]) -> str:
    rows, size = list[list[str]](), 0
    for number, cells in lines:
        check_size(size := size + sum(map(len, cells)) + len(cells), number)
        rows += [*itertools.repeat([], number - len(rows) - 1), cells]
    width = max(map(len, rows), default=0)  # a row that is longer than most looks mistyped
    check_size(width * sum(map(bool, rows)), len(rows))
    padded = (cells and cells + [""] * (width - len(cells)) for cells in rows)
    csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n").writerows(padded)
    return text.getvalue()
