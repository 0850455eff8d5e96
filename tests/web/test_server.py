import asyncio
import base64
import json
import mimetypes
import select
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk.cli import main
from searchrisk.maps.synthetic import random_map
from searchrisk.web import following, thinking
from searchrisk.web.app import LARGEST_REQUEST, create_app
from searchrisk.web.serving import endpoint
from searchrisk.web.serving.endpoint import THREADS_AN_ENDPOINT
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
        "watch": {"position": position},
        "recollect": {"start": position, "steps": []},
        "bot_turn": {"position": position, "bot": "random"},
        "write_record": {"start": position, "seats": {}, "steps": []},
        "table": {"map": str(path), "players": []},
        "deal": {"map": str(path), "players": ["a", "b"], "rules": "classic"},
        "new_puzzle": {"map": str(path)},
        "open_sheet": {"content": sheet, "map": str(path), "players": []},
        "open_position": {"content": file(json.dumps(position))},
        "advance": {"position": position, "move": {}},
        "try_move": {"position": position, "move": {}, "best": {}, "best_value": 1, "loss": 1},
        "final_places": {"start": position, "steps": []},
        "open_puzzle": {"content": file(json.dumps(position))},
        "review_game": {"content": file(json.dumps(header))},
    }
    for name, arguments in requests.items():
        assert "unknown map" in server.error(name, **arguments).lower(), name


@pytest.mark.parametrize(
    "bot",
    ["cmd:true", "bot.py", "python:os", "fuzzy:/a.fuzzy", "prolog:a.pl", "expert:time=999"],
)
def test_no_request_can_name_code_or_lift_a_limit(server, bot):
    assert "only a built-in bot" in server.error("bot_turn", position=START, bot=bot).lower()


def test_a_search_stops_at_the_time_cap(monkeypatch):
    monkeypatch.setattr(thinking, "USUAL_SEARCH", 0.01)
    assert thinking.analyse(START, 10**15)["nodes"] < 10**7


def test_a_long_job_stops_at_its_time_cap(monkeypatch):
    monkeypatch.setattr(endpoint, "LONGEST_JOB", -1)
    with pytest.raises(sr.InputError, match="use the command line"):
        endpoint.Job().progress(1, 2)


def test_a_glance_is_answered_while_long_searches_take_every_thread(server):
    request = json.dumps({"position": START, "nodes": 600_000})
    server.answer("glance", position=START)
    long = [server.send("POST", "/api/analyse", request) for _ in range(4)]
    assert server.answer("glance", position=START)["turns"]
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
    assert select.select([waiting.sock], [], [], thinking.USUAL_SEARCH / 2)[0]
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


@pytest.mark.parametrize("rules", ["classic", "risiko", {"balanced": True}])
def test_any_end_of_a_real_battle_becomes_the_steps_of_a_record(rules):
    start = row("r9 b7 b1", phase="attack", rules=rules)
    ends = [(a, d, None) for a in range(1, 10) for d in range(1, 8) if (a, d) != (9, 7)]
    ends += [(a, 0, dice) for a in range(2, 10) for dice in (None, 1, 2) if (dice or 0) < a]
    for stack, defenders, dice in ends:
        result = {"from": stack, "to": defenders}
        steps = following.advance(start.to_dict(), attack("A", "B"), result, dice)["steps"]
        end = sr.Record(start, steps=steps).end.to_dict()
        assert [end["territories"][name]["armies"] for name in "AB"] == [stack, defenders]
        if not defenders:
            assert end["occupy"]["min"] == (dice or min(3, stack - 1))


def test_a_trades_bonus_may_go_to_any_of_its_own_territories(server):
    position = row("r1 r1 b1", cards={"red": ["infantry:A", "cavalry:B", "artillery:C"]})
    trades = server.answer("show", position=position.to_dict())["trades"]
    assert [trade["bonuses"] for trade in trades] == [{"A": 2}, {"B": 2}]
    after = server.answer("play", position=position.to_dict(), move=trades[1]["move"])
    assert after["frames"][0]["changed"] == {"B": {"owner": "red", "armies": 3}}


def test_a_real_battle_gains_no_armies(server):
    asked = {"position": row("r10 b6", phase="attack").to_dict(), "move": attack("A", "B")}
    fault = server.error("advance", **asked, result={"from": 9, "to": 7})
    assert fault == "B can have 0 to 6 armies left."


@pytest.mark.parametrize(
    ("rules", "traded", "pays"),
    [
        ("classic", 6, [20] * 4),
        ("online", 6, [4, 6, 8, 10]),
        ({"cards": "none"}, 0, []),
        ({"goal": "missions", "mission_deck": 14}, 1, [6] * 4),
    ],
)
def test_a_scene_gives_what_the_next_set_pays(server, rules, traded, pays):
    position = row("r1 b1 b1 r1", rules=rules, sets_traded=traded).to_dict()
    assert list(server.answer("show", position=position)["next_sets"].values()) == pays


def test_a_position_that_names_a_map_file_asks_for_it(server):
    position = row("r3 b1 b2")
    content = file(json.dumps(position.to_dict() | {"map": "line.json"}))
    asked = {"content": content}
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
    start = position = server.answer("start_game", players=["a", "b"], has_people=True, **deal)
    steps = []
    while position["round"] < 3 and position["phase"] != "over":
        turn = server.answer("bot_turn", position=position, bot="fuzzy:hunter")
        steps += turn["steps"]
        position = turn["position"]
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
    assert (result.exit_code, '"uvicorn>=' in result.output) == (2, True)


def test_scripts_are_served_as_such_whatever_the_system_calls_them():
    sent = []

    async def send(message):
        sent.append(message)

    request = {"type": "http", "method": "GET", "path": "/main.js", "server": ("localhost", 80)}
    request |= {"headers": [(b"host", b"localhost")], "asgi": {"spec_version": "2.4"}}
    mimetypes.add_type("text/plain", ".js")
    with ThreadPoolExecutor() as pool:  # this thread may have Playwright's event loop
        pool.submit(asyncio.run, create_app()(request, None, send)).result()
    assert dict(sent[0]["headers"])[b"content-type"].startswith(b"text/javascript")


def test_a_longer_search_has_more_time_and_each_tells_when_its_time_ran_out(monkeypatch):
    monkeypatch.setattr(thinking, "USUAL_SEARCH", 0.001)
    assert thinking.analyse(START, 10**15)["time_limit"] == 0.001
    assert thinking.analyse(START, 20_000, is_longer=True)["time_limit"] is None
