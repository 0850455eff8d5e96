import json

import searchrisk as sr
from searchrisk.records import Step
from tests.boards import classic, row
from tests.replays import as_replay, warfish_files
from tests.web.clicks import open_position, press


def open_files(page, files):
    page.goto("/#odds")
    with page.expect_file_chooser() as chooser:
        press(page, "Open…")
    chooser.value.set_files(
        [
            {"name": name, "mimeType": "text/plain", "buffer": json.dumps(content).encode()}
            for name, content in files.items()
        ]
    )


def worst_fault(page):
    """Steps away and back, and gives the move played there."""
    page.get_by_text("fault 1 of").wait_for()
    press(page, "Previous move")
    page.locator(".faults .line").first.click()
    page.get_by_text("fault 1 of").wait_for()
    return page.locator(".verdict.own").inner_text()


def test_a_replay_opens_on_its_worst_fault(page):
    start = classic("r1", {"Peru": "b150", "Brazil": "r130"})
    moves = [{"type": "place", "territory": "Brazil", "armies": start.to_place}]
    moves += [{"type": "end_attack"}, {"type": "end_turn"}]
    open_files(page, {"replay.json": as_replay(sr.Record(start, steps=list(map(Step, moves))))})
    assert "Stop attacking" in worst_fault(page)


def test_a_warfish_game_opens_from_its_files(page):
    open_files(page, warfish_files())
    assert "Stop attacking" in worst_fault(page)
    assert page.locator(".faults .player").first.inner_text() == "<b>Ann"


def test_boards_open_together_in_the_order_of_their_names(page):
    open_files(page, {"10.json": row("r9 b3").to_dict(), "9.json": row("r6 b3").to_dict()})
    assert "Stop attacking (worked out)" in worst_fault(page)


def test_boards_are_kept_from_analyse(page):
    for board, when in (row("r6 b3"), "before"), (row("r9 b3"), "after"):
        open_position(page, board)
        page.goto("/#review")
        press(page, f"Keep it as the board {when} turn 1")
    press(page, "Review 1 turn")
    assert "Stop attacking" in worst_fault(page)
