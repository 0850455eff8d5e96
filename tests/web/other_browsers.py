"""A short game in Firefox and in WebKit. `make other-browsers` runs it."""

import json
import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.support.wait import WebDriverWait

from searchrisk.maps.synthetic import random_map


def program(name):
    return shutil.which(name) or pytest.fail(f"needs {name} on PATH")


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit():
    return webdriver.WebKitGTK(service=webdriver.WebKitGTKService(program("WebKitWebDriver")))


@pytest.mark.parametrize("launch", [firefox, webkit])
def test_a_short_game_is_played_and_reviewed(launch, server, tmp_path):
    with launch() as driver:
        patience = WebDriverWait(driver, 20, 0.05, [StaleElementReferenceException])

        def find(selector, text=""):
            def search(_):
                found = driver.find_elements("css selector", selector)
                return next((e for e in found if text in e.get_property("textContent")), None)

            return patience.until(search, f"no {selector} with {text!r}")

        driver.set_window_size(1280, 900)
        driver.get(server.url)
        find(".best p")
        driver.save_screenshot(tmp_path / "analyse.png")
        lobby = {"map": random_map(8, 1).to_dict(), "rules": {"round_limit": 2}, "start": "place"}
        for name, value in (("lobby", lobby | {"seats": ["human", "random"]}), ("pace", 0)):
            keep = "localStorage.setItem(...arguments)"
            driver.execute_script(keep, f"searchrisk.1.{name}", json.dumps(value))
        driver.refresh()
        find("nav a", "Play").click()
        find("button", "Start the game").click()
        find(".token.able").click()
        find(".actions .primary", "Place").click()
        find(".log li", "Place")
        find("button", "Hints").click()
        ready = ".advice:not([inert]) .best button, .mover > .controls > .prompt + .primary"
        while (button := find(ready)).text != "Review the game":
            button.click()
        button.click()
        assert "moves" in find(".last", "Skill and luck").text
        driver.refresh()
        assert find(".graph polyline").get_attribute("points")
        driver.save_screenshot(tmp_path / "review.png")
        assert find("#notice").text == ""
