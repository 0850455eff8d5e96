import csv
import io
import json

import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk.cli import main
from searchrisk.maps.synthetic import random_map
from tests.boards import random_start, row

DEALT = sr.Position.new(3, seed=1)
SHEET = DEALT.to_sheet()
HEADER, *LINES = SHEET.splitlines()
LINE = row("r1 b1 b1").map


def rewritten(template, header):
    return "\n".join([header, *(template.format(*line.split(",")) for line in LINES)])


def small(rows, **fields):
    return sr.Position.from_text("territory;owner;armies\n" + rows, map=LINE, **fields)


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture
def sheet(tmp_path):
    (tmp_path / "board.csv").write_text(SHEET)
    return tmp_path / "board.csv"


@pytest.fixture
def loaded(monkeypatch):
    """The position that `searchrisk move` makes of its arguments."""
    seen = []

    def search(position, **options):
        seen.append(position)
        return sr.best_move(position, nodes=50)

    def load(*arguments):
        result = run("move", *arguments)
        assert result.exit_code == 0, result.output
        return seen[-1].to_dict()

    monkeypatch.setattr("searchrisk.cli.move.best_move", search)
    return load


RESAVED = {
    "semicolons": SHEET.replace(",", ";").encode(),
    "excel hint": ("sep=;\n" + SHEET.replace(",", ";")).encode(),
    "unicode text": SHEET.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "bom": SHEET.encode("utf-8-sig"),
    "old mac": SHEET.replace("\n", "\r").encode(),
    "title and gaps": ("Friday; our game,,\n,,\n" + SHEET.replace("\n", "\n\n,,\n")).encode(),
    "total": (SHEET + "Total,,105\n,,105\n").encode(),
    "headings": SHEET.replace("Argentina", f"South America,,\n{HEADER}\nArgentina").encode(),
    "no header": "\n".join(LINES).encode(),
    "rows reversed": "\n".join([HEADER, *reversed(LINES)]).encode(),
    "capital letters": SHEET.upper().encode(),
    "other names": SHEET.replace("Siam", "south-east_ásia").encode("cp1252"),
    "longer headers": rewritten("{0},{1},{2}", "Territory name,Owned by,Number of armies").encode(),
    "lesser headers": rewritten(
        "x,{0},{1},y,{2}", "Region,Territory,Player,Colour,# Troops"
    ).encode(),
    "a column of numbers": rewritten("{0},{1},{2},120", HEADER + ",points").encode(),
    "other columns": rewritten(',{2}.0,x, "{1}" ,{0}', ",Troops,Note,PLAYER,Country").encode(),
}


@pytest.mark.parametrize("form", RESAVED)
def test_a_resaved_sheet_gives_the_same_position(tmp_path, form):
    (tmp_path / "board.csv").write_bytes(RESAVED[form])
    assert sr.Position.load(tmp_path / "board.csv") == DEALT


@pytest.mark.parametrize("seed", range(40))
def test_a_sheet_holds_the_whole_board_under_any_rules(seed):
    start = random_start(seed).to_dict()
    beside = ("map", "rules", "players", "to_move", "phase", "missions")
    sheet = random_start(seed).to_sheet()
    read = sr.Position.from_text(sheet, **{field: start.get(field) for field in beside})
    assert read.to_dict() == start


@pytest.mark.parametrize(
    ("cell", "armies"),
    [("3,0", 3), ("3.00", 3), ("1,200", 1200), ("1.200", 1200), ("1 000", 1000), ("1E+01", 10)],
)
def test_armies_are_read_in_any_number_format(cell, armies):
    assert small(f"A;red;{cell}\nB;blue;1\nC;blue;1").territories["A"]["armies"] == armies


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("A;red;1\nB;blue;1", "missing 'C'"),
        ("A;red;1\nB;blue;1\nb;red;1", "line 4: 'B' is on line 3 too"),
        ("A;red;1\nZ;blue;1", "line 3: unknown territory 'Z'"),
        ("A;red;1.000", "line 2: 'A' has '1.000' armies; write 1 or 1000"),
        ("A;red;2,5", "needs a whole number"),
        ("A;red;-2", "needs a whole number"),
        ("A;red;", "no number of armies"),
        ("A;;3", "no owner"),
        (";red;3", "cell is empty"),
        ("A;;", "blank"),
        ("A;bleu;1\nB;blue;1\nC;blue;1", "line 2: is 'bleu' a slip for 'blue'"),
        ("x" * 2**20, "at most"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_sheet_is_refused_with_the_line_and_the_cause(rows, message):
    with pytest.raises(sr.InputError, match=message):
        small(rows)


@pytest.mark.parametrize("armies", ["1,200", "2,5"])
@pytest.mark.parametrize("more", ["", ",", ",7"])
def test_a_number_that_a_comma_splits_is_never_read_as_its_first_part(armies, more):
    lines = [HEADER + more, f"Alaska,red,{armies}{more}", *(line + more for line in LINES[1:])]
    with pytest.raises(sr.InputError, match=f"line 2: the armies, '{armies}', lie in two cells"):
        sr.Position.from_text("\n".join(lines))


@pytest.mark.parametrize(
    ("typed", "times", "doubt"),
    [
        ("blu", 3, "a slip for 'blue'"),
        ("bleu", 8, "a slip for 'blue'"),
        ("blüe", 1, "a slip for 'blue'"),
        ("?", 1, "a cell still to be filled in"),
        ("#N/A", 4, "a cell still to be filled in"),
    ],
)
def test_a_slip_never_becomes_a_player(typed, times, doubt):
    with pytest.raises(sr.InputError, match=doubt):
        sr.Position.from_text(SHEET.replace("blue", typed, times))


@pytest.mark.parametrize("names", [("Jose", "José"), ("かな", "がな"), ("🔴", "🔵")])
def test_names_that_differ_by_a_mark_are_two_players(names):
    position = sr.Position.from_text(
        SHEET.replace(",red", f",{names[0]}").replace("blue", names[1])
    )
    assert set(position.players) == {*names, "green"}
    assert position.territories["Alaska"]["owner"] == names[0]


ISLES = sr.Position.new(2, random_map(12, 1), seed=1)


@pytest.mark.parametrize(
    ("text", "fields", "message"),
    [
        (SHEET, {"map": ISLES.map}, "line 2: unknown territory 'Alaska'.* for the map 'classic'"),
        ("\n".join(LINES), {"map": ISLES.map}, "line 1: unknown territory 'Alaska'"),
        (
            ISLES.to_sheet(),
            {},
            "line 2: .* and 11 more. If .* another map than 'classic'",
        ),
        (json.dumps(DEALT.to_dict()), {"map": ISLES.map}, "territories: .* for the map 'classic'"),
        (json.dumps(ISLES.to_dict() | {"map": None}), {}, "another map than 'classic'"),
    ],
    ids=["sheet", "no header", "no map given", "JSON", "JSON without its map"],
)
def test_a_board_of_another_map_is_told_so(text, fields, message):
    with pytest.raises(sr.InputError, match=rf"{message}.*\(--map\)") as raised:
        sr.Position.from_text(text, **fields)
    assert raised.value.code == "wrong_map"


def test_a_header_must_have_each_column_once():
    with pytest.raises(sr.InputError, match="no armies column"):
        sr.Position.from_text("territory,owner\nAlaska,red")
    with pytest.raises(sr.InputError, match="more than one armies column"):
        sr.Position.from_text("territory,owner,armies,troops\nAlaska,red,1,2")


def test_listed_players_set_the_order_and_settle_a_seeming_slip():
    rows = "A;ann;1\nB;Anna;1\nC;anna;1"
    assert small(rows, players=["Anna", "Ann"]).players == ("Anna", "Ann")
    with pytest.raises(sr.InputError, match="line 2: unknown player 'ann'"):
        small(rows, players=["Anna", "Bo"])


def test_an_owner_called_neutral_never_moves():
    position = small("A;Neutral;1\nB;Zoe;1\nC;Bo;1", players=["Zoe", "Bo"])
    assert position.lineup.neutral == ("Neutral",)


def test_names_never_become_formulas_and_still_read_back():
    names = ["=1+1", "+SUM(A1)", "-2", "@x", "1-11", "'quoted", "a;=b", "Å, ø"]
    board = {
        "continents": {"All": {"bonus": 0, "territories": names}},
        "borders": {name: [other for other in names if other != name] for name in names},
    }
    position = sr.Position.new(["=cmd|x", "@b"], board, seed=1)
    text = position.to_sheet()
    for separator in ",;":
        for cells in csv.reader(io.StringIO(text), delimiter=separator):
            assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    assert text.startswith("\ufeff")
    assert sr.Position.from_text(text, map=board, players=position.players) == position


@pytest.mark.parametrize("name", ["Ann\rBo", "Ann\nBo", "Ann\r\n1", "Ann\u2028Bo", 'A"\rx'])
def test_a_name_with_a_line_break_reads_back(name):
    position = sr.Position.new([name, "red"], seed=1)
    assert sr.Position.from_text(position.to_sheet()).territories == position.territories


def test_text_cannot_name_a_file(tmp_path):
    (tmp_path / "line.json").write_text(json.dumps(LINE.to_dict()))
    with pytest.raises(sr.InputError, match="unknown map"):
        sr.Position.from_text("A,red,1", map=str(tmp_path / "line.json"))


def test_options_complete_a_sheet(sheet, loaded):
    position = loaded(
        *(sheet, "--to-move", "BLUE", "--phase", "attack", "--players", "green, blue, red"),
        *("--cards", "cannon,horse:peru,red=4", "--cards", "green=2", "--sets-traded", 3),
        *("--rules", "missions", "--mission", "asia+oceania", "--conquered"),
    )
    assert position["players"] == ["green", "blue", "red"]
    assert (position["to_move"], position["phase"]) == ("blue", "attack")
    assert position["cards"] == {"green": 2, "blue": ["horse:peru", "cannon"], "red": 4}
    assert position["missions"] == {"blue": {"continents": ["Asia", "Australia"]}}
    assert (position["sets_traded"], position["conquered"]) == (3, True)


def test_options_override_json_and_drop_what_belonged_to_another_turn(tmp_path, loaded):
    row("r3 b2", to_place=9, conquered=True, cards={"red": 2, "blue": 1}).save(tmp_path / "p.json")
    same = loaded(tmp_path / "p.json", "--to-move", "Red", "--phase", "place", "--cards", "wild")
    assert (same["to_place"], same["cards"]) == (9, {"red": ["wild"], "blue": 1})
    other = loaded(tmp_path / "p.json", "--to-move", "blue")
    assert (other["to_place"], other["conquered"]) == (3, False)


@pytest.mark.parametrize(
    ("options", "revealed"),
    [
        (["--cards=wild,blue=3", "--mission=red=24"], ["blue"]),
        (["--cards=red=2", "--mission=24"], None),
        (["--cards=Blue=wild"], ["blue"]),
        (["--mission=green=Europe+Australia+any", "--cards=blue=wild"], ["blue", "green"]),
    ],
)
def test_typing_a_rivals_secret_reveals_that_rival(sheet, loaded, options, revealed):
    assert loaded(sheet, "--rules=missions", *options).get("revealed") == revealed


@pytest.mark.parametrize("hand", ["5", "7", "infantry,cavalry,unknown,unknown,unknown"])
@pytest.mark.parametrize("command", [["move"], ["move", "--bot=easy"], ["rollout"]])
def test_advice_asks_for_the_cards_when_a_trade_of_unknown_ones_is_due(sheet, command, hand):
    result = run(*command, sheet, "--cards", hand, "--sets-traded", 4)
    assert result.exit_code == 2
    assert "must trade a set first" in result.stderr


@pytest.mark.parametrize("option", ["--cards=4", "--phase=attack", "--rules=risiko"])
def test_unknown_cards_are_enough_while_no_trade_is_due(sheet, loaded, option):
    hand = [] if option == "--cards=4" else ["--cards=5"]
    assert loaded(sheet, option, *hand)["cards"]["red"] >= 4


def test_the_map_option_is_relative_to_the_working_folder(tmp_path, loaded, monkeypatch):
    (tmp_path / "games").mkdir()
    (tmp_path / "games/p.csv").write_text(row("r3 b2 b1").to_sheet())
    (tmp_path / "line.json").write_text(json.dumps(LINE.to_dict()))
    monkeypatch.chdir(tmp_path)
    assert loaded("games/p.csv", "--map", "line.json")["map"] == LINE.to_dict()


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--cards=wild,red=2", "'red' is given twice"),
        ("--cards=tank", "unknown card 'tank'"),
        ("--to-move=pink", "unknown player 'pink'"),
        ("--players=red,blue", "unknown player 'green'"),
    ],
)
def test_a_bad_option_exits_with_its_cause(sheet, option, message):
    result = run("move", sheet, option)
    assert result.exit_code == 2
    assert message in result.stderr


def test_new_prints_a_dealt_or_a_blank_sheet():
    assert run("new", "--players", 3, "--seed", 1, "--sheet").stdout == SHEET
    blank = run("new", "--blank").stdout.splitlines()
    assert blank == [HEADER, *(f"{name},," for name in DEALT.map.territories)]
