"""What a person does on the page."""

import json
from pathlib import Path


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def territory(page, name):
    return page.locator(f"[data-territory={json.dumps(name, ensure_ascii=False)}]")


def wait_for_holding(page, name, text):
    page.get_by_label(f"{name}: {text}", exact=True).wait_for()


def open_file(page, button, content):
    text = content if isinstance(content, str) else json.dumps(content)
    with page.expect_file_chooser() as chooser:
        press(page, button)
    chooser.value.set_files({"name": "file", "mimeType": "text/plain", "buffer": text.encode()})


def saved_file(page):
    with page.expect_download() as download:
        press(page, "Save")
    return Path(download.value.path()).read_text(encoding="utf-8")


def board_labels(page):
    return page.locator(".token").evaluate_all("tokens => tokens.map(each => each.ariaLabel)")
