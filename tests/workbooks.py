"""Writes small spreadsheet files. A tab is a list of rows, or a dict of them by number."""

import io
import zipfile
from html import escape

LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


class Xml(str):
    """A cell or a row that is written as it stands."""


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return data.getvalue()


def xlsx(*tabs):
    """Its cells may use style 1, a date, and style 2, a duration."""

    def cell(text):
        if isinstance(text, Xml):
            return text
        if text.isdecimal():
            return f"<c><v>{text}</v></c>"
        return f'<c t="inlineStr"><is><t>{escape(text)}</t></is></c>'

    def sheet(tab):
        rows = tab.items() if isinstance(tab, dict) else enumerate(tab, 1)
        written = (f'<row r="{n}">{"".join(map(cell, cells))}</row>' for n, cells in rows)
        return f"<worksheet><sheetData>{''.join(written)}</sheetData></worksheet>"

    def links(*kinds_and_targets):
        link = f'<Relationship Id="r{{}}" Type="{LINKS}/{{}}" Target="{{}}.xml"/>'
        listed = "".join(link.format(n, *each) for n, each in enumerate(kinds_and_targets, 1))
        return f"<Relationships>{listed}</Relationships>"

    numbers = range(1, len(tabs) + 1)
    names = "".join(f'<sheet name="T{n}" sheetId="{n}" r:id="r{n}"/>' for n in numbers)
    formats = "".join(f'<xf numFmtId="{number}"/>' for number in (0, 14, 46))
    return zipped(
        {
            "_rels/.rels": links(("officeDocument", "xl/workbook")),
            "xl/workbook.xml": f'<workbook xmlns:r="{LINKS}"><sheets>{names}</sheets></workbook>',
            "xl/_rels/workbook.xml.rels": links(
                *(("worksheet", n) for n in numbers), ("styles", "styles")
            ),
            "xl/styles.xml": f"<styleSheet><cellXfs>{formats}</cellXfs></styleSheet>",
            **{f"xl/{n}.xml": sheet(tab) for n, tab in zip(numbers, tabs, strict=True)},
        }
    )


def ods(*tabs, hidden=()):
    def cell(text):
        if isinstance(text, Xml):
            return text
        kind = f'"float" office:value="{text}"' if text.isdecimal() else '"string"'
        lines = "".join(f"<text:p>{escape(line)}</text:p>" for line in text.split("\n"))
        return f"<table:table-cell office:value-type={kind}>{lines}</table:table-cell>"

    def row(cells):
        if isinstance(cells, Xml):
            return cells
        return f"<table:table-row>{''.join(map(cell, cells))}</table:table-row>"

    tables = "".join(
        f'<table:table table:name="T{n}" table:style-name="{"off" if n in hidden else "on"}">'
        f"{''.join(map(row, tab))}</table:table>"
        for n, tab in enumerate(tabs, 1)
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "style")
    )
    content = (
        f"<office:document-content {spaces}><office:automatic-styles>"
        '<style:style style:name="off" style:family="table">'
        '<style:table-properties table:display="false"/></style:style></office:automatic-styles>'
        f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
        "</office:document-content>"
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": content,
        }
    )
