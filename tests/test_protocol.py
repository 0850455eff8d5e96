import io
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk import protocol
from searchrisk.cli import main

EXAMPLE = "examples/midgame.json"
POSITION = sr.Position.load(EXAMPLE).to_dict()


def replies(*lines, players=None):
    sent = [line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines]
    out = io.BytesIO()
    protocol.serve(io.BytesIO(b"\n".join(sent)), out, players)
    return [json.loads(line) for line in out.getvalue().splitlines()]


def test_a_reply_has_the_fields_in_order_and_matches_the_api():
    (reply,) = replies({"id": [1, "a"], "position": POSITION, "nodes": 500})
    fields = ["id", "move", "win_probability", "plan", "alternatives", "depth", "nodes", "time"]
    assert list(reply) == [*fields, "margin", "turns", "threats", "cut_short"]
    expected = sr.best_move(sr.Position.from_dict(POSITION), nodes=500).to_dict()
    assert reply | {"time": 0} == {"id": [1, "a"], **expected, "time": 0}


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (b"{nonsense", "invalid JSON"),
        (b"\xff\xfe\x00", "invalid JSON"),
        (b"[" * 100_000, "nested too deeply"),
        ([], "expected an object"),
        ({}, "position: the request has none"),
        ({"position": POSITION, "node": 5}, "did you mean 'nodes'"),
        ({"position": POSITION, "time": "1"}, "time: expected `float"),
        ({"position": POSITION, "time": -1}, "time: expected seconds"),
        ({"position": POSITION, "bot": "cmd:true"}, "only a built-in bot"),
        ({"position": POSITION, "bot": 5}, "bot: expected `str`"),
        ({"position": POSITION, "evaluator": "x"}, "unknown field 'evaluator'"),
        ({"position": POSITION | {"phase": "over"}}, "the game is over"),
        ({"ask": "aply"}, "did you mean 'apply'"),
        ({"ask": "apply", "position": POSITION}, "move: the request has none"),
        ({"ask": "apply", "position": POSITION, "move": {"type": "end_turn"}}, "illegal move"),
        ({"ask": "legal_moves", "position": POSITION, "nodes": 5}, "unknown field 'nodes'"),
        ({"ask": "odds", "attackers": 0, "defenders": 1}, "attackers: must be from 1"),
        ({"ask": "new", "players": 9}, "2 to 8 players"),
        ({"position": POSITION, "seed": 0.5}, "seed: expected"),
        (dict.fromkeys(map(str, range(1000)), 1), "1,000 fields"),
    ],
)
def test_a_bad_request_gets_an_error_and_the_engine_goes_on(request_, message):
    bad, good = replies(request_, b"  ", {"position": POSITION, "nodes": 50})
    assert list(bad) == ["id", "error"]
    assert message in bad["error"]
    assert "move" in good


def test_a_line_that_is_too_long_is_refused_once(monkeypatch):
    monkeypatch.setattr(protocol.server, "LONGEST_LINE", 5000)
    bad, good = replies(b"x" * 12_000, {"position": POSITION, "nodes": 50})
    assert "at most 5,000 bytes" in bad["error"]
    assert "move" in good


def test_the_engine_answers_each_line_before_the_next_arrives():
    command = [sys.executable, "-m", "searchrisk", "engine"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as engine:
        for number in range(2):
            request = {"id": number, "position": POSITION, "nodes": 50, "bot": "easy"}
            engine.stdin.write(json.dumps(request).encode() + b"\r\n")
            engine.stdin.flush()
            assert json.loads(engine.stdout.readline())["id"] == number
        engine.stdin.close()
        assert (engine.stdout.read(), engine.wait()) == (b"", 0)


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_move_tells_a_person_the_move_the_plan_and_the_chances():
    reply = json.loads(run("move", EXAMPLE, "--nodes", "2000", "--json").stdout)
    text = run("move", EXAMPLE, "--nodes", "2000").stdout
    for move in reply["plan"]:
        assert sr.describe_move(move) in text
    for chance in reply["win_probability"].values():
        assert f"{chance:.1%}" in text
    assert "Next best" in text


def test_bad_input_exits_with_2_and_the_cause(tmp_path):
    (tmp_path / "bad.json").write_text(json.dumps(POSITION).replace("Kamchatka", "Kamchatca"))
    result = run("move", str(tmp_path / "bad.json"))
    assert result.exit_code == 2
    assert "unknown territory 'Kamchatca'; did you mean 'Kamchatka'?" in result.stderr


def test_new_deals_a_position_that_is_ready_for_the_first_turn():
    position = sr.Position.from_dict(json.loads(run("new", "--players", "5", "--seed", "1").stdout))
    assert position == sr.Position.new(5, seed=1)
    assert (position.phase, sum(position.game.armies)) == ("place", 125)


def test_bench_counts_the_same_nodes_on_every_run():
    first, second = (json.loads(run("bench", "--depth", "1", "--json").stdout) for _ in range(2))
    assert first["nodes"] == second["nodes"] > 1000
    assert first["nodes_per_second"] > 0


def test_rollout_lists_the_best_move_first():
    text = run("rollout", EXAMPLE, "--games", "4", "--rounds", "1", "--workers", "1", "--json")
    rollouts = json.loads(text.stdout)["rollouts"]
    assert rollouts[0]["cost"] == 0
    assert rollouts[0]["value"] == max(each["value"] for each in rollouts)
