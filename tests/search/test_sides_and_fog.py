"""The engine under teams, truces, trench and fog."""

import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk._core.eval.luck import LuckMeter
from searchrisk.cli import main
from searchrisk.evaluation import load_evaluator
from searchrisk.search import Limits
from tests.boards import random_walk, row

TEAMS = [["red", "green"], ["blue", "yellow"]]


def targets(turn):
    return [move["to"] for move in turn["plan"] if move["type"] == "attack"]


def owners_of(position, names):
    return {position.territories[name]["owner"] for name in names}


def without_time(analysis):
    return analysis.to_dict() | {"time": 0}


@pytest.mark.parametrize(
    "options", [{"nodes": 200}, {"nodes": 20_000}, {"depth": 2, "exact": True}]
)
def test_teammates_share_their_chance_evenly(options):
    position = sr.Position.new(4, rules={"teams": 2}, seed=3)
    found = sr.best_move(position, **options)
    for chances in found.win_probability, sr.evaluate(position):
        assert sum(chances.values()) == pytest.approx(1)
        for first, second in position.teams:
            assert chances[first] == pytest.approx(chances[second])
    assert found.turns[0]["value"] == pytest.approx(found.win_probability[position.to_move])


def test_a_teammate_who_is_out_still_shares_the_win():
    players = ["red", "blue", "green", "yellow"]
    position = row("r1 r40 b1 y1", players=players, teams=TEAMS, phase="attack")
    found = sr.best_move(position, nodes=2000)
    assert found.win_probability["green"] == found.win_probability["red"] > 0.49
    assert found.turns[0]["aims"][0]["kind"] == "win"


def test_armies_go_to_the_teammate_who_holds_the_front():
    position = row("r1 g6 b6 y1", teams=TEAMS, phase="place", to_place=5)
    found = sr.best_move(position, nodes=2000)
    assert owners_of(position, [found.move["territory"]]) == {"green"}
    assert all(threat["player"] != "green" for threat in found.threats)


def test_the_command_gives_each_team_s_chance(tmp_path):
    sr.Position.new(4, rules={"teams": 2}, seed=3).save(tmp_path / "teams.json")
    text = CliRunner().invoke(main, ["move", str(tmp_path / "teams.json"), "--nodes=500"]).stdout
    assert "red + green" in text


@pytest.mark.parametrize("options", [{"nodes": 20_000}, {"depth": 3, "exact": True}])
def test_a_truce_is_kept_and_the_advice_says_what_breaking_it_would_gain(options):
    fields = {"phase": "attack", "rules": "missions", "missions": {"red": {"destroy": "blue"}}}
    free = row("b1 r20 g30 g1", players=["red", "blue", "green"], **fields)
    bound = sr.Position.from_dict(free.to_dict() | {"truces": [["red", "blue"]]})
    assert "blue" in owners_of(free, targets(sr.best_move(free, **options).turns[0]))
    found = sr.best_move(bound, **options)
    assert all("blue" not in owners_of(bound, targets(turn)) for turn in found.turns)
    (truce,) = found.truces
    assert truce["player"] == "blue"
    assert truce["gain"] > 0
    assert truce["summary"].startswith("Breaking the truce with blue would gain")


def test_it_says_what_a_betrayed_partner_could_do():
    position = row("b40 r3 g3 g3", phase="attack", truces=[["red", "blue"]])
    found = sr.best_move(position, nodes=3000)
    assert all(threat["target"] != "red" or threat["player"] != "blue" for threat in found.threats)
    assert found.truces[0]["risk"] > 0.9
    assert "Without it, blue could" in found.truces[0]["summary"]


def test_a_truce_ends_with_the_last_other_rival():
    position = row(
        "r1 r9 b1", players=["red", "blue", "green"], phase="attack", truces=[["red", "blue"]]
    )
    found = sr.best_move(position, nodes=500)
    assert found.move["type"] == "attack"
    assert "truces" not in found.to_dict()


def test_in_the_trenches_no_kill_is_planned_through_a_conquest():
    plain, trench = (
        sr.best_move(row("r30 b1 b1", phase="attack", rules={"trench": rule}), nodes=2000).turns[0]
        for rule in (False, True)
    )
    assert (len(targets(plain)), len(targets(trench))) == (2, 1)
    assert all(aim["kind"] != "win" for aim in trench["aims"])


@pytest.mark.parametrize("nodes", [300, 12_000])
def test_what_the_fog_hides_changes_no_answer(nodes):
    one, other = (
        row(f"r6 r4 b2 {hidden} g1", phase="place", rules={"fog": True}, round=3)
        for hidden in ("b1 g1 g1", "g30 b9 b2")
    )
    answers = [
        without_time(sr.best_move(each, nodes=nodes)) for each in (one, other, one.seen_by("red"))
    ]
    assert answers[0] == answers[1] == answers[2]
    assert sr.evaluate(one) == sr.evaluate(other)


def test_the_engine_guesses_more_than_one_army_in_the_fog():
    start = sr.Position.new(4, rules={"fog": True, "round_limit": 4}, seed=2)
    games = []
    for spec in "expert", "expert:boldness=1":
        bots = dict.fromkeys(start.players, sr.make_bot(spec, Limits(nodes=200)))
        games.append(sr.play_game(start, bots, 1, keep_steps=True).steps)
    assert games[0] != games[1]


@pytest.mark.parametrize("seed", range(12))
def test_under_any_settings_each_planned_move_is_legal_and_chances_add_up(seed):
    meter = LuckMeter(load_evaluator())
    for position, _ in list(random_walk(seed, 240, with_settings=True))[::40]:
        if position.phase != "over" and not position.game.owes_unknown_set:
            found = sr.best_move(position, nodes=5000)
            assert position.legal_move(found.move)
            assert sum(found.win_probability.values()) == pytest.approx(1)
            assert sum(meter.chances_of(position.game)) == pytest.approx(1)
