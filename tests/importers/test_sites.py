import json
import random

import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk.cli import main
from searchrisk.importers.rgd.settings import _built_in
from tests.replays import as_replay, played, turns_of, warfish_files
from tests.shared import DATA, needs_data

GAMES = DATA / "games"


def read(replay):
    return sr.Record.from_text(json.dumps(replay, indent=1))


def turn_ends(record):
    ends = {(before.round, before.to_move): after for before, _, after in record.events()}
    return {turn: position.territories for turn, position in ends.items()}


def random_game(seed):
    chance = random.Random(seed)
    capitals = {"goal": "capitals", "capital_income": 2, "capital_defense_dice": 3}
    rules = chance.choice(({}, capitals, {"goal": {"share": 0.7}})) | {
        "cards": chance.choice(("fixed", "progressive", "progressive")),
        "sets_rise": chance.choice(("together", "apart")),
        "cash_after_kill": chance.choice((5, 6)),
        "fortify": "connected",
        "balanced": chance.random() < 0.5,
        "fog": chance.random() < 0.5,
        "portals": chance.choice((0, 3)),
        "blizzards": chance.choice((0, 3)),
        "round_limit": 12,
    }
    start = sr.Position.new(chance.randint(2, 6), rules=rules, seed=seed)
    return played(start, seed, chance.choice(("fuzzy:hunter", "fuzzy:berserker", "threshold")))


@pytest.mark.parametrize("seed", range(8))
def test_our_games_come_back_from_a_replay(seed):
    game = random_game(seed)
    record = read(as_replay(game, random.Random(seed) if seed % 2 else None))
    assert record.fault == ""
    assert turn_ends(record).items() >= turn_ends(game).items()
    assert (record.start.portals, record.winner) == (game.start.portals, game.winner)
    assert sr.Record.from_text(record.to_bytes().decode()) == record


def test_sets_pay_what_the_replay_shows():
    rules = {"cards": [9, 3, 20], "card_bonus": "none", "round_limit": 9}
    record = read(as_replay(played(sr.Position.new(3, rules=rules, seed=1), 1)))
    assert record.start.rules.cards[:3] == (9, 3, 20)


def test_a_turn_that_does_not_fit_names_its_round_and_keeps_what_came_before(tmp_path):
    replay = as_replay(random_game(0))
    replay["roundInfo"]["3"]["playerTurns"]["1"]["income"] = 99
    (file := tmp_path / "game.json").write_text(json.dumps(replay))
    result = CliRunner().invoke(main, ["import", str(file)])
    assert result.exit_code == 2
    assert "round 3: 'red' gets 99 armies" in result.stderr
    review = sr.review(sr.Record.from_text(result.stdout), nodes=20)
    assert review.decisions[-1].round == 2
    assert review.ungraded[0].startswith("round 3")


def test_names_stay_text_and_ids_are_dropped():
    replay = as_replay(played(sr.Position.new(3, rules={"round_limit": 1}, seed=1), 1))
    for player, name in zip(replay["players"].values(), ["<i>x", "<i>x", ""], strict=True):
        player["name"] = name
    record = read(replay)
    assert record.start.players == ("<i>x", "<i>x 2", "Player 3")
    assert b"424242" not in record.to_bytes()


def test_another_map_must_be_given(tmp_path):
    start = sr.Position.new(2, "risiko", {"round_limit": 2}, seed=1)
    (file := tmp_path / "game.json").write_text(json.dumps(as_replay(played(start, 1), None, "X")))
    with pytest.raises(sr.InputError, match=r"its map 'X'.*--map"):
        sr.Record.load(file)
    assert sr.Record.load(file, map="risiko").start.map == start.map


def test_allies_see_through_the_fog_for_each_other():
    rules = {"fog": True, "round_limit": 1}
    start = sr.Position.new(6, rules=rules, seed=1, truces=[["red", "blue"]])
    record = read(as_replay(played(start, 1)))
    alone, ally = (set(start.seen_by(player).hidden) for player in ("red", "blue"))
    assert set(next(record.views("red")).hidden) == alone & ally != alone


def test_a_warfish_history_takes_the_files_beside_it(tmp_path):
    for name, content in warfish_files().items():
        (tmp_path / name).write_text(json.dumps(content))
    [record] = sr.load_records(tmp_path)
    assert [held["armies"] for held in record.end.territories.values()] == [1, 6, 4]
    assert record.end.cards == {"<b>Ann": ["wild"], "Bo": []}
    assert record.start.rules.fortifies == 2
    (tmp_path / "getDetails.json").unlink()
    with pytest.raises(sr.InputError, match="getDetails"):
        sr.Record.load(tmp_path / "getHistory.json")


@needs_data
def test_the_real_replay_is_matched_at_every_turn():
    rounds = json.loads((GAMES / "rgd-alcatraz.json").read_text())["roundInfo"]
    record, checked = sr.Record.load(GAMES / "rgd-alcatraz.json"), 0
    turns = {(each[0][0].round, each[0][0].to_move): each for each in turns_of(record)}
    for number in range(1, 17):
        board = rounds[str(number)]["mapState"]
        for seat, turn in rounds[str(number)]["playerTurns"].items():
            events = turns[number, f"P{seat}"]
            for snapshot in turn["snapshots"]:
                board = board | snapshot.get("territories", {})
            end = events[-1][2]
            for name, held in end.territories.items():
                assert held["owner"] == f"P{board[name]['ownedBy']}"
                early = board[name]["units"] - held["armies"]  # the next player's first placement
                assert early == 0 or (early > 0 and held["owner"] == end.to_move != f"P{seat}")
            checked += events[0][0].to_place == turn["income"]
    assert (checked, record.winner, record.fault) == (62, "P3", "")


@needs_data
def test_the_real_warfish_game_ends_on_the_sites_board():
    state = json.loads((GAMES / "warfish/getState.json").read_text())["_content"]
    details = json.loads((GAMES / "warfish/getDetails.json").read_text())["_content"]
    names = {each["id"]: each["name"] for each in details["map"]["_content"]["territory"]}
    site = {names[each["id"]]: int(each["units"]) for each in state["board"]["_content"]["area"]}
    end = sr.Record.load(GAMES / "warfish/getHistory.json").end
    assert {name: held["armies"] for name, held in end.territories.items()} == site


@needs_data
def test_the_built_in_maps_have_the_games_borders():
    for file in (GAMES / "rgd-maps").iterdir():
        facts = json.loads(file.read_text())
        pairs = [
            {frozenset((a, b)) for a, others in each["borders"].items() for b in others}
            for each in (facts, _built_in(facts["name"]).to_dict())
        ]
        assert pairs[0] == pairs[1]
