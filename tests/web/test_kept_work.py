"""Reviews and progress outlast other views, other tabs, a reload and an upgrade."""

import json
from pathlib import Path

import searchrisk as sr
from searchrisk.generate import generate_puzzle
from searchrisk.maps.synthetic import random_map
from tests.boards import row
from tests.web.clicks import (
    button,
    careless_record,
    choose_attack,
    go_to,
    open_file,
    open_review,
    press,
    territory,
    wait_for_holding,
)

EMPTY_GAME = sr.Record(row("r7 b1")).to_bytes().decode()
HOLD_REVIEWS = """() => {
    const send = window.fetch;
    const held = new Promise((resolve) => { window.release = resolve; });
    window.fetch = async (url, options) => {
        if (url.endsWith("review_game")) await held;
        return send(url, options);
    };
}"""


def test_a_review_goes_on_in_another_view_and_after_a_reload(page):
    page.goto("/#odds")
    open_file(page, "Open…", EMPTY_GAME, "first.jsonl")
    page.get_by_text("Review of: first.jsonl").wait_for()
    page.evaluate(HOLD_REVIEWS)
    open_file(page, "Open…", careless_record(), "second.jsonl")
    page.get_by_text("Going over every move").wait_for()
    go_to(page, "Odds")
    page.evaluate("() => release()")
    page.get_by_text("The review is ready: second.jsonl").wait_for()
    go_to(page, "Review")
    page.get_by_role("heading", name="Move 3 of 5").wait_for()
    page.evaluate(HOLD_REVIEWS)
    open_file(page, "Open…", EMPTY_GAME, "third.jsonl")
    page.get_by_text("Going over every move").wait_for()
    page.reload()
    page.get_by_text("Review of: third.jsonl").wait_for()
    page.get_by_role("button", name="second.jsonl").click()
    page.get_by_role("heading", name="Move 3 of 5").wait_for()


def test_each_tab_keeps_its_own_review(page):
    open_review(page)
    other = page.context.new_page()
    other.goto("/#odds")
    open_file(other, "Open…", EMPTY_GAME)
    other.get_by_role("heading", name="The end").wait_for()
    page.reload()
    page.get_by_role("heading", name="Move 3 of 5").wait_for()
    other.reload()
    other.get_by_role("heading", name="The end").wait_for()


def test_a_reload_keeps_what_was_solved(page):
    open_review(page)
    press(page, "Practise")
    page.locator(".token.able").first.wait_for()
    territory(page, "I").click()
    press(page, "Place")
    page.get_by_text("Right.").wait_for()
    page.reload()
    page.get_by_text("Right.").wait_for()
    page.get_by_text("Fault 1 of 1, 1 solved").wait_for()
    press(page, "Back to the review")
    page.locator(".faults .line", has_text="✓").wait_for()

    puzzle = generate_puzzle(random_map(8, 1), seed=1, conquests=2)
    open_file(page, "Open…", puzzle.to_dict())
    page.get_by_text("Find the best move").wait_for()
    choose_attack(page, puzzle.answer["from"], puzzle.answer["to"])
    press(page, "Attack")
    page.get_by_text("Right.").wait_for()
    page.reload()
    page.get_by_text("Right.").wait_for()
    page.get_by_text("You have solved 1 puzzle.").wait_for()


def test_all_that_version_0_4_kept_still_opens(page):
    kept = json.loads((Path(__file__).parents[1] / "stored/0.4.0/browser.json").read_text())
    page.goto("/#odds")
    page.evaluate(
        """async ({ local, large }) => {
            Object.assign(localStorage, local);
            await (await import("/storage.js")).rememberLarge("review", large.review);
        }""",
        kept,
    )
    page.reload()
    go_to(page, "Analyse")
    wait_for_holding(page, "A", "red, 6 armies")
    press(page, "Undo")
    wait_for_holding(page, "A", "red, 5 armies")
    go_to(page, "Review")
    for _ in range(2):
        page.get_by_role("heading", name="Move 1 of 5: fault 1 of 1").wait_for()
        page.reload()
    go_to(page, "Puzzles")
    button(page, "Show the answer").wait_for()
    go_to(page, "Play")
    wait_for_holding(page, "A", "red, 8 armies")
    press(page, "Take back")
    wait_for_holding(page, "A", "red, 5 armies")
    press(page, "New game")
    assert page.get_by_label("Fog of war").is_checked()
