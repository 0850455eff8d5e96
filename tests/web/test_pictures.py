"""From a pasted screenshot to advice, and from one to a map."""

import base64
import json
import random
import re
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

import searchrisk as sr
from tests.pictures import screens
from tests.pictures.tokens import Style
from tests.web.clicks import button, press, shown_position

CLASSIC = sr.load_map("classic")
COLOURS = {"red": (220, 30, 30), "blue": (30, 70, 220), "yellow": (245, 220, 40)}
AS_FILE = (
    "new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], 'a', {type: 'image/png'})"
)


def painted(board, seed, **view):
    """A screenshot, and the territories' owners and armies."""
    rng = random.Random(seed)
    held = {
        name: {"owner": list(COLOURS)[n % 3], "armies": rng.randint(1, 15)}
        for n, name in enumerate(rng.sample(board.territories, len(board.territories)))
    }
    marks = {name: (COLOURS[each["owner"]], each["armies"]) for name, each in held.items()}
    return screens.paint_screen(seed, board, Style(None, 12, size=2.2), marks, 1100, **view), held


def paste(page, screen):
    copy = f"(text) => navigator.clipboard.write([new ClipboardItem({{'image/png': {AS_FILE}}})])"
    page.evaluate(copy, base64.b64encode(screen.encoded()).decode())
    page.keyboard.press("Control+V")


def drop(page, content):
    carry = f"(text) => {{ const all = new DataTransfer(); all.items.add({AS_FILE}); return all; }}"
    files = page.evaluate_handle(carry, base64.b64encode(content).decode())
    page.dispatch_event("main", "drop", {"dataTransfer": files})


def visit(page):
    page.goto("/")
    page.locator(".token").first.wait_for()


def ask_for_advice(page, mover):
    press(page, f"{mover} is to move")
    press(page, "Get advice")
    page.locator("div.best").wait_for()
    return shown_position(page)


def test_three_actions_lead_from_a_paste_to_advice(page):
    screen, held = painted(CLASSIC, 1, redrawn=0.08)
    visit(page)
    paste(page, screen)
    position = ask_for_advice(page, "blue")
    assert (position.to_move, position.territories) == ("blue", held)


def test_what_was_not_seen_must_be_filled_in_and_a_slip_can_be_mended(page, axe):
    screen, held = painted(CLASSIC, 3)
    picture = Image.fromarray(screen.pixels)
    x, y, *_ = screen.markers["Peru"]
    ImageDraw.Draw(picture).rectangle([x - 20, y - 20, x + 20, y + 20], "white")
    visit(page)
    drop(page, screens.Screen(np.array(picture), {}).encoded())
    press(page, "red is to move")
    assert button(page, "Get advice").is_disabled()
    page.locator(".tag.unsure[title^='Peru: no marker was seen']").click()
    page.evaluate(axe)
    assert page.evaluate("axe.run('main').then((report) => report.violations)") == []
    press(page, "yellow")
    page.get_by_label("Armies", exact=True).fill("17")
    page.keyboard.press("Enter")
    page.get_by_title(re.compile("^Japan")).click()
    press(page, "Blizzard")
    press(page, "+ cavalry")
    page.get_by_label("Cards of blue").fill("3")
    page.get_by_label("Sets traded so far").fill("2")
    position = ask_for_advice(page, "red")
    del held["Japan"]
    assert position.territories == held | {"Peru": {"owner": "yellow", "armies": 17}}
    assert (position.cards["red"], len(position.cards["blue"])) == (["cavalry"], 3)
    assert position.sets_traded == 2


def test_a_map_is_made_from_one_picture_and_reads_the_next(page):
    board = screens.scattered_map(random.Random(5), 14)
    first, _ = painted(board, 3)
    visit(page)
    paste(page, first)
    press(page, "Make a map")
    lands = page.locator(".tag.land")
    lands.first.wait_for()
    proposed = page.locator(".border").count()
    lands.first.click()
    lands.last.click()
    assert page.locator(".border").count() == proposed + 1
    assert button(page, "Save the map").is_disabled()
    for number, members in enumerate((range(6), range(6, 14)), 1):
        press(page, "Add a continent" if number > 1 else "Continents")
        lands.nth(members[0]).hover()
        page.mouse.down()
        for member in members:
            box = lands.nth(member).bounding_box()
            page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.mouse.up()
        page.get_by_label(f"Bonus of continent {number}").fill(str(number + 1))
        page.keyboard.press("Enter")
    with page.expect_download() as download:
        press(page, "Save the map")
    made = sr.load_map(json.loads(Path(download.value.path()).read_text()))
    assert [(len(each.territories), each.bonus) for each in made.continents] == [(6, 2), (8, 3)]
    assert sum(map(len, made.borders)) == 2 * (proposed + 1)

    second, held = painted(board, 4, tilt=0.2, panel=False)
    visit(page)
    paste(page, second)
    position = ask_for_advice(page, "yellow")
    assert position.map == made
    for name, (x, y, *_) in first.markers.items():
        nearest = np.linalg.norm(np.subtract(made.coordinates, (x, y)), axis=1).argmin()
        assert position.territories[made.territories[nearest]] == held[name]


def test_a_picture_with_no_board_leaves_the_page_as_it_was(page, faults):
    visit(page)
    before = shown_position(page)
    drop(page, screens.Screen(np.zeros((300, 400, 3), np.uint8), {}).encoded())
    page.get_by_text("The picture shows no board").wait_for()
    assert "shows no board" in faults.pop()
    assert shown_position(page) == before
