import http.client
import importlib.util
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

OTHER_BROWSER = os.environ.get("SEARCHRISK_BROWSER")  # firefox or webkit
# The page never gets an answer to its longer searches, which would keep a core busy for seconds.
NO_LONG_SEARCHES = """
    const send = window.fetch;
    window.mostNodes = 10000;
    window.fetch = (url, options) =>
        JSON.parse(options.body).nodes > mostNodes ? new Promise(() => {}) : send(url, options);
"""


def needs(what):
    (pytest.fail if os.environ.get("SEARCHRISK_REQUIRE_BROWSER") else pytest.skip)(f"needs {what}")


class Server:
    def __init__(self, url):
        self.url = url
        self.port = urlsplit(url).port

    def send(self, method, path, body=None, headers=None):
        """The connection, with the request under way."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request(method, path, body, headers or {})
        return connection

    def request(self, *request):
        connection = self.send(*request)
        try:
            response = connection.getresponse()
            return response, response.read()
        finally:
            connection.close()

    def reply(self, name, **arguments):
        _, body = self.request("POST", f"/api/{name}", json.dumps(arguments))
        return json.loads(body.splitlines()[-1])

    def answer(self, name, **arguments):
        reply = self.reply(name, **arguments)
        assert "error" not in reply
        return reply["answer"]

    def error(self, name, **arguments):
        return self.reply(name, **arguments)["error"]


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    """The real command. Nothing that the tests send may make it complain."""
    log = tmp_path_factory.mktemp("server") / "stderr"
    command = [sys.executable, "-m", "searchrisk", "serve", "--port", "0"]
    with (
        log.open("w") as stderr,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr, text=True) as process,
    ):
        try:
            greeting = process.stdout.readline()
            assert "http://127.0.0.1:" in greeting, log.read_text()
            yield Server(next(word for word in greeting.split() if word.startswith("http")))
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
        finally:
            process.kill()
    assert log.read_text() == ""


@pytest.fixture(scope="package")  # Playwright's event loop must not outlast these tests
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (chromium and importlib.util.find_spec("playwright")):
        needs("chromium on PATH, and `make .venv/browser`")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture
def faults():
    """A test takes out those that it expects."""
    found = []
    yield found
    assert found == []


@pytest.fixture(scope="package")
def other_browser():
    from tests.web.other_browsers.drivers import DRIVERS

    driver = DRIVERS[OTHER_BROWSER]()
    yield driver
    driver.quit()


@pytest.fixture
def other_page(other_browser, server, faults, tmp_path):
    from tests.web.other_browsers.page import Profile

    profile = Profile(other_browser, server.url, NO_LONG_SEARCHES, tmp_path, faults)
    yield profile.new_page()
    profile.close()


@pytest.fixture
def page(request):
    return request.getfixturevalue("other_page" if OTHER_BROWSER else "chromium_page")


@pytest.fixture
def chromium_page(browser, server, faults):
    """A fresh profile. An error, or a request to anywhere else, fails the test."""
    with browser.new_context(
        base_url=server.url,
        viewport={"width": 1280, "height": 800},
        permissions=["clipboard-read", "clipboard-write"],
    ) as context:
        context.add_init_script(NO_LONG_SEARCHES)
        context.set_default_timeout(8_000)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: server.url[:-1] in sent.url or faults.append(sent.url))
        yield page


@pytest.fixture
def axe():
    """The accessibility checker's source."""
    script = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
    if not script.exists():
        needs("`make node_modules`")
    return script.read_text(encoding="utf-8")
