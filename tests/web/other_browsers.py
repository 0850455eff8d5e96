"""A short game in Firefox and in WebKit. `make other-browsers` runs it.

Playwright drives neither of Debian's builds, so each has its makers' own driver.
"""

import json
import os
import shutil
import time
from contextlib import contextmanager

import pytest
from marionette_driver.marionette import Marionette
from selenium import webdriver

from searchrisk.maps.synthetic import random_map

PATIENCE = 20
LOCATE = """([selector, text]) => {
    const all = [...document.querySelectorAll(selector)];
    const found = all.find((each) => each.textContent.includes(text));
    found?.scrollIntoView({ block: "nearest" });
    const box = found?.getBoundingClientRect();
    return found && [found.textContent, box.x + box.width / 2, box.y + box.height / 2];
}"""


def program(name):
    return shutil.which(name) or pytest.fail(f"needs {name} on PATH")


@contextmanager
def firefox():
    """Yields functions that open an address, run a script and click at a point."""
    binary = os.path.realpath(program("firefox-esr"))  # the driver reads the files beside it
    # The driver deletes whatever is at a log's path, so the log goes to standard output.
    driver = Marionette(bin=binary, headless=True, port=0, gecko_log="-")
    try:
        driver.start_session()
        driver.set_window_rect(width=1280, height=900)

        def run(script, argument):
            return driver.execute_script(f"return ({script})(arguments[0])", [argument])

        def click(x, y):
            mouse = driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
            mouse.pointer_move(int(x), int(y)).click().perform()

        yield driver.navigate, run, click
    finally:
        driver.cleanup()


@contextmanager
def webkit():
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"))
    with webdriver.WebKitGTK(service=service) as driver:

        def run(script, argument):
            return driver.execute_script(f"return ({script})(arguments[0])", argument)

        def click(x, y):
            actions = webdriver.ActionChains(driver, duration=0)
            actions.w3c_actions.pointer_action.move_to_location(x, y).click()
            actions.perform()

        driver.set_window_size(1280, 900)
        yield driver.get, run, click


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_a_short_game_is_played_and_reviewed(launch, server):
    with launch() as (visit, run, click_at):

        def find(selector, text=""):
            deadline = time.monotonic() + PATIENCE
            while not (found := run(LOCATE, [selector, text])):
                assert time.monotonic() < deadline, f"no {selector} with {text!r}"
                time.sleep(0.05)
            return found

        def click(selector, text=""):
            time.sleep(0.5)  # or it could count as the second half of a double click
            label, x, y = find(selector, text)
            click_at(x, y)
            return label

        visit(server.url)
        find(".best p")
        rules = {"round_limit": 2, "fog": True, "portals": 2}
        lobby = {"map": random_map(8, 1).to_dict(), "rules": rules, "start": "place"}
        for name, value in (("lobby", lobby | {"seats": ["human", "random"]}), ("pace", 0)):
            keep = "(entry) => localStorage.setItem(...entry)"
            run(keep, [f"searchrisk.1.{name}", json.dumps(value)])
        visit(f"{server.url}?afresh#play")
        click("button", "Start the game")
        click(".token.able")
        click(".actions .primary", "Place")
        find(".log li", "Place")
        click("button", "Hints")
        ready = ".advice:not([inert]) .best button, .controls > .prompt + .primary"
        while click(ready) != "Review the game":
            pass
        report = find(".last", "Skill and luck")[0]
        visit(f"{server.url}?again#review")
        assert find(".last", "Skill and luck")[0] == report
        find(".graph polyline")
        assert find("#notice")[0] == ""
