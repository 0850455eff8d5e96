"""A spreadsheet's own file, as the text of the sheet in it."""

import csv
import io
import zipfile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from searchrisk._plumbing.decoding import LARGEST_FILE
from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError
from searchrisk.positions.sheet import LARGEST_SHEET, has_header


def workbook_text(data: bytes) -> str:
    """From .xlsx, .ods or .xls. Of several tabs, it takes the one with the headers."""
    try:
        _check_unpacked_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = (
            tab.name for tab in book.sheets_metadata if tab.visible == SheetVisibleEnum.Visible
        )
        tabs = {
            name: _rows(book.get_sheet_by_name(name, load_merged_cells=False)) for name in shown
        }
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, OSError, UnicodeError) as error:
        raise InputError(f"cannot open the workbook: {error}") from None
    boards = [name for name, rows in tabs.items() if has_header(rows)]
    if len(boards) > 1:
        raise InputError(
            f"the tabs {quote(boards[0])} and {quote(boards[1])} both hold a board; "
            "hide all but one, or save that one as CSV"
        )
    text = io.StringIO()
    rows = tabs[boards[0]] if boards else next(filter(None, tabs.values()), [])
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue()


def _check_unpacked_size(data: bytes) -> None:
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > LARGEST_FILE:
                raise InputError(f"a workbook unpacks to at most {LARGEST_FILE:,} bytes")


def _rows(tab: CalamineSheet) -> list[list[str]]:
    """From the first row on, so that a message's line is the row's number."""
    last_row, last_column = tab.end or (0, 0)
    if (last_row + 1) * (last_column + 1) > LARGEST_SHEET:
        raise InputError(f"the tab {quote(tab.name)} spans more than {LARGEST_SHEET:,} cells")
    return [list(map(_text, row)) for row in tab.to_python(skip_empty_area=False)]


def _text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
