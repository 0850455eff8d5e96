import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import searchrisk as sr
from searchrisk._plumbing import cluster as connection

BOTS = ["fuzzy:hunter", "threshold", "easy", "random"]
GAMES = 160
OPTIONS = {"seed": 9, "nodes": 50}


def test_a_cluster_that_loses_a_worker_gives_the_single_process_result():
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        Client(cluster) as client,
    ):
        pids = client.run(os.getpid)
        killed_after = []

        def kill_a_busy_worker(result):
            busy = [worker for worker, tasks in client.processing().items() if tasks]
            if busy and result.games > 20 and not killed_after:
                os.kill(pids[busy[0]], signal.SIGKILL)
                killed_after.append(result.games)

        shared = sr.match(
            BOTS, GAMES, **OPTIONS, scheduler=cluster.scheduler_address, progress=kill_a_busy_worker
        )
    assert killed_after[0] < GAMES
    assert shared.to_dict() == sr.match(BOTS, GAMES, **OPTIONS, workers=1).to_dict()


@contextlib.contextmanager
def dask(*words, **options):
    command = [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1", "--no-dashboard"]
    command += ["--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def scheduler():
    with dask("scheduler", "--port", "0") as process:
        process.address = next(line for line in process.stderr if "Scheduler at" in line).split()[
            -1
        ]
        yield process


def test_a_scheduler_with_no_workers_or_those_of_another_release_is_an_error(
    scheduler, tmp_path, monkeypatch
):
    with monkeypatch.context() as patch, pytest.raises(sr.InputError, match="no workers"):
        patch.setattr(connection, "SECONDS_WITHOUT_WORKERS", 0.1)
        sr.match(BOTS, 1, scheduler=scheduler.address)
    copy = shutil.copytree(Path(sr.__file__).parent, tmp_path / "searchrisk")
    with (copy / "fuzzy/personalities/hunter.fuzzy").open("a") as file:
        file.write("\n")
    with (
        dask("worker", scheduler.address, "--no-nanny", cwd=tmp_path),
        pytest.raises(sr.InputError, match="another release"),
    ):
        sr.match(BOTS, 1, scheduler=scheduler.address)


def test_a_match_that_loses_its_scheduler_reports_the_games_so_far(scheduler, tmp_path):
    words = ["match", *BOTS, "--games", "100000", "--json", "--record", tmp_path]
    command = [sys.executable, "-m", "searchrisk", *words, "--scheduler", scheduler.address]
    with (
        dask("worker", scheduler.address, "--no-nanny", "--nthreads", "1"),
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as match,
    ):
        while match.poll() is None and not (tmp_path / "game-000002.jsonl").exists():
            time.sleep(0.01)
        scheduler.kill()
        out, errors = match.communicate(timeout=60)
    assert json.loads(out)["games"] == len(list(tmp_path.iterdir())) >= 2
    assert match.returncode == 1
    assert b"Error: scheduler: lost the connection" in errors
    assert b"Traceback" not in errors


def test_a_bad_address_ends_the_command_with_one_message():
    words = ["match", "random", "random", "--scheduler", "nothing://here"]
    run = subprocess.run([sys.executable, "-m", "searchrisk", *words], capture_output=True)
    assert run.returncode == 2
    assert run.stderr.startswith(b"Error: scheduler: cannot reach")
    assert run.stderr.count(b"\n") == 1
