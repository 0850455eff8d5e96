"""Runs the examples in the README and the manual, each page from top to bottom."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import searchrisk as sr

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)

# In this order, these make a shell example quick and keep it inside its folder.
STAND_INS = [
    (r"\\\n|  +#.*", ""),
    (r"^(?!searchrisk |swipl ).*", ""),  # installing, building and measuring
    (r"^(searchrisk serve.*|.* --scheduler .*)", r"\1 --help"),  # only its options are checked
    (r"--games \d{2,}", "--games 6"),
    (r"^(searchrisk match (?!.*--games).*)", r"\1 --games 2"),
    (r"^(searchrisk train .*)", r"\1 --games 1 --nodes 20"),
    (r"^(searchrisk (?:match|rollout|train) .*)", r"\1 --workers 1"),
    (r"^(searchrisk review .*)", r"\1 --nodes 50"),
    (r"^(searchrisk move (?!.*--time).*)", r"\1 --time 0.01"),
    (r"--blank( > (\S+)\n+searchrisk move \2)", r"--sheet\1"),  # the reader fills it in
]


@pytest.fixture
def in_a_fresh_folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    sr.match(["threshold"] * 2, 2, seed=1, workers=1, record=tmp_path / "my-games")
    (tmp_path / "bin").mkdir()
    program = tmp_path / "bin" / "searchrisk"
    program.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m searchrisk "$@"\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.chdir(tmp_path)


def shell(script):
    command = ["bash", "-e", "-o", "pipefail", "-c", script]
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(command, **options, encoding="utf-8", timeout=300)


def run_script(script):
    for pattern, stand_in in STAND_INS:
        script = re.sub(pattern, stand_in, script, flags=re.MULTILINE)
    result = shell(script)
    assert result.returncode == 0, script + result.stdout[-2000:]
    assert '"error"' not in result.stdout


def run_session(session):
    def words(output):
        return re.sub(r"in [\d.]+ s", "", output).split()

    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        assert words(shell(command).stdout) == words(shown)


def run_python(code, names, page):
    if ">>> " not in code:
        exec(code, names)
        return
    examples = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    assert runner.run(examples, clear_globs=False).failed == 0
    names.update(examples.globs)


@pytest.mark.usefixtures("in_a_fresh_folder")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
def test_the_examples_run(page):
    if page.name == "prolog.md" and not shutil.which("swipl"):
        pytest.skip("SWI-Prolog is not installed")
    names = {"__name__": "__main__"}
    for language, text in BLOCK.findall(page.read_text()):
        if language == "python":
            run_python(text, names, page)
        else:
            (run_script if language == "sh" else run_session)(text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings_that_exist(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
