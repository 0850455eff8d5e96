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


def test_at_the_round_limit_the_leader_wins_on_points(tmp_path):
    bots, options = ["threshold", "random"], {"rules": {"round_limit": 2}, "seed": 1, "workers": 1}
    result = sr.match(bots, 10, **options, record=tmp_path)
    records = list(sr.load_records(tmp_path))
    leaders = [record.seats[record.end.ranking[0]] for record in records]
    assert result.wins == result.unfinished_leads == [leaders.count(bot) for bot in bots]
    assert (result.games, result.unfinished, sum(result.win_rates)) == (10, 10, 1)
    assert result.ratings[0] > 0
    assert {record.winner for record in records} == {None}
    assert sr.match(bots, 400, **options, sprt=(0, 20)).sprt.verdict == "accepted"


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
    assert "forfeits: [red]\\x1b[2J" in run.stderr


def test_a_bot_that_forfeits_every_game_gets_no_rating_and_fails_the_command():
    words = ["match", "cmd:false", "random", "threshold", "--games", "3", "--workers", "1"]
    run = CliRunner().invoke(main, [*words, "--json"])
    report = json.loads(run.stdout)
    assert (run.exit_code, report["failed"], report["ratings"][0]) == (1, [0], None)
    assert sum(report["ratings"][1:]) == pytest.approx(0)
    assert "Error: cmd:false forfeited every game" in run.stderr
    assert "3 games" in CliRunner().invoke(main, words).stdout


def test_beating_a_bot_that_never_plays_proves_nothing():
    result = sr.match(["random", "cmd:false"], sprt=(0, 200), seed=1, workers=1)
    assert (result.ratings, result.sprt.verdict) == ([None, None], "undecided")
    assert result.games < 100


def test_a_fault_in_the_middle_of_a_match_keeps_the_games_so_far(tmp_path):
    def take_the_next_name(result):
        (tmp_path / f"game-{result.games + 1:04}.jsonl").mkdir()

    with pytest.warns(RuntimeWarning, match="ended early"):
        result = sr.match(BOTS, 9, workers=1, record=tmp_path, progress=take_the_next_name)
    assert (result.games, result.interrupted) == (1, True)
    assert "game-0002" in result.error


@pytest.mark.parametrize(
    ("workers", "ending"),
    [
        ("1", signal.SIGINT),
        ("2", signal.SIGINT),
        ("1", signal.SIGHUP),
        ("2", signal.SIGHUP),
        ("2", signal.SIGTERM),
    ],
)
def test_a_match_that_is_told_to_end_reports_what_has_been_played(workers, ending, tmp_path):
    words = ["match", *BOTS, "--games", "100000000", "--workers", workers, "--json"]
    process = subprocess.Popen(
        [sys.executable, "-m", "searchrisk", *words, "--record", tmp_path],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL),
    )
    try:
        while process.poll() is None and not (tmp_path / "game-000000020.jsonl").exists():
            time.sleep(0.01)
        os.killpg(process.pid, ending)
        out, errors = process.communicate(timeout=30)
    finally:
        process.kill()
    report = json.loads(out)
    assert (process.returncode, errors, report["interrupted"]) == (128 + ending, b"", True)
    assert report["games"] == sum(report["wins"]) >= 19
