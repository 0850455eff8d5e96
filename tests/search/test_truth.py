"""What the advice says of a turn is what happens when that turn is followed with real dice."""

import collections
import functools
import random
from pathlib import Path

import numpy as np
import pytest

import searchrisk as sr
from searchrisk._core.game.board import NOBODY
from searchrisk.positions.position import with_game
from tests.boards import attack, classic, end_of_plan, likeliest, random_walk, row
from tests.search.test_tactics import stored_lines

FOLDER = Path(__file__).with_name("contradictions")
LIMITS = pytest.mark.parametrize("nodes", [10_000, 40_000])
PLAYS = 400


def holder(position, continent):
    (members,) = (each.territories for each in position.map.continents if each.name == continent)
    owners = {position.game.owners[index] for index in members} - {NOBODY}
    return owners.pop() if len(owners) == 1 else None


def is_reached(aim, start, end):
    mover = start.game.mover
    match aim["kind"]:
        case "win":
            return end.winner in start.team_of(start.to_move)
        case "eliminate":
            return aim["target"] not in end.living
        case "take_continent":
            return holder(end, aim["target"]) == mover
        case "break_continent":
            return holder(start, aim["target"]) not in (None, holder(end, aim["target"]))
    return end.game.owners.count(mover) > start.game.owners.count(mover)


def follow_to_the_end(found, start, rng):
    position = start
    while position.phase in ("place", "attack", "occupy") and position.to_move == start.to_move:
        position = position.apply(found.follow(position.seen_by(start.to_move)), rng)
    return position


def turn_starts(seed):
    """Under random rules, every other one with fog, and with enough armies to do something."""
    walk = random_walk(seed, 200, with_settings=True)
    starts = [each for each, _ in walk if each.phase == "place" and not each.game.conquered]
    for position in random.Random(seed).sample(starts, min(len(starts), 2)):
        data = position.to_dict()
        rules = data["rules"] if isinstance(data["rules"], dict) else {"preset": data["rules"]}
        data["rules"] = rules | {"fog": bool(seed % 2), "show_totals": seed % 4 == 1}
        data["rules"].pop("neutral_batch", None)  # it is for set-up, and does not go with fog
        yield sr.Position.from_dict(data | {"to_place": position.to_place + 8})


def misses(view, seed):
    """For each aim, its stated chance less how often it came true on boards that fit the view."""
    found, rng, reached = sr.best_move(view, nodes=20_000), np.random.default_rng(seed), []
    aims = [aim for aim in found.turns[0]["aims"] if aim["kind"] != "defend"]
    for number in range(PLAYS if aims else 0):
        start = with_game(view, view.game.with_guessed_secrets(view.game.mover, number))
        end = follow_to_the_end(found, start, rng)
        reached.append([is_reached(aim, start, end) for aim in aims])
    return [aim["chance"] - share for aim, share in zip(aims, np.mean(reached, 0) if aims else [])]  # noqa: B905


def test_aims_come_true_as_often_as_is_said():
    views = [each.seen_by(each.to_move) for seed in range(14) for each in turn_starts(seed)]
    gaps = [gap for seed, view in enumerate(views) for gap in misses(view, seed)]
    assert len(gaps) > 30
    assert np.mean(np.abs(gaps) <= 0.05) >= 0.95


@pytest.mark.parametrize("seed", range(0, 24, 2))
def test_no_summary_disagrees_with_its_plan(seed):
    for start in turn_starts(seed):
        found = sr.best_move(start, nodes=10_000)
        for turn in found.turns:
            end = end_of_plan(start, turn["plan"])
            for aim in turn["aims"]:
                assert (
                    aim["kind"] == "defend" or aim["chance"] <= 0.5 or is_reached(aim, start, end)
                )
        gone = set(start.living) - set(end_of_plan(start, found.plan).living)
        assert not gone & {threat["player"] for threat in found.threats}


def test_following_the_advice_gives_its_plan_and_refuses_another_turn():
    start = sr.Position.load("examples/midgame.json")
    found, position = sr.best_move(start, nodes=20_000), start
    for move in found.plan:
        assert found.follow(position) == move
        position = likeliest(position, move)
    with pytest.raises(sr.InputError, match="cannot reach"):
        found.follow(position)
    with pytest.raises(sr.InputError, match="engine's own"):
        sr.best_move(start, bot="random").follow(start)


def test_races_get_their_chance_from_ten_thousand_nodes():
    for race in stored_lines("races"):
        found = sr.best_move(sr.Position.from_dict(race["position"]), nodes=10_000)
        assert found.win_probability["red"] == pytest.approx(race["chance"], abs=0.05)


@functools.cache
def advice(name, nodes):
    position = sr.Position.load(FOLDER / f"{name}.json")
    return position, sr.best_move(position, nodes=nodes)


def chances(turn):
    return collections.defaultdict(
        float, {(aim["kind"], aim["target"]): aim["chance"] for aim in turn["aims"]}
    )


@LIMITS
def test_the_fog_allows_no_certain_win(nodes):
    position, found = advice("fog-win", nodes)
    assert chances(found.turns[0])["win", None] < 0.5
    assert found.margin > 0.01
    totals = {"totals": position.to_dict()["totals"] | {"blue": {"territories": 40, "armies": 210}}}
    known = sr.best_move(sr.Position.from_dict(position.to_dict() | totals), nodes=nodes)
    assert chances(known.turns[0])["win", None] < 0.01


@LIMITS
def test_no_threat_names_a_continent_that_is_out_of_sight(nodes):
    _, found = advice("fog-threats", nodes)
    assert found.threats
    assert not {"Europe", "Asia", "Australia"} & {each["target"] for each in found.threats}


@LIMITS
@pytest.mark.parametrize("name", ["stop-odds", "balanced-stop", "roll-by-hand"])
def test_the_first_odds_are_those_of_the_move_with_its_stop(name, nodes):
    position, found = advice(name, nodes)
    won = [chance for chance, after in position.outcomes(found.move) if after.phase != "attack"]
    assert found.turns[0]["odds"][0] == pytest.approx(sum(won))


@LIMITS
def test_balanced_blitz_gets_no_stop_that_throws_the_battle_away(nodes):
    _, found = advice("balanced-stop", nodes)
    (battle,) = (
        odds
        for move, odds in zip(found.plan, found.turns[0]["odds"], strict=True)
        if move["type"] == "attack" and move["from"] == "Siberia"
    )
    assert battle > 0.9


@LIMITS
def test_a_long_shot_is_rolled_by_hand_under_balanced_blitz(nodes):
    _, found = advice("roll-by-hand", nodes)
    assert found.win_probability["red"] == pytest.approx(0.126, abs=0.015)


@LIMITS
def test_a_betrayed_partner_s_answer_is_the_risk(nodes):
    assert advice("truce-risk", nodes)[1].truces[0]["risk"] > 0.9


@LIMITS
def test_comparing_a_breach_does_not_make_it_the_advice(nodes):
    position, breach = advice("truce-compare", nodes)[0], attack("North Africa", "Western Europe")
    found = sr.best_move(position, nodes=nodes, compare=[breach])
    partner = found.truces[0]["player"]
    victims = {position.territories[move["to"]]["owner"] for move in found.plan if "from" in move}
    assert partner not in victims
    assert breach in [each["move"] for each in found.alternatives]


def test_a_truce_s_gain_is_steady_within_its_margin():
    truces = [advice("truce-gain", nodes)[1].truces[0] for nodes in (10_000, 40_000, 200_000)]
    for each in truces[:-1]:
        assert (
            abs(each["gain"] - truces[-1]["gain"]) < each["gain_margin"] + truces[-1]["gain_margin"]
        )


@LIMITS
@pytest.mark.parametrize("name", ["lost-battle", "kill-chain"])
def test_the_plan_shows_what_the_summary_says(name, nodes):
    position, found = advice(name, nodes)
    end = end_of_plan(position, found.plan)
    likely = [aim for aim in found.turns[0]["aims"] if aim["chance"] > 0.5]
    assert likely
    assert all(is_reached(aim, position, end) for aim in likely)


@LIMITS
def test_a_chain_of_kills_is_planned_through_its_trades(nodes):
    _, found = advice("kill-chain", nodes)
    assert sum(kind == "eliminate" for kind, _ in chances(found.turns[0])) >= 3
    assert [move["type"] for move in found.plan].count("trade") >= 2
    assert "yellow" not in {threat["player"] for threat in found.threats}


def test_a_whole_turn_can_be_compared():
    position = classic("b1", {"Australia": "r1", "Siam": "r3", "India": "b9"}, to_place=3)
    place = {"type": "place", "territory": "Siam", "armies": 3}
    turns = [[place, {"type": "end_attack"}], [place, attack("Siam", "India")], [place]]
    found = sr.best_move(position, nodes=20_000, compare=turns)
    still, reckless, free = (
        next(each["value"] for each in found.alternatives if each.get("moves") == turn)
        for turn in turns
    )
    assert reckless < still <= free + 1e-3


def test_a_compared_turn_may_pass_through_its_battles_and_a_wrong_step_is_named():
    position = row("r9 b1 b1 b9", phase="attack")
    turn = [attack("A", "B"), {"type": "occupy", "armies": 8}, attack("B", "C")]
    found = sr.best_move(position, nodes=2000, compare=[turn])
    assert turn in [each.get("moves") for each in found.alternatives]
    with pytest.raises(sr.InputError, match="move 3 of the turn"):
        sr.best_move(position, nodes=2000, compare=[[*turn[:2], attack("B", "D")]])


def test_a_continent_that_the_plan_only_passes_through_is_no_aim():
    position = sr.Position.load(Path(__file__).parents[2] / "examples/trade-then-kill.json")
    turn = sr.best_move(position, nodes=100_000).turns[0]
    assert "Madagascar" not in [move.get("to") for move in turn["plan"]]
    assert "take_continent" not in [aim["kind"] for aim in turn["aims"]]
