"""What Windows does otherwise, imitated."""

import _thread
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import searchrisk as sr
from searchrisk._plumbing.workers import Workers
from searchrisk.bots.program import Program
from searchrisk.learning.progress import load_checkpoint


def ctrl_c_once(path):
    """As on Windows, it wakes no thread that waits for a lock."""

    def press():
        while not path.exists():
            time.sleep(0.01)
        time.sleep(0.1)
        _thread.interrupt_main()

    threading.Thread(target=press, daemon=True).start()


def long_work(folder):
    (folder / "begun").touch()
    time.sleep(15)
    (folder / "done").touch()


def test_ctrl_c_does_not_wait_for_a_batch(tmp_path):
    ctrl_c_once(tmp_path / "begun")
    with pytest.raises(KeyboardInterrupt), Workers(2) as workers:
        list(workers.map(long_work, [tmp_path]))
    assert not (tmp_path / "done").exists()


def test_ctrl_c_does_not_wait_for_a_bot(tmp_path):
    script = f"cd '{tmp_path}'; read request; touch begun; sleep 15; touch done"
    ctrl_c_once(tmp_path / "begun")
    with pytest.raises(KeyboardInterrupt):
        Program(["sh", "-c", script]).ask({}, timeout=60)
    assert not (tmp_path / "done").exists()


def test_a_bot_and_its_guardian_are_out_of_the_reach_of_ctrl_c(monkeypatch):
    flags, start = [], subprocess.Popen

    def start_as_windows(command, creationflags=0, **options):
        flags.append(creationflags)
        return start(command, **options)

    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(subprocess, "Popen", start_as_windows)
    Program(["cat"]).stop()
    assert flags == [0x200] * 2


def test_a_programs_path_may_leave_out_its_ending(tmp_path, monkeypatch):
    program = tmp_path / "my-bot.EXE"
    program.write_text('#!/bin/sh\nread request; echo \'{"move": "mine"}\'')
    program.chmod(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATHEXT", ".COM;.EXE;.BAT")
    with sr.make_bot("cmd:./my-bot") as bot:
        assert bot.move(sr.Position.new(seed=1)) == "mine"


def test_training_goes_on_while_a_spreadsheet_holds_its_curve(tmp_path, monkeypatch):
    def replace(draft, target):
        if target.name == "curve.csv":
            raise PermissionError(13, "Access is denied")
        return shutil.move(draft, target)

    options = {"games": 34, "nodes": 20, "workers": 1}
    with monkeypatch.context() as patch, pytest.warns(UserWarning, match="curve.csv") as told:
        patch.setattr(Path, "replace", replace)
        patch.setattr(sys.modules[sr.train.__module__], "SECONDS_BETWEEN_CHECKPOINTS", -1)
        assert sr.train(tmp_path, **options).games == 34
    assert len(told) == 1
    sr.train(tmp_path, **options)
    points = load_checkpoint(tmp_path / "checkpoint")[0].curve
    assert len((tmp_path / "curve.csv").read_text().splitlines()) == len(points) + 1
