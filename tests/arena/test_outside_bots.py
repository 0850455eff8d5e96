import os
import random
import shlex
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

import searchrisk as sr
from tests.boards import row

SHORT = {"rules": {"round_limit": 2}, "seed": 1, "workers": 1}

PASSIVE_PROGRAM = """
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    position = request["position"]
    own = [t for t, held in position["territories"].items() if held["owner"] == position["to_move"]]
    move = {
        "place": {"type": "place", "territory": own[0], "armies": position.get("to_place")},
        "attack": {"type": "end_attack"},
        "fortify": {"type": "end_turn"},
    }[position["phase"]]
    print(json.dumps({"id": request["id"], "move": move}), flush=True)
"""


def command(*words):
    return "cmd:" + shlex.join(words)


def test_a_program_plays_through_the_protocol_and_is_gone_afterwards():
    before = set(psutil.Process().children())
    result = sr.match([command(sys.executable, "-c", PASSIVE_PROGRAM), "random"], 2, **SHORT)
    assert (result.games, result.faults) == (2, [])
    assert result.habits[0]["turns_per_game"] == 2
    assert set(psutil.Process().children()) <= before


def test_the_engine_plays_the_same_game_as_a_program_and_in_the_core():
    engine = command(sys.executable, "-m", "searchrisk", "engine")
    outside, inside = (
        sr.match([b, "random"], 1, turn_nodes=200, **SHORT) for b in (engine, "expert")
    )
    assert not outside.faults
    assert outside.habits == inside.habits


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("exit 3", "exit status 3"),
        ("sleep 60", "no answer within"),
        ("yes hello", "not a JSON object: 'hello'"),
        ("yes '{}'", "has no move"),
        ("""yes '{"error": "no idea"}'""", "no idea"),
        ("""yes '{"id": 99, "move": {}}'""", "request 99"),
        ("""yes '{"move": 5}'""", "expected an object"),
        ("""yes '{"move": {"type": "end_turn"}}'""", "does not belong to the place phase"),
    ],
)
def test_a_faulty_program_forfeits_each_game_and_the_match_goes_on(script, reason):
    timeout = 0.1 if "sleep" in script else 10
    result = sr.match([command("sh", "-c", script), "random"], 2, timeout=timeout, **SHORT)
    assert (result.wins, result.forfeits) == ([0, 2], [2, 0])
    assert reason in result.faults[0].reason


def test_a_windows_path_names_a_program_or_a_python_file(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(sr.InputError) as refusal:
        patch.setattr(os, "sep", "\\")
        sr.make_bot(r"cmd:C:\bots\mine.exe --fast")
    assert "there is no program " + repr(r"C:\bots\mine.exe") in str(refusal.value)
    with pytest.raises(sr.InputError, match="cannot load it: FileNotFoundError"):
        sr.make_bot(r"C:\bots\mine.py:Mine")


@pytest.mark.parametrize("then", ["wait", "exit 1"])
def test_the_children_of_a_program_that_hangs_or_crashes_are_ended_too(then, tmp_path):
    script = f"sleep 60 & echo $! > {tmp_path}/pid; {then}"
    sr.match([command("sh", "-c", script), "random"], 1, timeout=0.5, **SHORT)
    try:
        child = psutil.Process(int((tmp_path / "pid").read_text()))
        time.sleep(0.1)
        assert child.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        pass


@pytest.mark.parametrize(("ending", "workers"), [(signal.SIGTERM, 1), (signal.SIGKILL, 2)])
def test_a_stuck_program_does_not_outlive_a_match_that_is_killed(ending, workers):
    bots = [command("sh", "-c", "read request; echo $$ >&2; exec sleep 60"), "random"]
    script = f"import searchrisk as sr; sr.match({bots}, 1, workers={workers})"
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as match:
        stuck = int(match.stderr.readline())
        match.send_signal(ending)
        try:
            match.communicate(timeout=20)  # the program holds this pipe open while it lives
        except subprocess.TimeoutExpired:
            os.kill(stuck, signal.SIGKILL)
            pytest.fail("the program lives on")


def faulty_bots():
    def raises(position):
        return 1 / 0

    def dies(position):
        os._exit(9)

    def spins(position):
        while True:
            pass

    return [(raises, r"ZeroDivisionError"), (dies, "exit status 9"), (spins, "no answer within")]


@pytest.mark.parametrize(("bot", "reason"), faulty_bots())
def test_a_python_bot_that_crashes_or_hangs_forfeits(bot, reason):
    result = sr.match([bot, "random"], 2, timeout=0.3 if "within" in reason else 10, **SHORT)
    assert result.bots[0] == bot.__name__
    assert (result.wins, result.forfeits) == ([0, 2], [2, 0])
    assert reason in result.faults[1].reason


def test_a_python_bot_may_print_and_use_global_chance_and_still_repeat(capfd):
    class Chatty:
        def move(self, position):
            print("thinking")
            return random.choice(position.legal_moves())

    alone, shared = (
        sr.match([Chatty(), "random"], 4, **SHORT | {"workers": count}) for count in (1, 2)
    )
    assert not alone.faults
    assert alone.to_dict() == shared.to_dict()
    printed = capfd.readouterr()
    assert "thinking" in printed.err
    assert not printed.out


def test_every_copy_of_a_python_bot_is_closed_when_the_match_ends(tmp_path):
    class Diarist(sr.Bot):
        games = 0

        def new_game(self, seed):
            self.games += 1

        def move(self, position):
            return position.legal_moves()[-1]

        def close(self):
            (tmp_path / str(os.getpid())).write_text(str(self.games))

    sr.match([Diarist, "random"], 6, **SHORT | {"workers": 2})
    assert sum(int(file.read_text()) for file in tmp_path.iterdir()) == 6


def test_a_bot_that_cannot_be_loaded_is_an_error_and_not_a_forfeit():
    class Locked:
        def __init__(self):
            self.lock = threading.Lock()

        def move(self, position):
            pass

    with pytest.raises(sr.InputError, match="No module named 'no_such_module'"):
        sr.match(["python:no_such_module:Bot", "random"], **SHORT)
    with pytest.raises(sr.InputError, match="pass its class"):
        sr.match([Locked(), "random"], **SHORT)


def test_the_others_play_on_after_a_forfeit():
    bots = {"red": sr.make_bot(lambda position: None)} | dict.fromkeys(
        ("blue", "green"), sr.make_bot("threshold")
    )
    result = sr.play_game(row("r1 b30 g1"), bots, 0)
    assert [(each.player, each.step) for each in result.ending.forfeits] == [("red", 0)]
    assert result.counts["red"].attacks == 0
    assert result.counts["blue"].kills >= 1
    assert result.ending.winner == "blue"
