import csv
import io
import itertools
import subprocess
import sys
from pathlib import Path

import pytest

import searchrisk as sr
from tests.shared import DATA, needs_data
from tests.workbooks import Xml, ods, xlsx, zipped

DEALT = sr.Position.new(3, seed=1)
BOARD = HEADER, ALASKA, *REST = list(csv.reader(io.StringIO(DEALT.to_sheet())))
STANDINGS = [["Player", "Territories", "Armies"], ["red", "14", "35"], ["blue", "14", "35"]]
STANDINGS += [["green", "14", "35"], ["", "42", "105"]]
NOT_AVAILABLE = Xml('<c t="e"><v>#N/A</v></c>')


def as_csv(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()


def side_by_side(left, right, gap):
    pairs = itertools.zip_longest(left, right, fillvalue=[""] * 3)
    return [[*first, *[""] * gap, *second] for first, second in pairs]


@pytest.fixture
def load(tmp_path):
    def load(data, **fields):
        (tmp_path / "board").write_bytes(data)
        return sr.Position.load(tmp_path / "board", **fields)

    return load


LAYOUTS = {
    "right": side_by_side(BOARD, STANDINGS, 1),
    "right, touching": side_by_side(BOARD, STANDINGS, 0),
    "left": side_by_side(STANDINGS, BOARD, 2),
    "left, touching": side_by_side(STANDINGS, BOARD, 0),
    "lower right": side_by_side(BOARD, [[""] * 3] * 4 + STANDINGS, 1),
    "armies only": side_by_side(BOARD, [row[::2] for row in STANDINGS], 1),
    "above": [*STANDINGS, [], *BOARD],
    "below": [*BOARD, [], *STANDINGS],
}


@pytest.mark.parametrize("write", [as_csv, xlsx, ods])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_standings_beside_the_board_are_passed_over(load, write, layout):
    assert load(write(LAYOUTS[layout])) == DEALT


@pytest.mark.parametrize("write", [xlsx, ods])
def test_the_board_is_found_among_other_tabs(load, write):
    assert load(write([["Friday"]], STANDINGS, [[], *BOARD], STANDINGS)) == DEALT
    assert load(write(STANDINGS, BOARD[1:])) == DEALT
    assert load(write([[",".join(row)] for row in BOARD])) == DEALT


def test_a_small_board_with_numbers_for_names_is_not_taken_for_standings(load):
    line = {"continents": {"A": {"bonus": 0, "territories": [1, 2]}}, "borders": {"1": [2]}}
    for write in as_csv, xlsx:
        position = load(write([HEADER, ["1", "red", "3"], ["2", "blue", "4"]]), map=line)
        assert position.territories["2"] == {"owner": "blue", "armies": 4}


@pytest.mark.parametrize(("names", "gap"), [("12345", []), ("ABCDE", [""])])
def test_a_short_section_under_a_repeated_header_is_not_taken_for_standings(load, names, gap):
    line = {"continents": {"A": {"bonus": 0, "territories": [*names]}}}
    line["borders"] = {name: [*names] for name in names}
    held = [[name, owner, "3"] for name, owner in zip(names, ["red", "blue"] * 3, strict=False)]
    rows = [[first, *gap, *rest] for first, *rest in (HEADER, *held[:3], HEADER, *held[3:])]
    assert list(load(as_csv(rows), map=line).territories) == [*names]


def test_a_hidden_tab_is_passed_over(load):
    assert load(ods([HEADER], BOARD, hidden=[1])) == DEALT


@pytest.mark.parametrize("days", ["1e20", "1e15", "-1e15", "-5"])
@pytest.mark.parametrize("style", [1, 2])
def test_a_date_beside_the_board_may_be_of_any_size(load, style, days):
    assert load(xlsx([HEADER, [*ALASKA, Xml(f'<c s="{style}"><v>{days}</v></c>')], *REST])) == DEALT


@pytest.mark.skipif(sys.platform != "linux", reason="it limits the memory as Linux does")
@pytest.mark.parametrize(
    "data",
    [
        xlsx(dict(enumerate(BOARD, 1)) | {2**20: [Xml('<c r="CB1048576"><v>1</v></c>')]}),
        ods(
            [
                *BOARD,
                Xml('<table:table-row table:number-rows-repeated="1048532"/>'),
                [Xml('<table:table-cell table:number-columns-repeated="79"/>'), "1"],
            ]
        ),
    ],
    ids=["xlsx", "ods"],
)
def test_a_far_cell_costs_no_memory(tmp_path, data):
    (tmp_path / "board").write_bytes(data)
    script = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30));"
        "from searchrisk import Position;"
        "assert Position.load(sys.argv[1]) == Position.new(3, seed=1)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "board"], check=True)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["Alaska", NOT_AVAILABLE, NOT_AVAILABLE], "'Alaska' needs a whole .* not '#N/A'"),
        ([NOT_AVAILABLE, "red", "3"], "unknown territory '#N/A'"),
        (["Alaska", "red", Xml('<c s="1"><v>46085</v></c>')], "'Alaska' needs .* not 'a date'"),
        (["Alaska", *[Xml("<c><f>X1</f><v/></c>")] * 2], "'Alaska' needs .* not '=X1'"),
    ],
)
def test_a_cell_without_its_value_never_makes_a_territory_unclaimed(load, cells, message):
    with pytest.raises(sr.InputError, match=f"line 2: {message}"):
        load(xlsx([HEADER, cells, *REST]), phase="claim")


@pytest.mark.parametrize(("write", "line"), [(xlsx, 3), (ods, 3), (as_csv, 5)])
def test_a_fault_is_named_by_its_row_or_by_the_line_on_which_it_starts(load, write, line):
    rows = [HEADER, [*ALASKA, "one\ntwo\nthree"], ["Peru", "red", "x", "four\nfive"]]
    with pytest.raises(sr.InputError, match=f"line {line}: 'Peru' needs"):
        load(write(rows))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (xlsx([HEADER], [HEADER]), "the tabs 'T1' and 'T2' both hold a board"),
        (xlsx(side_by_side(BOARD, BOARD, 1)), "more than one territory column"),
        (xlsx([[], HEADER, ["Alaska", "red", "x"]]), "line 3: 'Alaska' needs"),
        (xlsx([["x" * 2**24]]), "unpacks to at most"),
        (xlsx(*[[]] * 257), "at most 256 tabs"),
        (xlsx({10**9: ["x"]}), "at most 1,048,576 characters"),
        (xlsx(BOARD)[:300], "cannot open the workbook"),
        (xlsx([[Xml('<c t="s"><v>7</v></c>')]]), "cannot open the workbook"),
        (zipped({"letter.txt": "Dear"}), "cannot open the workbook"),
        (zipped({"content.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a/>'}), "declares a document type"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "cannot open the workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_workbook_is_refused_with_the_cause(load, data, message):
    with pytest.raises(sr.InputError, match=message):
        load(data)


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "xls"])
def test_what_libreoffice_saves_opens(suffix):
    """It has standings, a hidden board, a comment, rich text, formulas, dates and error cells."""
    assert sr.Position.load(Path(__file__).with_name(f"friday.{suffix}")) == DEALT


@needs_data
@pytest.mark.parametrize("name", ["board.xlsx", "huge-date.xlsx", "standings-tab.xlsx"])
def test_the_shared_workbooks_hold_one_board(name):
    assert sr.Position.load(DATA / "sheets" / name) == sr.Position.load(DATA / "sheets/board.csv")
