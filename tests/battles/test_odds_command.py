import contextlib
import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk.cli import main


def run(line):
    return CliRunner().invoke(main, ["odds", *line.split()])


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("10 10", sr.odds(10, 10)),
        ("--stack 10 10", sr.odds(9, 10)),
        ("20 4 5 --defense-dice 3", sr.odds(20, [4, 5], defense_dice=3)),
        ("20 4 5 --defense-dice 2,3 --faces 8", sr.odds(20, [4, 5], defense_dice=[2, 3], faces=8)),
        ("--stack 11 10 --stop-at 6", sr.odds(10, 10, stop_at=6)),
        ("--stack 11 10 --reserve 6", sr.odds(10, 10, reserve=6)),
        ("80% 9", sr.odds(13, 9)),
    ],
)
def test_json_holds_what_python_gives(line, expected):
    report = json.loads(run(f"{line} --json").stdout)
    assert (report["win"], report["attackers"]) == (expected.win, expected.attackers)
    assert report["endings"] == [ending._asdict() for ending in expected.endings]


def test_people_are_told_which_armies_count():
    text = run("10 10").stdout
    assert "10 attackers against 10: 56.8% to win" in text
    assert "The army that stays behind is not counted: the whole stack is 11." in text
    assert text.count("won, attackers") == text.count("failed, defenders") == 10


def test_a_win_is_never_shown_as_certain():
    assert ">99.9% to win" in run("500 1").stdout


def test_the_histogram_suits_a_terminal_without_unicode():
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "searchrisk", "odds", "3", "3"]
    environment = os.environ | {"PYTHONIOENCODING": "latin-1"}
    subprocess.run(command, stdout=terminal, env=environment, check=True, timeout=60)
    os.close(terminal)
    shown = b""
    with os.fdopen(screen, "rb", buffering=0) as reader, contextlib.suppress(OSError):
        while part := reader.read(4096):
            shown += part
    assert b"####" in shown


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ten 10", "attackers: expected a whole number"),
        ("100001 10", "attackers: must be from 1 to 100,000"),
        ("--stack 1 10", "stack: must be from 2"),
        ("10 0", "defenders: must be from 1"),
        ("100% 10", "below 100%"),
        ("most% 10", "expected a percentage"),
        ("10 3 3 3 --defense-dice 2,3", "one for each territory"),
    ],
)
def test_bad_input_exits_2_with_its_cause(line, cause):
    result = run(line)
    assert result.exit_code == 2
    assert cause in result.stderr
