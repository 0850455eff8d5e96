"""The bench's Lux host. Set LUX_CLASSES to the Lux SDK's compiled classes to run these."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from searchrisk.records import Record

CLASSES = os.environ.get("LUX_CLASSES")
DRIVER = Path(__file__).parent.parent / "bench" / "lux" / "run.py"

pytestmark = pytest.mark.skipif(not CLASSES, reason="LUX_CLASSES is not set")

# Chooses among the core's legal moves, so the host must accept whatever the core allows.
RANDOM_ENGINE = """
import json, random, sys
import searchrisk as sr
random.seed(1)
for line in sys.stdin:
    moves = sr.Position.from_dict(json.loads(line)["position"]).legal_moves()
    print(json.dumps({"move": random.choice(moves)}), flush=True)
"""


def run(setting, *options):
    command = [sys.executable, DRIVER, "--classes", CLASSES, "--setting", setting, *options]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def engine(program):
    return "--engine", shlex.join([sys.executable, "-c", program])


def winner_by_our_rules(path):
    record = Record.load(path)
    assert record.end.phase == "over"
    return record.seats.get(record.winner)


@pytest.mark.parametrize(
    ("setting", "fortify"),
    [("flat", "adjacent"), ("progressive", "one_step"), ("duel", "one_step")],
)
def test_records_replay_under_our_rules_to_the_reported_wins(tmp_path, setting, fortify):
    options = "--games", "6", "--fortify", fortify, "--record", tmp_path
    done = run(setting, *options, *engine(RANDOM_ENGINE))
    assert done.returncode == 0, done.stderr
    winners = [winner_by_our_rules(record) for record in tmp_path.iterdir()]
    assert len(winners) == 6
    for bot in set(winners) - {None}:
        assert f"{bot}: {winners.count(bot)} wins in 6 games" in done.stdout


def test_one_bot_can_take_every_other_seat(tmp_path):
    run("flat", "--games", "1", "--seat", "Yakool", "--against", "Bort", "--record", tmp_path)
    (record,) = map(Record.load, tmp_path.iterdir())
    assert sorted(record.seats.values()) == [*["Bort"] * 5, "Yakool"]


def test_a_seed_gives_the_same_games_and_never_overwrites_them(tmp_path):
    def record_into(name):
        return run("flat", "--games", "12", "--seat", "Yakool", "--record", tmp_path / name)

    def games_in(name):
        return {path.name: path.read_text() for path in (tmp_path / name).iterdir()}

    assert record_into("a").stdout == record_into("b").stdout
    assert len(games_in("a")) == 12
    assert games_in("a") == games_in("b")
    assert "already holds games" in record_into("a").stderr


@pytest.mark.parametrize("reply", ['{"error": "no"}', '{"move": {"type": "end_turn"}}'])
def test_anything_but_a_legal_move_stops_the_run_and_shows_the_request(reply):
    done = run("duel", *engine(f"input(); print({reply!r})"))
    assert done.returncode == 1
    assert '"phase":"setup"' in done.stderr
    assert reply in done.stderr
