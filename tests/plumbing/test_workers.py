import _thread
import os
import signal
import subprocess
import sys

import loky
import pytest

import searchrisk as sr
from searchrisk._plumbing.workers import Workers
from searchrisk.errors import WorkersError


def test_workers_keep_the_order_and_pass_errors_on():
    with Workers(2) as workers:
        assert list(workers.map(lambda n: n * n, range(20))) == [n * n for n in range(20)]
        with pytest.raises(sr.InputError, match="unknown bot"):
            list(workers.map(sr.make_bot, ["nobody"]))


def test_a_killed_workers_batches_are_run_again_also_those_of_an_outer_map(tmp_path):
    def die_once(number):
        if number == 3 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return number

    with Workers(2) as workers:
        outer = workers.map(abs, range(20))
        assert next(outer) == 0
        assert list(workers.map(die_once, range(20))) == list(range(20))
        assert list(outer) == list(range(1, 20))
    assert (tmp_path / "died").exists()


def test_work_that_kills_every_worker_is_given_up():
    with Workers(2) as workers, pytest.raises(WorkersError, match="died 4 times"):
        list(workers.map(os._exit, [1]))


def outlive(ending):
    os.kill(os.getpid(), ending)
    return "alive"


def test_a_worker_leaves_a_request_to_end_to_its_parent():
    with Workers(2) as pool:
        assert list(pool.map(outlive, [signal.SIGTERM, signal.SIGHUP])) == ["alive"] * 2


def test_ctrl_c_never_lands_inside_the_pools_own_code(monkeypatch):
    """There it could leave a lock held, and the pool could then never be closed."""
    submit, accepted = loky.ProcessPoolExecutor.submit, []

    def interrupted(*arguments):
        _thread.interrupt_main()
        accepted.append(submit(*arguments))
        return accepted[-1]

    monkeypatch.setattr(loky.ProcessPoolExecutor, "submit", interrupted)
    with pytest.raises(KeyboardInterrupt), Workers(2) as pool:
        list(pool.map(abs, range(9)))
    assert len(accepted) == 1


STARTING = """
import signal, psutil
from searchrisk._plumbing.workers import Workers

def batches():
    yield 1
    for child in psutil.Process().children():
        for ending in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            child.send_signal(ending)
    yield 2

with Workers(2) as pool:
    print(*pool.map(abs, batches()))
"""


def test_workers_and_their_helpers_outlive_signals_from_their_very_start():
    done = subprocess.run([sys.executable, "-c", STARTING], capture_output=True, timeout=60)
    assert (done.stdout, done.stderr) == (b"1 2\n", b"")
