"""What a person does on the page."""

import json
from pathlib import Path

import searchrisk as sr
from searchrisk.records import Step
from searchrisk.web.playing.sealing import seal
from tests.boards import classic, row

FRONT = classic("b2", {"Australia": "r1", "Indonesia": "r11", "Siam": "b10"}, phase="attack")
PHONE = {"width": 390, "height": 800}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name):
    button(page, name).click()


def territory(page, name):
    return page.locator(f"[data-territory={json.dumps(name, ensure_ascii=False)}]")


def wait_for_holding(page, name, text):
    page.get_by_label(f"{name}: {text}", exact=True).wait_for()


def go_to(page, view):
    page.get_by_role("link", name=view).click()


def open_file(page, name, content, file_name="file"):
    text = content if isinstance(content, str) else json.dumps(content)
    with page.expect_file_chooser() as chooser:
        press(page, name)
    chooser.value.set_files({"name": file_name, "mimeType": "text/plain", "buffer": text.encode()})


def saved_file(page):
    with page.expect_download() as download:
        press(page, "Save")
    return Path(download.value.path()).read_text(encoding="utf-8")


def board_labels(page):
    return page.locator(".token").evaluate_all("tokens => tokens.map(each => each.ariaLabel)")


def open_position(page, position):
    page.goto("/#odds")
    open_file(page, "Open…", position.to_dict())
    name, held = max(position.territories.items(), key=lambda each: each[1]["armies"])
    page.get_by_label(f"{name}: {held['owner']}, {held['armies']} armies").first.wait_for()


def shown_position(page):
    return sr.Position.from_dict(json.loads(saved_file(page)))


def choose_attack(page, source, target):
    territory(page, source).click()
    territory(page, target).click()


def sit_down(page, position, **bots):
    """Opens Play on a game that starts at `position`. Every other player is a person."""
    seats = dict.fromkeys(position.players, "human") | bots
    start = seal(position) if position.rules.fog else position.to_dict()
    game = {"start": start, "position": start, "seats": seats, "steps": [], "log": []}
    page.goto("/#odds")
    page.evaluate("(game) => localStorage.setItem('searchrisk.1.game', game)", json.dumps(game))
    page.get_by_role("link", name="Play").click()
    page.locator(".prompt").wait_for()


def careless_record():
    """One conquest wins. Blue passes it by; red, a person, places badly and passes it by too."""
    rules = {"round_limit": 1, "goal": {"territories": 4}}
    start = row(
        "b1 b1 b30 g1 g20 g20 r1 r1 r2 n1",
        players=["blue", "red", "green", "neutral"],
        neutral=["neutral"],
        phase="attack",
        rules=rules,
    )
    passes = [Step({"type": "end_attack"}), Step({"type": "end_turn"})]
    steps = [*passes, Step({"type": "place", "territory": "H", "armies": 3}), *passes]
    return sr.Record(start, {"blue": "random", "red": "human"}, steps).to_bytes().decode()


def open_review(page):
    page.goto("/#odds")
    open_file(page, "Open…", careless_record())
    page.locator(".verdict.better").wait_for()


def overlap(one, other):
    return all(
        one[at] < other[at] + other[size] and other[at] < one[at] + one[size]
        for at, size in (("x", "width"), ("y", "height"))
    )
