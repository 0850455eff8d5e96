"""Times the page from a change of the position until its first advice is painted."""

import json
import shutil
import statistics
import subprocess
import sys

from playwright.sync_api import Browser, sync_playwright

import searchrisk as sr
from searchrisk.maps.synthetic import random_map

CHANGES = 10
THINKING_TIME = 300  # milliseconds between changes, in which the deeper searches start

ADD_AN_ARMY = """() => new Promise((resolve) => {
    const began = performance.now();
    document.querySelector("[aria-label='One army more']").click();
    new MutationObserver((_, observer) => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
    }).observe(document.querySelector(".advice"), { attributeFilter: ["data-budget"] });
})"""


def first_answers(browser: Browser, url: str, position: sr.Position) -> list[float]:
    with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
        page.goto(f"{url}#odds")
        saved = json.dumps(position.to_dict())
        page.evaluate("(text) => localStorage.setItem('searchrisk.1.analysis', text)", saved)
        page.get_by_role("link", name="Analyse").click()
        page.get_by_role("button", name="Set up the position").click()
        page.get_by_text("Best move:").wait_for()
        times = []
        for _ in range(CHANGES):
            times.append(page.evaluate(ADD_AN_ARMY))
            page.wait_for_timeout(THINKING_TIME)
        return times


def main() -> None:
    command = [sys.executable, "-m", "searchrisk", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            url = next(word for word in server.stdout.readline().split() if "://" in word)
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(
                    executable_path=shutil.which("chromium"), args=["--disable-gpu"]
                )
                print("| board | median | slowest |\n| --- | --- | --- |")
                for name, board in (("classic", None), ("255 territories", random_map(255, 1))):
                    times = first_answers(browser, url, sr.Position.new(6, board, seed=1))
                    print(f"| {name} | {statistics.median(times):.0f} | {max(times):.0f} |")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
