"""The part of Playwright's Page and Locator that the tests use."""

import base64
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urljoin

import pytest

PATIENCE = 20
INSIDE = Path(__file__).with_name("inside.js").read_text(encoding="utf-8")
KEYS = {"Tab": 0x04, "Enter": 0x07, "Shift": 0x08, "Escape": 0x0C, "End": 0x10, "ArrowDown": 0x15}
MOUSE = {"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}}
CHOOSE = """([name, content]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], name));
    tests.chooser.files = transfer.files;
    tests.chooser.dispatchEvent(new Event("change"));
}"""
FORGET = """() => new Promise((done) => {
    localStorage.clear();
    indexedDB.deleteDatabase("searchrisk").onsuccess = () => done();
})"""


def until(find, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.05)
    return found


class Partial:
    def __getattr__(self, name):
        pytest.skip(f"needs Playwright's {name}")


class Finder(Partial):
    def locator(self, selector, has_text=None):
        return self._then("css", selector, has_text)

    def get_by_role(self, role, name=None, exact=False):
        return self._then("role", role, name, exact)

    def get_by_label(self, name, exact=False):
        return self._then("label", name, exact)

    def get_by_text(self, text, exact=False):
        return self._then("text", text, exact)

    def _then(self, *step):
        return Locator(self.page, [*self.steps, step])


class Locator(Finder):
    def __init__(self, page, steps):
        self.page, self.steps = page, steps

    @property
    def first(self):
        return self.nth(0)

    def nth(self, index):
        return self._then("nth", index)

    def or_(self, other):
        return self._then("or", other.steps)

    def and_(self, other):
        return self._then("and", other.steps)

    def all(self):
        return list(map(self.nth, range(self.count())))

    def evaluate_all(self, script, argument=None):
        call = f"([steps, argument]) => ({script})(tests.find(steps), argument)"
        return self.page.evaluate(call, [self.steps, argument])

    def evaluate(self, script, argument=None):
        call = f"([one], argument) => one && [({script})(one, argument)]"
        return until(lambda: self.evaluate_all(call, argument), self.steps)[0]

    def count(self):
        return self.evaluate_all("(all) => all.length")

    def wait_for(self, state="visible"):
        check = "(all) => all.some(tests.isShown)" if state == "visible" else "(all) => !all.length"
        until(lambda: self.evaluate_all(check), self.steps)

    def all_inner_texts(self):
        return self.evaluate_all("(all) => all.map((each) => each.innerText.trim())")

    def all_text_contents(self):
        return self.evaluate_all("(all) => all.map((each) => each.textContent)")

    def inner_text(self):
        return self.evaluate("(one) => one.innerText.trim()")

    def text_content(self):
        return self.evaluate("(one) => one.textContent")

    def input_value(self):
        return self.evaluate("(one) => one.value")

    def get_attribute(self, name):
        return self.evaluate("(one, name) => one.getAttribute(name)", name)

    def is_disabled(self):
        return self.evaluate("(one) => one.disabled")

    def is_checked(self):
        return self.evaluate("(one) => one.checked")

    def bounding_box(self):
        return self.evaluate("(one) => one.getBoundingClientRect().toJSON()")

    def dispatch_event(self, kind):
        self.evaluate("(one, kind) => one.dispatchEvent(new Event(kind))", kind)

    def focus(self):
        self.evaluate("(one) => one.focus()")

    def blur(self):
        self.evaluate("(one) => one.blur()")

    def fill(self, value):
        until(lambda: self.evaluate("tests.enter", value), self.steps)

    select_option = fill

    def press(self, key):
        self.focus()
        self.page.keyboard.press(key)

    def check(self):
        if not self.is_checked():
            self.click()

    def uncheck(self):
        if self.is_checked():
            self.click()

    def hover(self):
        self._point(None, [], ())

    def click(self, position=None, modifiers=()):
        time.sleep(0.5)  # or it could count as the second half of a double click
        self._point(position, ["pointerDown", "pointerUp"], modifiers)

    def dblclick(self, delay=0):
        time.sleep(0.5)
        self._point(None, ["pointerDown", "pointerUp"] * 2, ())

    def _point(self, position, presses, modifiers):
        x, y = until(lambda: self.evaluate("tests.aim", position), self.steps)
        actions = [{"type": "pointerMove", "x": x, "y": y}]
        actions += [{"type": press, "button": 0} for press in presses]
        self.page.keyboard.send(modifiers, ["keyDown"])
        self.page.act(MOUSE | {"actions": actions})
        self.page.keyboard.send(modifiers, ["keyUp"])


class Keyboard(Partial):
    def __init__(self, page):
        self.page = page

    def press(self, key):
        self.send([key])

    def send(self, keys, strokes=("keyDown", "keyUp")):
        values = [chr(0xE000 + KEYS[key]) if key in KEYS else key for key in keys]
        actions = [{"type": stroke, "value": value} for value in values for stroke in strokes]
        if actions:
            self.page.act({"type": "key", "id": "keys", "actions": actions})

    type = insert_text = send


class Profile:
    """Tabs that share their storage, which is empty again afterwards."""

    def __init__(self, driver, url, script, folder, faults):
        self.driver, self.url, self.script, self.folder = driver, url, script, folder
        self.faults, self.pages, self.current = faults, [], None

    def new_page(self):
        self.pages.append(Page(self, self.driver.new_tab()))
        self.pages[-1].set_viewport_size({"width": 1280, "height": 800})
        return self.pages[-1]

    def close(self):
        """The first tab of the browser stays, to open others."""
        for page in self.pages:
            page.evaluate("null")  # collects its last faults
            page.goto("/icon.svg")
        self.pages[0].evaluate(FORGET)
        for page in self.pages:
            self.driver.switch_to(page.tab)
            self.driver.close_tab()
        self.driver.switch_to(self.driver.home)


class Page(Finder):
    def __init__(self, context, tab):
        self.context, self.tab, self.page, self.steps = context, tab, self, []
        self.keyboard = Keyboard(self)

    @property
    def driver(self):
        if self.context.current is not self:
            self.context.driver.switch_to(self.tab)
            self.context.current = self
        return self.context.driver

    def act(self, source):
        self.driver.act([source])

    def goto(self, address):
        self.driver.visit(urljoin(self.context.url, address))
        self._settle()

    def close(self):
        self.evaluate("null")  # collects its last faults
        self.goto("/icon.svg")

    def reload(self):
        self.driver.reload()
        self._settle()

    def _settle(self):
        is_ready = "() => document.querySelector('main')?.querySelector('noscript') == null"
        until(lambda: self.evaluate(is_ready), "the page's script")

    def on(self, event, _):
        if event != "dialog":
            pytest.skip(f"needs Playwright's event {event}")

    def add_init_script(self, script):
        self.context.script += f";{script}"

    def evaluate(self, script, argument=None):
        set_up = f"{{ {INSIDE}; {self.context.script} }}"
        is_set_up = self.driver.run("arguments[1]('tests' in window)", None)
        reply = self.driver.run(
            f"""const [argument, done] = arguments;
            {"" if is_set_up else set_up}
            (async (it) => typeof it === "function" ? it(argument) : it)({script}).then(
                (value) => done({{ value: value ?? null, faults: tests.faults.splice(0) }}),
                (error) => done({{ error: `${{error}}` }}));""",
            argument,
        )
        assert "error" not in reply, reply["error"]
        self.context.faults += reply["faults"]
        return reply["value"]

    def set_viewport_size(self, size):
        self.viewport_size, wanted = size, (size["width"], size["height"])
        self.driver.resize(*wanted)
        time.sleep(0.3)
        inner = self.evaluate("() => [innerWidth, innerHeight]")
        if inner[0] > wanted[0]:
            # The window gets no narrower, but it is narrow enough for a phone's styles.
            self.add_init_script(f"document.documentElement.style.width = '{wanted[0]}px'")
        self.driver.resize(*(2 * want - got for want, got in zip(wanted, inner, strict=True)))

    @contextmanager
    def expect_file_chooser(self):
        def set_files(file):
            self.evaluate(CHOOSE, [file["name"], base64.b64encode(file["buffer"]).decode()])

        yield SimpleNamespace(value=SimpleNamespace(set_files=set_files))

    @contextmanager
    def expect_download(self):
        self.evaluate("() => { delete tests.download; }")
        path = self.context.folder / "download"
        yield SimpleNamespace(value=SimpleNamespace(path=lambda: path))
        text = until(lambda: self.evaluate("() => tests.download?.text()"), "a download")
        path.write_text(text, encoding="utf-8")
