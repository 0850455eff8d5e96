import json
import re
import warnings

import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk import records
from searchrisk.cli import main
from tests.boards import row

# Written out in full, as files like this one must open in every later release.
VERSION_1 = """\
{"format":"searchrisk-game","version":1,"seats":{"rød":"me","blå":"cmd:bot"},"position":{"map":\
{"continents":{"Ø":{"bonus":0,"territories":["A","Å","C"]}},"borders":{"A":["Å"],"Å":["A","C"],\
"C":["Å"]}},"players":["rød","blå"],"territories":{"A":{"owner":"rød","armies":4},"Å":{"owner":\
"blå","armies":1},"C":{"owner":"blå","armies":1}}}}
{"move":{"type":"place","territory":"A","armies":3}}
{"move":{"type":"attack","from":"A","to":"Å"},"result":{"from":6,"to":0}}
{"move":{"type":"occupy","armies":5}}
{"move":{"type":"end_attack"}}
{"move":{"type":"end_turn"},"card":"cavalry:Å"}
{"end":{"winner":"rød","forfeits":[{"player":"blå","step":5,"reason":"no answer"}]}}
"""


def load(tmp_path, data, game=None):
    (tmp_path / "game.jsonl").write_bytes(data)
    return sr.Record.load(tmp_path / "game.jsonl", game)


def test_a_version_1_record_replays():
    record = sr.Record.from_text(VERSION_1)
    assert record.end.territories["Å"] == {"owner": "rød", "armies": 5}
    assert record.end.to_dict()["cards"]["rød"] == ["cavalry:Å"]
    assert (record.winner, record.ending.forfeits[0].player) == ("rød", "blå")
    assert sr.Record.from_text(record.to_bytes().decode()) == record


@pytest.mark.parametrize("streamed", [False, True])
def test_a_file_cut_anywhere_loads_up_to_its_last_whole_line(streamed, tmp_path, monkeypatch):
    if streamed:
        monkeypatch.setattr(records, "LARGEST_FILE", 1000)
    data, whole = b"\n" * 1000 + VERSION_1.encode(), sr.Record.from_text(VERSION_1)
    for cut in range(data.index(b'{"move"') - 1, len(data) - 1):
        with warnings.catch_warnings(record=True, action="always") as told:
            record = load(tmp_path, data[:cut])
        is_within_a_line = b"\n" not in data[cut - 1 : cut + 1]
        assert len(told) == record.is_cut_short == is_within_a_line
        assert (record.start, record.ending) == (whole.start, None)
        assert record.steps == whole.steps[: data[1000 : cut + 1].count(b"\n") - 1]


def test_a_review_says_that_its_record_is_cut_short(tmp_path):
    (path := tmp_path / "game.jsonl").write_text(
        VERSION_1[: VERSION_1.index("end_attack")], "utf-8"
    )
    words, data = (
        CliRunner().invoke(main, ["review", str(path), "--nodes=20", *more])
        for more in ([], ["--json"])
    )
    assert words.stdout.startswith("The record is cut short in round 1, after 3 moves.")
    assert json.loads(data.stdout)["cut_short"]
    assert data.stderr == f"Warning: {path} is cut short in line 5; what followed is lost\n"


def test_a_cut_in_the_next_games_header_is_told_too(tmp_path):
    with pytest.warns(UserWarning, match="cut short in line 8"):
        assert not load(tmp_path, (VERSION_1 + VERSION_1[:40]).encode()).is_cut_short


@pytest.mark.parametrize(
    "last", ['{"move":{"type":"end_turn"}\n', '{"move":{"type":end_turn}}', '{"move" {}}\n\n']
)
def test_a_typo_on_the_last_line_is_a_fault_and_no_cut(last, tmp_path):
    lines = VERSION_1.splitlines(keepends=True)[:2]
    with pytest.raises(sr.InputError, match="line 3: invalid JSON"):
        load(tmp_path, "".join([*lines, last]).encode())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_record_saved_by_an_editor_loads_the_same(encoding, tmp_path):
    text = VERSION_1.replace("\n", " \r\n\r\n").replace('"territory":"A"', '"territory":"A "')
    assert load(tmp_path, text.encode(encoding)) == sr.Record.from_text(VERSION_1)


def test_whole_numbers_may_have_a_point(tmp_path):
    text = re.sub(r'(?<=":)(\d+)', r"\1.0", VERSION_1)
    assert text != VERSION_1
    assert load(tmp_path, text.encode()) == sr.Record.from_text(VERSION_1)


def test_one_of_several_games_is_picked_by_number(tmp_path):
    data = (VERSION_1 + VERSION_1.replace('"me"', '"you"')).encode()
    assert load(tmp_path, data, 2).seats["rød"] == "you"
    for game, cause in (None, "several games"), (3, "1 to 2"):
        with pytest.raises(sr.InputError, match=cause):
            load(tmp_path, data, game)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version":1', '"version":4', "line 1: version"),
        ("searchrisk-game", "chess", "line 1: not a game record"),
        ('"armies":3}', '"armies":30}', "line 2: illegal move"),
        ('"from":6', '"from":60', "line 3: illegal move: no dice"),
        (',"result":{"from":6,"to":0}', "", "line 3: result"),
        ('"armies":5}}', '"armies":5', "line 4: invalid JSON"),
        ('{"move":{"type":"end_attack"}}', "[]", "line 5: expected"),
        ('"reason":"', '"reason":"\\ud800', "line 7: end.forfeits: .* not valid Unicode"),
        ('"winner":"rød"', '"winner":"grøn"', "line 7: end.winner"),
        (VERSION_1, "", "no whole line"),
    ],
)
def test_a_fault_gets_its_line_and_cause(old, new, cause):
    with pytest.raises(sr.InputError, match=cause):
        sr.Record.from_text(VERSION_1.replace(old, new))


def test_text_cannot_name_a_map_file_but_a_file_can(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    start = row("r1 b1")
    (tmp_path / "line.json").write_text(json.dumps(start.map.to_dict()))
    position = start.to_dict() | {"map": "line.json"}
    text = json.dumps({"format": "searchrisk-game", "version": 1, "position": position})
    assert load(tmp_path, text.encode()).start == start
    with pytest.raises(sr.InputError, match="map"):
        sr.Record.from_text(text)


def test_saving_does_not_replace_a_file_unasked(tmp_path):
    record = load(tmp_path, VERSION_1.encode())
    with pytest.raises(sr.InputError, match="already exists"):
        record.save(tmp_path / "game.jsonl")


def test_a_record_replays_trades_of_cards_that_it_left_unknown():
    start = sr.Position.new(3, rules={"cards": "fixed", "round_limit": 8}, seed=1)
    bots = {player: sr.make_bot("threshold") for player in start.players}
    game = sr.play_game(start, bots, 1, keep_steps=True)
    assert any(step.move["type"] == "trade" for step in game.steps)
    untold = sr.Record(start, steps=[records.Step(step.move, step.result) for step in game.steps])
    record = sr.Record.from_text(untold.to_bytes().decode())
    assert record.end.territories == game.end.territories
    assert len(sr.review(record, nodes=5).decisions) == len(game.steps)


def test_a_trade_needs_an_unknown_card_for_each_that_the_hand_lacks():
    trade = {"type": "trade", "cards": ["cavalry", "cavalry", "wild"]}
    after = row("r3 b1", cards={"red": ["infantry", "wild", "unknown", "unknown"]}).replay(trade)
    assert after.to_dict()["cards"]["red"] == ["infantry"]
    with pytest.raises(sr.IllegalMoveError, match="the hand has no 'cavalry'"):
        row("r3 b1", cards={"red": ["infantry", "wild", "unknown"]}).replay(trade)
