"""Times the page from a change of the position until its first advice is painted.

The CPU time is that of the server and the browser together, so other load hardly changes it.
"""

import json
import shutil
import statistics
import subprocess
import sys

import psutil
from playwright.sync_api import Browser, sync_playwright

import searchrisk as sr
from searchrisk.maps.synthetic import random_map

CHANGES = 10
THINKING_TIME = 500  # milliseconds between changes, in which the next search starts

ADD_AN_ARMY = """() => new Promise((resolve) => {
    const began = performance.now();
    document.querySelector("[title='One army more']").click();
    new MutationObserver((_, observer) => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
    }).observe(document.querySelector(".advice"), { attributeFilter: ["data-budget"] });
})"""


def cpu_milliseconds() -> float:
    return 1000 * sum(sum(each.cpu_times()[:2]) for each in psutil.Process().children(True))


def first_answers(browser: Browser, url: str, position: sr.Position) -> list[tuple[float, float]]:
    with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
        page.goto(f"{url}#odds")
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Open…").click()
        content = json.dumps(position.to_dict()).encode()
        chooser.value.set_files({"name": "file", "mimeType": "text/plain", "buffer": content})
        page.get_by_role("button", name="Set up the position").click()
        page.get_by_text("Best move:").wait_for()
        times = []
        for _ in range(CHANGES):
            page.wait_for_timeout(THINKING_TIME)
            before = cpu_milliseconds()
            times.append((page.evaluate(ADD_AN_ARMY), cpu_milliseconds() - before))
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
                print("| board | CPU time | elapsed |\n| --- | --- | --- |")
                for name, board in (("classic", None), ("255 territories", random_map(255, 1))):
                    times = first_answers(browser, url, sr.Position.new(6, board, seed=1))
                    elapsed, cpu = map(statistics.median, zip(*times, strict=True))
                    print(f"| {name} | {cpu:.0f} | {elapsed:.0f} |")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
