import collections
import json
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk._plumbing.workers import Workers
from searchrisk.cli import main

BOTS = ["threshold:0.5", "fuzzy:turtle~2", "random"]


def test_each_deal_is_played_with_every_bot_in_every_seat(tmp_path):
    sr.match(BOTS, 12, seed=1, workers=1, record=tmp_path)
    deals = collections.defaultdict(list)
    for record in sr.load_records(tmp_path):
        deals[record.start] += record.seats.items()
    assert len(deals) == 4
    assert all(len(set(seatings)) == 9 for seatings in deals.values())


@pytest.mark.parametrize("name", ["games", "games.jsonl"])
def test_wins_are_in_the_order_of_the_bots_and_agree_with_the_records(name, tmp_path):
    result = sr.match(BOTS, 14, seed=2, workers=1, record=tmp_path / name)
    winners = [record.seats[record.end.winner] for record in sr.load_records(tmp_path / name)]
    assert result.games == len(winners) == 14
    assert result.wins == [winners.count(bot) for bot in BOTS]
    with pytest.raises(sr.InputError, match="already"):
        sr.match(BOTS, 1, workers=1, record=tmp_path / name)
    assert len(list(sr.load_records(tmp_path / name))) == 14


def test_the_seed_decides_the_result_whatever_the_number_of_workers():
    alone = sr.match(BOTS, 200, seed=3, workers=1).to_dict()
    assert alone == sr.match(BOTS, np.int64(200), seed=np.int64(3), workers=3).to_dict()
    assert alone["moves"] != sr.match(BOTS, 200, seed=4, workers=1).moves


def test_equal_bots_without_chance_of_their_own_split_every_deal():
    assert sr.match(["threshold"] * 2, 50, seed=1, workers=1).wins == [25, 25]


def test_unfinished_games_are_nobodys_wins():
    result = sr.match(["threshold", "random"], 10, rules={"round_limit": 2}, seed=1, workers=1)
    assert (result.wins, result.unfinished, result.win_rates) == ([0, 0], 10, [0, 0])
    assert result.unfinished_leads[0] > result.unfinished_leads[1]


@pytest.mark.parametrize("rules", ["neutral", "risiko", "online", "capitals", "missions"])
def test_matches_finish_under_each_preset(rules):
    result = sr.match(["random", "threshold"], 20, rules=rules, start="claim", seed=1, workers=1)
    assert result.wins[1] >= 15


def test_sprt_stops_early_with_the_right_verdict():
    for bots, verdict in (BOTS[::2], "accepted"), (BOTS[::-2], "rejected"):
        result = sr.match(bots, sprt=(0, 20), seed=1, workers=1)
        assert result.sprt.verdict == verdict
        assert result.games < 200
        assert result.games % 2 == 0
    assert sr.match(BOTS[:2], 2, sprt=(0, 5), workers=1).sprt.verdict == "undecided"


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"bots": ["random"]}, "bots"),
        ({"bots": ["random"] * 9}, "bots"),
        ({"bots": "random"}, "bots"),
        ({"games": 0}, "games"),
        ({"games": 2.5}, "games"),
        ({"workers": 0}, "workers"),
        ({"seed": "x"}, "seed"),
        ({"timeout": float("nan")}, "timeout"),
        ({"sprt": (5, 0)}, "sprt"),
        ({"start": "attack"}, "start"),
    ],
)
def test_a_bad_option_is_named(options, field):
    with pytest.raises(sr.InputError, match=f"^{field}"):
        sr.match(**{"bots": BOTS, **options})


def test_the_command_reports_what_the_api_does():
    words = ["match", *BOTS, "--games", "9", "--seed", "5", "--workers", "1"]
    report = json.loads(CliRunner().invoke(main, [*words, "--json"]).stdout)
    assert (report["games"], report["unfinished"]) == (9, 0)
    assert report["wins"] == sr.match(BOTS, 9, seed=5, workers=1).wins
    text = CliRunner().invoke(main, [*words, "--habits"]).stdout
    assert "9 games, 0 unfinished" in text
    assert "kills" in text


def test_the_command_reports_forfeits_as_plain_text():
    bot = """cmd:yes '{"error": "[red]\\u001b[2J"}'"""
    run = CliRunner().invoke(main, ["match", bot, "random", "--games", "1", "--workers", "1"])
    assert run.exit_code == 0
    assert "forfeits: [red]\\x1b[2J" in run.stderr


@pytest.mark.parametrize("workers", ["1", "2"])
def test_ctrl_c_reports_what_has_been_played(workers, tmp_path):
    words = ["match", *BOTS, "--games", "100000000", "--workers", workers, "--json"]
    process = subprocess.Popen(
        [sys.executable, "-m", "searchrisk", *words, "--record", tmp_path],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        while process.poll() is None and not (tmp_path / "game-000000020.jsonl").exists():
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGINT)
        out, errors = process.communicate(timeout=30)
    finally:
        process.kill()
    report = json.loads(out)
    assert (process.returncode, errors, report["interrupted"]) == (130, b"", True)
    assert report["games"] == sum(report["wins"]) + report["unfinished"] >= 19


def test_workers_keep_the_order_and_pass_errors_on():
    with Workers(2) as workers:
        assert list(workers.map(lambda n: n * n, range(20))) == [n * n for n in range(20)]
        with pytest.raises(sr.InputError, match="unknown bot"):
            list(workers.map(sr.make_bot, ["nobody"]))
