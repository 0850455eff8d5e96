"""One gesture makes one move."""

import json

import searchrisk as sr
from searchrisk.generate import generate_puzzle
from searchrisk.maps.synthetic import random_map
from tests.boards import row
from tests.web.clicks import (
    FRONT,
    button,
    choose_attack,
    open_file,
    open_position,
    overlap,
    press,
    saved_file,
    shown_position,
    sit_down,
    territory,
    wait_for_holding,
)


def second_click(page, target):
    """The second half of a double click, after the first has put `target` under the pointer."""
    target.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def moves(page):
    return [step.move["type"] for step in sr.Record.from_text(saved_file(page)).steps]


def test_a_second_click_rolls_no_dice_and_replaces_no_game(page):
    open_position(page, FRONT)
    choose_attack(page, "Indonesia", "Siam")
    attack = button(page, "Attack").bounding_box()
    press(page, "Attack")
    assert not overlap(attack, button(page, "Roll for me").bounding_box())
    second_click(page, button(page, "Roll for me"))
    press(page, "Set up the position")
    second_click(page, button(page, "Deal at random"))
    assert shown_position(page) == FRONT


def test_placing_and_rolling_never_stop_the_attack(page):
    sit_down(page, row("r1 r30 b30"), blue="random")
    territory(page, "B").click()
    place = button(page, "Place").bounding_box()
    press(page, "Place")
    assert not overlap(place, button(page, "Stop attacking").bounding_box())
    second_click(page, button(page, "Stop attacking"))
    choose_attack(page, "B", "C")
    roll = button(page, "Roll once").bounding_box()
    button(page, "Roll once").dblclick(delay=50)
    page.locator(".news", has_text="destroyed").wait_for()
    assert button(page, "Roll once").bounding_box() == roll
    assert moves(page) == ["place", "attack"]
    assert sum(sr.Record.from_text(saved_file(page)).end.game.armies) == 62


def test_a_double_click_or_a_held_key_on_the_board_makes_one_move(page):
    sit_down(page, row("r90 b1 b1 b9", phase="attack"), blue="random")
    choose_attack(page, "A", "B")
    territory(page, "B").click()
    button(page, "Move in").wait_for()
    second_click(page, territory(page, "B"))
    assert moves(page) == ["attack"]
    button(page, "Move in").focus()
    page.keyboard.down("Enter")
    button(page, "Stop attacking").focus()
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    assert moves(page) == ["attack", "occupy"]


def test_undo_takes_a_double_click_as_two(page):
    open_position(page, row("r5 b1"))
    for armies in (6, 7):
        territory(page, "A").click(modifiers=["Shift"])
        wait_for_holding(page, "A", f"red, {armies} armies")
    button(page, "Undo").dblclick()
    wait_for_holding(page, "A", "red, 5 armies")


def test_a_second_click_neither_reveals_nor_skips_a_puzzles_answer(page):
    puzzle = generate_puzzle(random_map(8, 1), seed=1, conquests=2)
    page.goto("/#odds")
    open_file(page, "Open…", puzzle.to_dict())
    wrong = puzzle.first_moves[1].move
    choose_attack(page, wrong["from"], wrong["to"])
    press(page, "Attack")
    button(page, "Try again").wait_for()
    second_click(page, button(page, "Show the answer"))
    assert page.get_by_role("heading", name="The answer").count() == 0
    press(page, "Show the answer")
    second_click(page, button(page, "Next puzzle"))
    assert page.get_by_role("heading", name="The answer").count() == 1
    assert json.loads(saved_file(page)) == json.loads(json.dumps(puzzle.to_dict()))
