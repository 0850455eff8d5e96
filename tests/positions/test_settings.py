"""Teams, truces, portals, trench, and a neutral that the players place."""

import collections
import json

import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk.cli import main
from tests.boards import attack, classic, conquer, random_walk, row

TEAMS = [["red", "green"], ["blue", "yellow"]]
PAIR = [["red", "green"]]
END_ATTACK, END_TURN = {"type": "end_attack"}, {"type": "end_turn"}
SCRIPTED = ("threshold", "fuzzy:berserker", "fuzzy:hunter", "fuzzy:planner")


def place(territory, armies=1):
    return {"type": "place", "territory": territory, "armies": armies}


def fortify(source, target, armies=1):
    return {"type": "fortify", "from": source, "to": target, "armies": armies}


def attacks(position):
    return [move["from"] + move["to"] for move in position.legal_moves() if "to" in move]


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.output


def test_teammates_never_attack_each_other():
    position = row("g1 r5 b1", teams=PAIR, phase="attack")
    assert attacks(position) == ["BC"]
    with pytest.raises(sr.IllegalMoveError, match="A is held by a teammate of red"):
        position.apply(attack("B", "A"))


def test_armies_placed_on_a_teammate_become_theirs_but_not_in_setup():
    position = row("g1 r5 b1", teams=PAIR)
    assert {move["territory"] for move in position.legal_moves()} == {"A", "B"}
    assert position.apply(place("A", 3)).territories["A"] == {"owner": "green", "armies": 4}
    for phase, move in ("setup", place("A")), ("capital", {"type": "capital", "territory": "A"}):
        early = row("g1 r5 b1", teams=PAIR, phase=phase, to_place=2, rules="capitals")
        assert {move["territory"] for move in early.legal_moves()} == {"B"}
        with pytest.raises(sr.IllegalMoveError, match="red does not hold A"):
            early.apply(move)


def test_one_fortifies_into_and_through_a_teammate_but_not_out_of_one():
    position = row("r5 g4 r1 b1 g1", teams=PAIR, phase="fortify", rules={"fortify": "connected"})
    assert set(attacks(position)) == {"AB", "AC"}
    assert position.apply(fortify("A", "B", 4)).territories["B"] == {"owner": "green", "armies": 8}
    with pytest.raises(sr.IllegalMoveError, match="red does not hold B"):
        position.apply(fortify("B", "C"))


def test_a_team_wins_together_even_with_a_member_who_is_out():
    players = ["red", "blue", "green", "yellow"]
    end = conquer(row("b1 r5 r1 r1", teams=TEAMS, players=players, phase="attack"), "B", "A")
    assert (end.winner, end.winners, end.ranking[:2]) == ("red", PAIR[0], PAIR[0])
    assert conquer(row("b1 r5 g1 y1", teams=TEAMS, phase="attack"), "B", "A").winners == []
    assert row("r1 g1 n1", teams=PAIR, neutral=["neutral"]).winners == PAIR[0]


@pytest.mark.parametrize(
    "fields",
    [
        {"rules": {"goal": {"territories": 3}}},
        {
            "rules": {"goal": {"capitals": 1}},
            "capitals": {"red": "B", "green": "C", "blue": "A", "yellow": "D"},
        },
    ],
)
def test_a_teams_holdings_count_together_towards_the_goal(fields):
    for teams, winner in (TEAMS, "red"), ([["red", "blue"]], None):
        position = row("b1 r5 g1 y1 b1 y1", teams=teams, phase="attack", **fields)
        after = conquer(position, "B", "A") if winner else position.apply(END_ATTACK)
        assert after.winner == winner
    alone = row("b1 r5 g1 y1 b1 y1", phase="attack", rules={"goal": {"territories": 3}})
    assert conquer(alone, "B", "A").winner is None


def test_a_mission_to_destroy_a_teammate_becomes_one_to_hold_territories():
    mission = {"red": {"destroy": "green"}}
    position = row("r1 r5 b1 b1 g1", teams=PAIR, rules="missions", missions=mission, phase="attack")
    assert conquer(position, "B", "C").winners == PAIR[0]


@pytest.mark.parametrize(("rank_by", "first"), [("territories", PAIR[0]), ("armies", TEAMS[1])])
def test_the_round_limit_ranks_teams_by_their_sums(rank_by, first):
    rules = {"round_limit": 1, "rank_by": rank_by}
    board = "r1 r1 r1 g1 g1 g9 b4 b1 b1 b1 y8"
    end = row(board, teams=TEAMS, rules=rules, to_move="yellow", phase="fortify").apply(END_TURN)
    assert (end.phase, end.winners, end.ranking[:2]) == ("over", [], first)


def test_a_deal_seats_the_teams_in_turn_and_puts_portals_apart():
    position = sr.Position.new(rules={"teams": 2, "portals": 4, "blizzards": 3}, seed=1)
    assert (position.teams, len(position.portals)) == (TEAMS, 4)
    for portal in position.lineup.portals:
        assert not {*position.lineup.portals} & {*position.map.borders[portal]}
    assert row("r1 b1 g1 y1", rules={"teams": 2}).teams == TEAMS


def test_a_truce_binds_nobody():
    position = row("b1 r5 g1", truces=[["blue", "Red"]], phase="attack")
    assert (position.truces, attacks(position)) == ([["red", "blue"]], ["BA", "BC"])
    assert position != row("b1 r5 g1", phase="attack")


@pytest.mark.parametrize("name", SCRIPTED)
def test_scripted_players_keep_a_truce_until_nobody_else_is_left(name):
    bots, late = dict.fromkeys(("red", "blue", "green"), sr.make_bot(name)), 0
    for seed in range(4):
        start = sr.Position.new(3, seed=seed, truces=[["red", "blue"]])
        game = sr.play_game(start, bots, seed, keep_steps=True)
        record = sr.Record(start, steps=game.steps)
        for step, position in zip(record.steps, record.positions(), strict=False):
            if step.result:
                sides = {position.to_move, position.territories[step.move["to"]]["owner"]}
                assert "green" in sides or "green" not in position.living
                late += "green" not in sides
    assert late


@pytest.mark.parametrize("name", SCRIPTED)
def test_a_scripted_player_whom_teammates_shut_in_helps_them(name):
    bot = sr.make_bot(name)
    assert bot.move(row("r9 g2 b9", teams=PAIR)) == place("B", 3)
    assert bot.move(row("r9 g2 b9", teams=PAIR, phase="fortify")) == fortify("A", "B", 8)


def test_portals_border_one_another():
    position = row("r5 b1 b1 b1 r1", portals=["E", "a", "C"], phase="attack")
    assert (position.portals, position.neighbours("A")) == (["A", "C", "E"], ["B", "C", "E"])
    assert attacks(position) == ["AB", "AC"]
    after = conquer(position, "A", "C")
    assert sr.Position.from_dict(after.to_dict()) == after
    assert position.apply(END_ATTACK).apply(fortify("A", "E", 4)).territories["E"]["armies"] == 5


def test_under_the_trench_rule_a_conquest_attacks_only_from_the_next_turn():
    start = row("b1 r9 b1 b1", rules={"trench": True}, phase="attack")
    position = conquer(start, "B", "C").apply({"type": "occupy", "armies": 5})
    assert (position.taken, attacks(position)) == (["C"], ["BA"])
    with pytest.raises(sr.IllegalMoveError, match="C was taken in this turn"):
        position.apply(attack("C", "D"))
    data = position.to_dict()
    assert sr.Position.from_dict(data) == position
    assert sr.Position.from_dict(data | {"taken": []}).game.key != position.game.key
    position = position.apply(END_ATTACK).apply(fortify("C", "B"))
    for move in place("A", 3), END_ATTACK, END_TURN, place("B", 3):
        position = position.apply(move)
    assert (position.taken, attacks(position)) == ([], ["BA", "CD"])


def test_in_hasbros_two_player_setup_each_places_two_armies_and_one_of_the_neutrals():
    rules = {"preset": "neutral", "setup_batch": 2, "neutral_batch": 1}
    position, turns = sr.Position.new(rules=rules, seed=1, start="setup"), []
    bots = {"red": sr.make_bot("fuzzy:turtle"), "blue": sr.make_bot("random")}
    while position.phase == "setup":
        move = bots[position.to_move].move(position)
        owner = position.territories[move["territory"]]["owner"]
        turns += [position.to_move[0] + owner[0]] * move["armies"]
        assert owner == position.place_for
        position = sr.Position.from_dict(position.apply(move).to_dict())
    assert turns == ["rr", "rr", "rn", "bb", "bb", "bn"] * 13
    armies = collections.Counter()
    for held in position.territories.values():
        armies[held["owner"]] += held["armies"]
    assert armies == {"red": 40, "blue": 40, "neutral": 40}


def test_the_neutrals_army_goes_where_it_hinders_the_rival():
    fields = {"neutral": ["neutral"], "phase": "setup", "place_for": "neutral", "to_place": 1}
    position = row("r3 n1 r1 b3 n1", rules={"neutral_batch": 1}, **fields)
    assert {sr.make_bot(name).move(position)["territory"] for name in SCRIPTED} == {"E"}
    with pytest.raises(sr.IllegalMoveError, match="those of neutral, who does not hold A"):
        position.apply(place("A"))


def test_one_army_a_turn_goes_round_the_table():
    position, movers = sr.Position.new(3, rules={"setup_batch": 1}, seed=1, start="setup"), []
    while position.phase == "setup":
        movers.append((position.to_move, position.to_place))
        position = position.apply(position.legal_moves()[0])
    assert movers == [("red", 1), ("blue", 1), ("green", 1)] * 21


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"teams": [["red", "blue", "green"]]}, "one team holds every player"),
        ({"teams": [["red", "blue"], ["red", "green"]]}, "'red' is listed twice"),
        ({"teams": [["red", "pink"]]}, "teams: .*pink"),
        ({"teams": PAIR, "neutral": ["green"]}, "'green' is neutral"),
        ({"teams": PAIR, "truces": PAIR}, "are teammates"),
        ({"truces": [["red", "red"]]}, "are one player"),
        ({"truces": PAIR, "neutral": ["green"]}, "makes no truce"),
        ({"truces": [["red", "blue", "green"]]}, "truces"),
        ({"teams": PAIR, "rules": {"goal": {"capitals": 2}}}, "but they have 1"),
        ({"rules": {"teams": 1}}, "one team would have no foe"),
        ({"rules": {"teams": 3}}, "3 players are too few for 3 teams"),
        ({"portals": ["A"]}, "one portal would lead nowhere"),
        ({"portals": ["A", "D"], "blizzards": ["D"]}, "'D' is a blizzard"),
        ({"taken": ["B"], "rules": {"trench": True}}, "the mover does not hold 'B'"),
        ({"taken": ["A"], "phase": "setup"}, "nothing has been conquered"),
        ({"rules": {"neutral_batch": 1}}, "unless a player is neutral"),
        ({"rules": {"neutral_batch": 1, "fog": True}}, "cannot see where to place"),
        ({"place_for": "blue"}, "belongs to the setup phase"),
        ({"rules": {"show_totals": True}}, "unless `fog` is true"),
    ],
)
def test_an_impossible_combination_is_refused_with_its_cause(fields, message):
    with pytest.raises(sr.InputError, match=message):
        row("r3 b1 g1 -" if "blizzards" in fields else "r3 b1 g1", **fields)


@pytest.mark.parametrize("seed", range(25))
def test_every_position_under_mixed_settings_is_stored_whole(seed):
    for position, _ in list(random_walk(seed, 300, with_settings=True))[::7]:
        assert sr.Position.from_dict(json.loads(json.dumps(position.to_dict()))) == position


def test_the_commands_take_the_settings(tmp_path):
    lineup = "--teams", "red+green, blue+yellow", "--truces=red+blue", "--portals=Peru,siam"
    dealt = json.loads(run("new", *lineup))
    assert (dealt["teams"], dealt["truces"], dealt["portals"]) == (
        TEAMS,
        [["red", "blue"]],
        ["Peru", "Siam"],
    )
    sheet = tmp_path / "board.csv"
    sheet.write_text(
        classic("b1", {"Peru": "r5", "Asia": "g1", "Egypt": "y1"}, TEAMS[0] + TEAMS[1]).to_sheet()
    )
    facts = run("facts", sheet, *lineup, '--rules={"trench": true}', "--taken=Peru").splitlines()
    assert {
        "teammate('green', 'red').",
        "truce('blue', 'red').",
        "portal('Peru').",
        "neighbor('Peru', 'Siam').",
        "setting(trench).",
        "taken('Peru').",
    } <= set(facts)


def test_a_count_of_cards_lays_open_no_mission_that_the_file_holds(tmp_path):
    sr.Position.new(3, rules="missions", seed=1).save(file := tmp_path / "game.json")
    assert "mission('blue'" not in run("facts", file, "--cards=blue=4")
    assert "mission('blue'" in run("facts", file, "--cards=blue=4", "--mission=blue=24")
