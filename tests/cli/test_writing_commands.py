"""No command overwrites a file unasked, and no mishap damages one that it was asked to replace."""

import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk.cli import COMMANDS, main
from searchrisk.maps.synthetic import random_map

OLD = "The user's own words.\n"

# Each command line, with the file that it would write.
WRITERS = {
    "map risiko --out kept": "kept",
    "generate map --territories 9 --games 0 --seed 1 --out kept": "kept",
    "generate puzzle --conquests 2 --seed 1 --out kept": "kept",
    "clone {games} --player red --out kept": "kept",
    "review {games} --game 1 --nodes 9 --html kept": "kept",
    "tables --size 9 --out .": "victory_2_dice.csv",
}
NEVER_REPLACE = {
    "match random random --games 2 --workers 1 --record kept.jsonl": "kept.jsonl",
    "match random random --games 2 --workers 1 --record .": "game-0002.jsonl",
    "train --games 1 --workers 1 --out .": "network.weights",
    "train --games 1 --workers 1 --out ./": "curve.csv",
    "train --games 1 --workers 1 --out ./.": "checkpoint",
}

# Runs commands, and makes something go wrong in the middle of writing.
MISHAP = """
import os, resource, signal, sys
from searchrisk.cli import main

if sys.argv[1].startswith("SIG"):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.fsync = lambda file: signal.raise_signal(getattr(signal, sys.argv[1]))
else:
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
main(sys.argv[2:])
"""


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    path = tmp_path_factory.mktemp("records") / "games.jsonl"
    options = {"map": random_map(14, 1), "seed": 1, "workers": 1, "record": path}
    sr.match(["threshold", "fuzzy:bully"], 12, **options)
    return path


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_every_command_that_writes_is_listed_here():
    def writes(command):
        flags = {flag for option in command.params for flag in option.opts}
        parts = getattr(command, "commands", {}).values()
        return bool(flags & {"--out", "--html", "--record"}) or any(map(writes, parts))

    listed = {line.split()[0] for line in WRITERS | NEVER_REPLACE}
    assert {name for name in COMMANDS if writes(main.get_command(None, name))} == listed


@pytest.mark.parametrize(("line", "name"), (WRITERS | NEVER_REPLACE).items())
def test_a_file_in_the_way_is_kept(line, name, games, tmp_path):
    (tmp_path / name).write_text(OLD)
    result = CliRunner().invoke(main, line.format(games=games))
    assert (result.exit_code, (tmp_path / name).read_text()) == (2, OLD)
    assert name in result.output or "already holds games" in result.output


def run_into(mishap, line):
    command = [sys.executable, "-B", "-c", MISHAP, mishap, *line.split(), "--overwrite"]
    path = os.pathsep.join(sys.path)
    return subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": path}
    )


@pytest.mark.parametrize(("line", "name"), WRITERS.items())
def test_a_full_disk_leaves_the_old_file_and_a_message(line, name, games, tmp_path):
    (tmp_path / name).write_text(OLD)
    result = run_into("full disk", line.format(games=games))
    assert (result.returncode, "File too large" in result.stderr) == (2, True)
    assert "Traceback" not in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == [OLD]


@pytest.mark.parametrize(("mishap", "status"), [("SIGKILL", -9), ("SIGINT", 1)])
def test_a_kill_or_ctrl_c_leaves_the_old_file(mishap, status, tmp_path):
    (tmp_path / "kept").write_text(OLD)
    result = run_into(mishap, "map risiko --out kept")
    assert (result.returncode, (tmp_path / "kept").read_text()) == (status, OLD)
    assert "Traceback" not in result.stderr
