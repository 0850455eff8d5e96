"""The filled cells of an .xlsx, .ods or .xls file, as text.

The two formats of zipped XML are read cell by cell, since a library that lays a tab out as a grid
needs gigabytes for one stray cell. Dates are only marked as such, so none is out of range.
"""

import functools
import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import NoReturn
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from searchrisk._plumbing.decoding import LARGEST_FILE
from searchrisk.errors import InputError

MOST_COLUMNS = 256  # those further right are not read
DATE = "a date"

Rows = Iterator[tuple[int, dict[int, str]]]  # each row's number, and its filled cells by column
Tabs = Iterator[tuple[str, Rows]]  # the visible ones, by name

# What a damaged file raises, also while its rows are read.
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, ParseError, EOFError, OSError),
    *(LookupError, ValueError, RuntimeError),
)

_DATE_FORMATS = {*range(14, 23), 45, 46, 47}  # those that .xlsx has built in
_FORMAT_LITERALS = re.compile(r'"[^"]*"|\[[^]]*]|[\\_*].')


def read_tabs(data: bytes) -> Tabs:
    if not data.startswith(b"PK"):
        return _xls_tabs(data)
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(part.file_size for part in archive.infolist()) > LARGEST_FILE:
        raise InputError(f"a workbook unpacks to at most {LARGEST_FILE:,} bytes")
    if "content.xml" in archive.namelist():
        return _ods_tabs(_parse(archive, "content.xml"))
    return _xlsx_tabs(archive)


class _LocalNames(TreeBuilder):
    """Drops the namespaces, which differ between the editions of a format."""

    def start(self, tag: str, attributes: dict[str, str]) -> Element:
        local = {key.rpartition("}")[2]: value for key, value in attributes.items()}
        return super().start(tag.rpartition("}")[2], local)

    def doctype(self, *names: object) -> NoReturn:
        raise ValueError("it declares a document type")  # whose entities could fill the memory


def _parse(archive: zipfile.ZipFile, part: str) -> Element:
    parser = XMLParser(target=_LocalNames())
    parser.feed(archive.read(part))
    root: Element = parser.close()
    return root


def _ods_tabs(content: Element) -> Tabs:
    hidden = {
        style.get("name")
        for style in content.iter("style")
        if style.find("table-properties[@display='false']") is not None
    }
    for table in content.iterfind("body/spreadsheet/table"):
        if table.get("style-name", "") not in hidden:
            yield table.get("name", ""), _ods_rows(table)


def _ods_rows(table: Element) -> Rows:
    next_row = 1
    for row in table.iter("table-row"):
        cells, next_column = dict[int, str](), 0
        for cell in row:
            first, next_column = next_column, next_column + _repeats(cell, "columns")
            if text := _ods_text(cell):
                cells |= dict.fromkeys(range(first, min(next_column, MOST_COLUMNS)), text)
        first, next_row = next_row, next_row + _repeats(row, "rows")
        if cells:
            yield from ((number, cells) for number in range(first, next_row))


def _repeats(element: Element, kind: str) -> int:
    return max(int(element.get(f"number-{kind}-repeated", 1)), 1)


def _ods_text(cell: Element) -> str:
    if cell.get("value-type") in ("date", "time"):
        return DATE
    if "value" in cell.attrib and cell.get("value-type") != "error":
        return _number(cell.attrib["value"])
    return "\n".join("".join(line.itertext()) for line in cell.iterfind("p"))


def _xlsx_tabs(archive: zipfile.ZipFile) -> Tabs:
    parse = functools.cache(functools.partial(_parse, archive))

    def links_of(part: str) -> dict[str, str]:
        """The parts that it refers to, both by their ids and by their kinds."""
        folder, name = posixpath.split(part)
        return {
            key: posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
            for link in parse(posixpath.join(folder, "_rels", f"{name}.rels"))
            for key in (link.attrib["Id"], link.attrib["Type"].rpartition("/")[2])
        }

    links = links_of(book := links_of("")["officeDocument"])
    strings = list(
        map(_rich_text, parse(links["sharedStrings"]) if "sharedStrings" in links else ())
    )
    dates = _date_styles(parse(links["styles"])) if "styles" in links else set()
    for tab in parse(book).iterfind("sheets/sheet"):
        if tab.get("state", "visible") == "visible":
            yield tab.get("name", ""), _xlsx_rows(parse(links[tab.attrib["id"]]), strings, dates)


def _date_styles(styles: Element) -> set[int]:
    formats = _DATE_FORMATS | {
        int(each.attrib["numFmtId"])
        for each in styles.iterfind("numFmts/numFmt")
        if re.search("[dmyhs]", _FORMAT_LITERALS.sub("", each.attrib["formatCode"].lower()))
    }
    listed = enumerate(styles.iterfind("cellXfs/xf"))
    return {index for index, style in listed if int(style.get("numFmtId", 0)) in formats}


def _xlsx_rows(tab: Element, strings: list[str], dates: set[int]) -> Rows:
    number = 0
    for row in tab.iterfind("sheetData/row"):
        number, column, cells = int(row.get("r", number + 1)), -1, {}
        for cell in row.iterfind("c"):
            column = _column(cell.attrib["r"]) if "r" in cell.attrib else column + 1
            if 0 <= column < MOST_COLUMNS and (text := _xlsx_text(cell, strings, dates)):
                cells[column] = text
        if cells:
            yield number, cells


def _column(address: str) -> int:
    """0 for A7, and 26 for AA7."""
    letters = address.rstrip("0123456789")[:3]
    return functools.reduce(lambda left, letter: 26 * left + int(letter, 36) - 9, letters, 0) - 1


def _xlsx_text(cell: Element, strings: list[str], dates: set[int]) -> str:
    kind, value = cell.get("t", "n"), cell.findtext("v")
    if (inline := cell.find("is")) is not None:
        return _rich_text(inline)
    if not value:  # a program that writes a formula may leave it for a spreadsheet to work out
        return f"={cell.findtext('f')}" if kind == "n" and cell.find("f") is not None else ""
    if kind == "d" or (kind == "n" and int(cell.get("s", 0)) in dates):
        return DATE
    if kind == "b":
        return str(value == "1")
    return strings[int(value)] if kind == "s" else _number(value) if kind == "n" else value


def _rich_text(string: Element) -> str:
    text = "".join(run.text or "" for run in (*string.iterfind("t"), *string.iterfind("r/t")))
    return re.sub("_x(00[0-9A-F]{2})_", lambda escape: chr(int(escape[1], 16)), text)


def _xls_tabs(data: bytes) -> Tabs:
    import xlrd

    try:
        book = xlrd.open_workbook(file_contents=data, ragged_rows=True, logfile=io.StringIO())
    except Exception as error:  # it has no one kind for a damaged file
        raise ValueError(error) from None

    def text(cell: xlrd.sheet.Cell) -> str:
        match cell.ctype:
            case xlrd.XL_CELL_DATE:
                return DATE
            case xlrd.XL_CELL_ERROR:
                return xlrd.error_text_from_code[int(cell.value)]
            case xlrd.XL_CELL_BOOLEAN:
                return str(bool(cell.value))
        return cell.value if isinstance(cell.value, str) else _number(cell.value)

    def rows(tab: xlrd.sheet.Sheet) -> Rows:
        for number, row in enumerate(tab.get_rows(), 1):
            if cells := {at: text(cell) for at, cell in enumerate(row) if cell.value != ""}:
                yield number, cells

    return ((tab.name, rows(tab)) for tab in book.sheets() if not tab.visibility)


def _number(value: str | float) -> str:
    """To the 15 digits that a spreadsheet shows, so that a sum such as 0.1 * 30 is whole."""
    return f"{float(value):.15g}"
