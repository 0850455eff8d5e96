import base64
import json
import select
import sys

import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk.cli import main
from searchrisk.maps.synthetic import random_map
from searchrisk.web import endpoint, thinking
from searchrisk.web.app import LARGEST_REQUEST
from searchrisk.web.endpoint import THREADS_AN_ENDPOINT
from tests.boards import attack, classic, row

START = sr.Position.new(3, seed=1).to_dict()


def file(text):
    return base64.b64encode(text.encode()).decode()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "example.test"}, 403),
        ({"Host": "localhost.example.test:80"}, 403),
        ({"Host": "localhost:80.example.test"}, 403),
        ({"Host": "192.0.2.1"}, 403),
        ({"Origin": "http://example.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_the_servers_own_host_and_origin_are_answered(server, headers, status):
    assert server.request("POST", "/api/catalog", "{}", headers)[0].status == status
    assert server.request("GET", "/", None, headers)[0].status == status


def test_the_page_may_load_nothing_from_elsewhere(server):
    policy = server.request("GET", "/")[0].getheader("Content-Security-Policy")
    assert policy.startswith("default-src 'self';")


def test_no_file_outside_the_page_is_served(server):
    assert server.request("GET", "/../app.py")[0].status == 404


def test_a_request_that_is_too_large_is_refused_unread(server):
    headers = {"Content-Length": str(LARGEST_REQUEST + 1)}
    assert server.request("POST", "/api/show", None, headers)[0].status == 413


@pytest.mark.parametrize("body", ["", "[]", "{", '{"position": 3}', '{"x": 1}', '{"\\ud800": 1}'])
def test_a_malformed_request_gets_a_message(server, body):
    response, content = server.request("POST", "/api/show", body)
    assert response.status == 400
    assert json.loads(content)["error"]


def test_no_request_can_name_a_map_on_the_server(server, tmp_path):
    small = row("r3 b1 b1")
    (path := tmp_path / "board").write_text(json.dumps(small.map.to_dict()))
    position = small.to_dict() | {"map": str(path)}
    assert sr.Position.from_dict(position) == small
    header = {"format": "searchrisk-game", "version": 1, "position": position}
    sheet = file(small.to_sheet())
    requests = {
        "show": {"position": position},
        "glance": {"position": position},
        "bot_turn": {"position": position, "bot": "random"},
        "write_record": {"start": position, "seats": {}, "steps": []},
        "table": {"map": str(path), "players": []},
        "deal": {"map": str(path), "players": ["a", "b"], "rules": "classic"},
        "new_puzzle": {"map": str(path)},
        "open_position": {"content": sheet, "map": str(path), "rules": "classic"},
        "open_puzzle": {"content": file(json.dumps(position))},
        "review_game": {"content": file(json.dumps(header))},
    }
    for name, arguments in requests.items():
        assert "unknown map" in server.error(name, **arguments), name


@pytest.mark.parametrize(
    "bot",
    ["cmd:true", "bot.py", "python:os", "fuzzy:/a.fuzzy", "prolog:a.pl", "expert:time=999"],
)
def test_no_request_can_name_code_or_lift_a_limit(server, bot):
    assert "only a built-in bot" in server.error("bot_turn", position=START, bot=bot)


def test_a_search_stops_at_the_time_cap(monkeypatch):
    monkeypatch.setattr(thinking, "LONGEST_SEARCH", 0.01)
    assert thinking.analyse(START, 10**15)["nodes"] < 10**7


def test_a_long_job_stops_at_its_time_cap(monkeypatch):
    monkeypatch.setattr(endpoint, "LONGEST_JOB", -1)
    with pytest.raises(sr.InputError, match="use the command line"):
        endpoint.Job().progress(1, 2)


def test_a_glance_is_answered_while_long_searches_take_every_thread(server):
    request = json.dumps({"position": START, "nodes": 600_000})
    server.answer("glance", position=START)
    long = [server.send("POST", "/api/analyse", request) for _ in range(4)]
    assert server.answer("glance", position=START)["plan"]
    assert not select.select([each.sock for each in long], [], [], 0)[0]
    for each in long:
        each.close()


def test_a_search_ends_when_its_caller_leaves(server):
    request = json.dumps({"position": START, "nodes": 10**12})
    left = [server.send("POST", "/api/analyse", request) for _ in range(THREADS_AN_ENDPOINT)]
    server.answer("glance", position=START)
    for each in left:
        each.close()
    waiting = server.send("POST", "/api/analyse", json.dumps({"position": START, "nodes": 1}))
    assert select.select([waiting.sock], [], [], thinking.LONGEST_SEARCH / 2)[0]
    waiting.close()


def test_any_moment_of_a_record_is_shown(server):
    start = sr.Position.new(3, rules={"round_limit": 9}, seed=1)
    bots = {player: sr.make_bot("threshold") for player in start.players}
    record = sr.Record(start, steps=sr.play_game(start, bots, 1, keep_steps=True).steps)
    content, positions = file(record.to_bytes().decode()), list(record.positions())
    for step in (0, 99, 100, 101, len(record.steps)):
        shown = server.answer("moment", content=content, step=step)["position"]
        assert shown == positions[step].seen_by(positions[step].to_move).to_dict()


def test_a_capital_defends_with_its_own_dice(server):
    rules = {"preset": "capitals", "capital_defense_dice": 3}
    position = row("b10 r11 b10", rules=rules, capitals={"red": "B", "blue": "C"}, phase="attack")
    wins = [
        server.answer("battle", position=position.to_dict(), move=attack("B", target))["win"]
        for target in "AC"
    ]
    assert wins == pytest.approx([0.5675928721351303, 0.19024758299215])


def test_a_real_battle_may_break_off_anywhere_but_gains_no_armies(server):
    asked = {"position": row("r10 b6", phase="attack").to_dict(), "move": attack("A", "B")}
    after = server.answer("advance", **asked, result={"from": 9, "to": 2})["position"]
    assert sr.Position.from_dict(after) == row("r9 b2", phase="attack")
    assert "B had only 6" in server.error("advance", **asked, result={"from": 9, "to": 7})


def test_a_sheet_opens_on_the_pages_map_and_rules(server):
    position = row("r3 b1 b2", rules="online")
    page = {"map": position.map.to_dict(), "rules": "online"}
    opened = server.answer("open_position", content=file(position.to_sheet()), **page)
    assert sr.Position.from_dict(opened["position"]) == position


def test_a_position_that_names_a_map_file_asks_for_it(server):
    position = row("r3 b1 b2")
    content = file(json.dumps(position.to_dict() | {"map": "line.json"}))
    asked = {"content": content, "map": "classic", "rules": "classic"}
    assert server.answer("open_position", **asked) == {"needs_map": "'line.json'"}
    map_file = file(json.dumps(position.map.to_dict()))
    opened = server.answer("open_position", **asked, map_file=map_file)
    assert sr.Position.from_dict(opened["position"]) == position


def test_a_hint_does_not_look_at_the_other_hands(server):
    hands = (["wild", "infantry", "infantry"], ["cavalry", "infantry", "infantry"])
    first, second = (
        server.answer("glance", position=classic("b2", {"Asia": "r3"}, cards=cards).to_dict())
        for cards in ({"blue": hand} for hand in hands)
    )
    assert first == second


@pytest.mark.parametrize("rules", ["neutral", "risiko", "online", "capitals", "missions"])
def test_bots_turns_add_up_to_a_record_in_each_preset(server, rules):
    deal = {"map": "classic", "rules": rules, "start": "setup"}
    start = position = server.answer("deal", players=["a", "b"], **deal)["position"]
    steps = []
    while position["round"] < 3 and position["phase"] != "over":
        turn = server.answer("bot_turn", position=position, bot="fuzzy:hunter")
        steps += [frame["step"] for frame in turn["frames"]]
        position = turn["scene"]["position"]
    record = server.answer("write_record", start=start, seats={}, steps=steps)
    assert sr.Record.from_text(record).end == sr.Position.from_dict(position)


def test_neighbouring_continents_differ_in_tint(server):
    table = server.answer("table", map=random_map(200, 1).to_dict(), players=[])
    home = {t: n for n, each in enumerate(table["continents"]) for t in each["territories"]}
    pairs = {(home[a], home[b]) for a, targets in enumerate(table["borders"]) for b in targets}
    assert all(table["tints"][a] != table["tints"][b] for a, b in pairs if a != b)


def test_a_port_in_use_is_bad_input(server):
    result = CliRunner().invoke(main, ["serve", "--port", str(server.port)])
    assert (result.exit_code, f"port {server.port}" in result.output) == (2, True)


def test_without_the_extra_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    result = CliRunner().invoke(main, ["serve"])
    assert (result.exit_code, "[web]" in result.output) == (2, True)
