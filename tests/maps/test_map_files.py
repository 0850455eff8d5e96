import contextlib
import csv
import json
import random

import pytest
from click.testing import CliRunner

from searchrisk import InputError
from searchrisk.cli import main
from searchrisk.maps import load_map, parse_map
from tests.shared import DATA

REAL = DATA / "maps"
MANIFEST = (REAL / "manifest.tsv").read_text().splitlines() if REAL.exists() else []

DOMINATION = """; two shores
[continents]
Côte_Nord 2 red
South 0 #00ff00
[countries]
1 Old_Port 1 10 10
2 Dune 2 10 90
3 Café 1 90 10
[borders]
1 2 3
2 1
3 1 2
"""
CONQUEST = """[Map]
author=nobody
[Continents]
Côte Nord=2
South=0
[Territories]
Old Port,10,10,Côte Nord,Dune,Café
Dune,10,90,South,Old Port
Café,90,10,Côte Nord,Old Port,Dune
"""
SHORES = {
    "continents": {
        "Côte Nord": {"bonus": 2, "territories": ["Old Port", "Café"]},
        "South": {"bonus": 0, "territories": ["Dune"]},
    },
    "borders": {"Old Port": ["Café", "Dune"], "Café": ["Old Port", "Dune"], "Dune": ["Old Port"]},
    "coordinates": {"Old Port": [10, 10], "Café": [90, 10], "Dune": [10, 90]},
}


def parse(text):
    return parse_map(text.encode()).to_dict()


def edited(old, new):
    """The sample that holds `old`, changed."""
    [text] = [text for text in (DOMINATION, CONQUEST) if old in text]
    return text.replace(old, new)


def run(*arguments):
    return CliRunner().invoke(main, ["map", *map(str, arguments)])


@pytest.mark.parametrize("text", [DOMINATION, CONQUEST, json.dumps(SHORES, ensure_ascii=False)])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " \t\n\n"])
def test_each_format_gives_the_same_map_however_it_was_saved(text, encoding, newline):
    assert parse_map(text.replace("\n", newline).encode(encoding)).to_dict() == SHORES


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[countries]", "[ COUNTRIES ] ; all three"),
        ("Côte_Nord 2 red", "Côte Nord\t2"),
        ("South 0 #00ff00", "South 0 000\nNowhere 9"),
        ("1 Old_Port", "01 Old Port"),
        ("3 1 2\n", "3 1 1 3 ; and\n3 2\n\x1a"),
        ("South=0", "South = 0\nSouth=0"),
        ("South,Old Port", " SOUTH , old_port,Dune,,"),
    ],
)
def test_a_harmless_quirk_changes_nothing(old, new):
    assert parse(edited(old, new)) == SHORES


@pytest.mark.parametrize(
    ("old", "new"),
    [("2 10 90", "2"), ("2 10 90", "South"), ("Dune,10,90", "Dune"), ("Dune,10,90", "Dune,,")],
)
def test_coordinates_may_be_missing(old, new):
    assert parse(edited(old, new)) == {part: SHORES[part] for part in ("continents", "borders")}


def test_numeric_names_are_not_taken_for_coordinates():
    board = parse("[Continents]\n7=-1\n[Territories]\n1,7,2,3\n2,7,1\n3,7,1")
    assert board["continents"] == {"7": {"bonus": -1, "territories": ["1", "2", "3"]}}
    assert board["borders"] == {"1": ["2", "3"], "2": ["1"], "3": ["1"]}


def test_a_repeated_name_is_numbered_in_file_order():
    text = "[continents]\nA 1\nB 1\n[countries]\n1 X 2\n2 X 1\n3 X 1\n4 X_(3) 1\n[borders]\n1 2 3 4"
    assert parse(text)["borders"]["X"] == ["X (2)", "X (4)", "X (3)"]


def test_a_repeated_conquest_name_means_the_territory_that_borders_back():
    text = "[Continents]\nA=1\n[Territories]\nSea,A,P\nSea,A,Q\nP,A,Sea,Q\nQ,A,Sea,P"
    borders = parse(text)["borders"]
    assert (borders["P"], borders["Q"]) == (["Sea", "Q"], ["Sea (2)", "P"])
    with pytest.raises(InputError, match=r"line 8: .*'Sea' could be .* line 4 or on line 5"):
        parse(text + "\nR,A,Sea")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2 red", "two red", "line 3: expected 'Name bonus colour'"),
        ("Côte_Nord 2", "Zone 1 2", "line 3: .* _ for a space"),
        ("2 red", "20000 red", "line 3: a bonus is a whole number"),
        ("2 Dune 2", "2 Dune 3", "line 7: 'Dune' is in continent 3"),
        ("2 Dune", "1 Dune", "line 7: territory number 1 is already used on line 6"),
        ("2 10 90", "2 10", "line 7: expected 'id Name continent x y'"),
        ("3 1 2\n", "3 1 9\n", "line 12: there is no territory number 9"),
        ("3 1 2\n", "3 1 x\n", "line 12: expected a territory number, got 'x'"),
        ("[borders]", "[border]", r"line 9: expected a \[borders\] section"),
        ("[countries]", "[countries", r"line 5: expected a \[countries\] or"),
        ("[borders]", "4 Atoll 1 5 5\n[borders]", "line 9: 'Atoll' is cut off"),
        ("South=0", "South", "line 5: expected 'Name=bonus'"),
        ("South=0", "South=", "line 5: the bonus of 'South' must be a number"),
        ("South=0", "South=0\nSouth=1", "line 6: .* another bonus on line 5"),
        ("90,South", "90,Suoth", "line 8: unknown continent 'Suoth'; did you mean 'South'"),
        ("Port,Dune", "Port,Dun", "line 9: unknown territory 'Dun'; did you mean 'Dune'"),
        ("Dune,10,90", "Dune,10", "line 8: expected 'Name,x,y,Continent"),
        ("Dune,10,90", ",10,90", "line 8: a name is empty"),
        pytest.param("South=0", "South=0\n" * 200, "line 132: .* at most 128", id="limit"),
        ("[Continents]\nCôte Nord=2\nSouth=0", "[Continents]", "line 3: .* is empty"),
    ],
)
def test_a_broken_file_gets_its_line_and_cause(old, new, message):
    with pytest.raises(InputError, match=message):
        parse(edited(old, new))


@pytest.mark.parametrize("text", [DOMINATION, CONQUEST, json.dumps(SHORES)])
def test_a_damaged_file_is_refused_or_gives_a_map_that_loads_back(text):
    rng = random.Random(1)
    for _ in range(700):
        data = bytearray(text.encode())
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data))
            data[at : at + rng.randint(0, 4)] = rng.choices(
                b'019 ,=;_-.[]"\n\0\xff', k=rng.randint(0, 2)
            )
        board = None
        with contextlib.suppress(InputError):
            board = parse_map(bytes(data))
        assert board is None or load_map(board.to_dict()) == board


@pytest.mark.parametrize(
    "row", list(csv.DictReader(MANIFEST, delimiter="\t")), ids=lambda r: r["file"]
)
def test_a_real_map_has_the_counts_and_quirks_of_the_manifest(row):
    summary = json.loads(run(REAL / row["file"], "--json").stdout)
    found = {oddity["kind"]: len(oddity["places"]) for oddity in summary["oddities"]}
    assert [summary["territories"], summary["continents"], summary["borders"]] == [
        int(row[column]) for column in ("territories", "continents", "directed_borders")
    ]
    assert found.get("one-way border", 0) == int(row["one_way_borders"])
    for kind in ("split continent", "zero bonus", "no way out", "one-territory continent"):
        quirk = kind.replace(" ", "-")
        assert (
            f"{quirk}({found[kind]})" in row["quirks"]
            if kind in found
            else quirk not in row["quirks"]
        )
    assert load_map(json.loads(run(REAL / row["file"], "--convert").stdout)) == load_map(
        REAL / row["file"]
    )


def test_the_summary_names_oddities_and_keeps_names_as_text(tmp_path):
    (tmp_path / "a.map").write_text(
        CONQUEST.replace("South", "[/red]") + "Pit,1,1,[/red],dune", "utf-8"
    )
    output = run(tmp_path / "a.map").output
    assert "4 territories, 2 continents, 6 borders" in output
    assert "zero bonus (1): [/red]" in output
    assert "no way in (1): Pit" in output
    assert "one-way border (2): Café > Dune, Pit > Dune" in output
    assert "neighbour spelt differently (1): dune for Dune (line 10)" in output


def test_a_broken_file_exits_2_with_its_name_and_line(tmp_path):
    (tmp_path / "a.map").write_text(edited("South=0", "South"), "utf-8")
    result = run(tmp_path / "a.map")
    assert result.exit_code == 2
    assert "a.map: line 5" in result.stderr


def test_conversion_replaces_a_file_only_when_asked(tmp_path):
    out = tmp_path / "board.json"
    assert run("classic", "--out", out).exit_code == 0
    assert run("risiko", "--out", out).exit_code == 2
    assert load_map(out) == load_map("classic")
    run("risiko", "--out", out, "--overwrite")
    assert load_map(out) == load_map("risiko")
