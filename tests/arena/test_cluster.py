import os
import signal
import subprocess
import sys

from distributed import Client, LocalCluster

import searchrisk as sr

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


def test_a_bad_address_ends_the_command_with_one_message():
    words = ["match", "random", "random", "--scheduler", "nothing://here"]
    run = subprocess.run([sys.executable, "-m", "searchrisk", *words], capture_output=True)
    assert run.returncode == 2
    assert run.stderr.startswith(b"Error: scheduler: cannot reach")
    assert run.stderr.count(b"\n") == 1
