"""One Open for every file, and messages in the page's words."""

import base64
import json
import pickle

import pytest

import searchrisk as sr
from searchrisk.generate import generate_puzzle
from searchrisk.maps.synthetic import random_map
from tests.boards import row
from tests.web.clicks import (
    FRONT,
    careless_record,
    open_file,
    open_position,
    shown_position,
    territory,
)
from tests.workbooks import xlsx

DOMINATION_MAP = "[continents]\nAll 1\n[countries]\n1 X 1\n2 Y 1\n[borders]\n1 2\n2 1\n"


def test_each_kind_of_file_goes_to_its_view(page):
    puzzle = generate_puzzle(random_map(8, 1), seed=1, conquests=2)
    page.goto("/#odds")
    for content, view, text in (
        (FRONT.to_dict(), "Analyse", "to attack from"),
        (careless_record(), "Review", "Skill and luck"),
        (FRONT.to_sheet(), "Analyse", "The sheet gives only the board"),
        (puzzle.to_dict(), "Puzzles", "Find the best move"),
    ):
        open_file(page, "Open…", content)
        page.get_by_text(text).wait_for()
        assert page.locator("nav [aria-current]").inner_text() == view
    page.get_by_role("link", name="Odds").click()
    open_file(page, "Open…", DOMINATION_MAP)
    page.get_by_text("2 territories still to fill in").wait_for()


def test_a_wrong_file_does_not_stop_a_puzzle_that_is_being_composed(page, faults):
    held = []
    page.route("**/api/new_puzzle", lambda route: held.append(route))
    page.goto("/#puzzles")
    page.get_by_text("Composing").wait_for()
    open_file(page, "Open…", FRONT.to_dict() | {"puzzle": {}})
    page.locator("#notice.error").wait_for()
    held[0].continue_(post_data=json.dumps({"map": random_map(8, 1).to_dict()}))
    page.get_by_text("Find the best move").wait_for()
    assert "goal" in faults.pop()


def test_a_faulty_file_is_reported_on_the_page_and_leaves_the_board(page, faults):
    open_position(page, row("r5 b1 b1"))
    for text, message in (
        ('{"players": []\n"territories": {}}', "The file is damaged at line 2"),
        ("A,Anna,1\nB,Anna,1\nC,Ana,1", "add that player under “Set up the position”"),
    ):
        open_file(page, "Open…", text)
        page.locator("#notice.error", has_text=message).wait_for()
        assert shown_position(page) == row("r5 b1 b1")
        assert message in faults.pop()


def test_an_empty_number_is_asked_for_and_not_sent(page):
    open_position(page, row("r5 b1"))
    territory(page, "A").click()
    page.get_by_role("spinbutton", name="Armies").fill("")
    territory(page, "A").click()
    assert page.locator("input:focus:invalid").count() == 1
    assert page.locator("#notice").inner_text() == ""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "The file is empty."),
        ("Dear Ann", "This file is not a position, a sheet, a map, a record or a"),
        ('{"weights": 1}', "This file is not a position"),
        ('{"players": []\n"territories": {}}', "The file is damaged at line 2, column 1"),
        ("A,Anna,1\nB,Anna,1\nC,Ana,1", "If not, add that player under “Set up the position”"),
        (json.dumps(row("r1 b1").to_dict() | {"round": "x"}), "Round: expected a whole number"),
    ],
)
def test_a_faulty_file_is_described_in_the_pages_words(server, text, message):
    asked = {"content": base64.b64encode(text.encode()).decode()}
    reply = server.reply("identify", **asked)
    if reply.get("answer") == "sheet":
        reply = server.reply("open_sheet", **asked, map=row("r1 b1 b1").map.to_dict(), players=[])
    elif "answer" in reply:
        reply = server.reply("open_position", **asked)
    assert message in reply["error"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"to_move": "pink"}, "To move: unknown player 'pink'; expected 'red' or 'blue'."),
        ({"cards": {"red": ["tank1"]}}, "Cards of red: unknown card 'tank1'"),
        ({"to_place": "x"}, "Armies to place: expected a whole number or nothing, got text."),
        ({"rules": {"least_income": -1}}, "Least income: expected a whole number of at least 0."),
        ({"rules": {"show_totals": True}}, "through the fog: it has no effect unless “Fog of war”"),
        ({"rules": "capitals", "capitals": {"red": "Z"}}, "Capital of red: unknown territory"),
        ({"totals": {"red": {}}}, "Totals: it needs the rule “Fog of war”, which is under “Set up"),
        ({"territories": {"A": {"owner": "red", "armies": 1.5}}}, "Armies of A: expected a whole"),
    ],
)
def test_a_fault_names_its_control(server, fields, message):
    assert message in server.error("show", position=row("r1 b1").to_dict() | fields)


def test_an_error_keeps_its_parts_through_a_file_and_another_process(tmp_path):
    (path := tmp_path / "game.jsonl").write_text(careless_record().replace('"H","a', '"Z","a'))
    with pytest.raises(sr.IllegalMoveError) as caught:
        sr.Record.load(path)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.place, error.field, error.code) == (
        f"{path}: line 4",
        "territory",
        "illegal_move",
    )
    assert str(error) == f"{path}: line 4: territory: unknown territory 'Z'"


def test_a_workbook_opens_as_its_sheet(server):
    rows = [line.split(",") for line in FRONT.to_sheet().splitlines()]
    asked = {"content": base64.b64encode(xlsx(rows)).decode()}
    assert server.answer("identify", **asked) == "sheet"
    sheet = server.answer("open_sheet", **asked, map="classic", players=["red", "blue"])
    assert sheet["territories"] == FRONT.territories
