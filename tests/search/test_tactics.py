"""Positions with a known answer. 100,000 nodes is less than a tenth of a second's search."""

import json

import numpy as np
import pytest

import searchrisk as sr
from searchrisk.search import Limits
from tests.boards import TACTICS, classic, row
from tests.shared import DATA, needs_data

NODES = 100_000
EVALUATORS = pytest.mark.parametrize("evaluator", [None, "handset"])


def stored(name):
    return sr.Position.load(TACTICS / f"{name}.json")


def stored_lines(name):
    return map(json.loads, (TACTICS / f"{name}.jsonl").read_text().splitlines())


def play_turn(position, evaluator=None, nodes=20_000, seed=0):
    """The moves of the mover's turn, and the position after it."""
    mover, rng, moves = position.to_move, np.random.default_rng(seed), []
    while position.to_move == mover and position.phase != "over":
        moves.append(sr.best_move(position, nodes=nodes, evaluator=evaluator).move)
        position = position.apply(moves[-1], rng)
    return moves, position


def attacks(moves):
    return [(move["from"], move["to"]) for move in moves if move["type"] == "attack"]


@EVALUATORS
def test_races_get_the_best_first_attack_and_its_chance(evaluator):
    for race in stored_lines("races"):
        result = sr.best_move(
            sr.Position.from_dict(race["position"]), nodes=NODES, evaluator=evaluator
        )
        assert attacks([result.move]) == [(race["from"], race["to"])]
        assert result.win_probability["red"] == pytest.approx(race["chance"], abs=0.05)


@EVALUATORS
def test_it_kills_for_the_cards_and_trades(evaluator):
    moves, after = play_turn(stored("kill-for-cards"), evaluator)
    assert after.territories["Japan"]["owner"] == "red"
    assert "trade" in [move["type"] for move in moves]


@EVALUATORS
def test_it_breaks_a_continent(evaluator):
    assert ("Siam", "Indonesia") in attacks(play_turn(stored("break-continent"), evaluator)[0])


@EVALUATORS
def test_it_makes_no_hopeless_attack(evaluator):
    move = sr.best_move(stored("hopeless"), nodes=NODES, evaluator=evaluator).move
    assert move == {"type": "end_attack"}


@EVALUATORS
@pytest.mark.parametrize("opponent", ["random", "fuzzy:turtle", "expert"])
def test_it_mops_up_within_four_turns(evaluator, opponent):
    red = "expert" + (f":evaluator={evaluator}" if evaluator else "")
    bots = {
        "red": sr.make_bot(red, Limits(nodes=5000)),
        "blue": sr.make_bot(opponent, Limits(nodes=500)),
    }
    ends = [sr.play_game(stored("mop-up"), bots, seed).end for seed in range(10)]
    assert sum(end.winner == "red" and end.round <= 4 for end in ends) >= 9


def test_played_positions_and_stockpiles_get_legal_moves():
    for position in [stored("stockpiles"), *map(sr.Position.from_dict, stored_lines("played"))]:
        assert position.apply(sr.best_move(position, nodes=2000).move) != position


@needs_data
def test_bots_finish_games_on_every_real_map():
    for board in sorted((DATA / "maps").glob("*.map")):
        bots = ["expert", "fuzzy:builder", "fuzzy:hunter"]
        assert sr.match(bots, 3, map=board, nodes=60, seed=1, workers=1).unfinished < 3, board.name


@EVALUATORS
def test_it_plans_a_run_of_twenty_conquests(evaluator):
    result = sr.best_move(row("r60" + " b1" * 20, phase="attack"), nodes=2000, evaluator=evaluator)
    assert len(attacks(result.plan)) == 20
    assert result.win_probability["red"] > 0.99


@pytest.mark.parametrize(
    ("stack", "defenders"), [(32, [20, 3, 3, 1, 1]), (28, [5, 1, 8, 2, 1, 3]), (23, [1] * 12)]
)
def test_a_shallow_search_knows_the_chance_of_a_long_run(stack, defenders):
    armies = " ".join([f"r{stack}", *(f"b{each}" for each in defenders), "b9000"])
    race = row(armies, rules={"goal": {"territories": len(defenders) + 1}}, phase="attack")
    chance = sr.best_move(race, depth=2, evaluator="handset").win_probability["red"]
    assert chance == pytest.approx(sr.odds(stack - 1, defenders).win, abs=0.06)


@EVALUATORS
def test_the_least_search_sees_a_chain_of_kills_to_its_end(evaluator):
    cards = {"red": ["infantry"] * 3, "blue": ["cavalry"] * 3 + ["artillery"] * 3}
    position = row("r2 b3 b3 g6 g6 g6 g6", cards=cards, sets_traded=7)
    result = sr.best_move(position, nodes=100, evaluator=evaluator)
    assert result.win_probability["red"] > 0.99


def test_a_player_behind_a_wall_is_safer_than_one_behind_a_gap():
    def chance_of_blue(armies):
        return sr.evaluate(row(armies, neutral=["neutral"]), "handset")["blue"]

    walled, open_road = "r30 n1 n90 n1 b4 n90 g20 n1 n1", "r30 n1 n1 n1 b4 n90 g20 n1 n90"
    assert chance_of_blue(walled) > 2 * chance_of_blue(open_road)


def test_it_splits_its_armies_to_reach_both_halves_of_a_victim():
    position = classic(
        "g2",
        {"Brazil": "r1", "Kamchatka": "r1", "Argentina": "b5", "Japan": "b5"},
        ["red", "blue", "green"],
        cards={"red": 2, "blue": 4},
        sets_traded=12,
        to_place=22,
    )
    plan = sr.best_move(position, nodes=3000).plan
    assert {move["territory"] for move in plan[:2]} == {"Brazil", "Kamchatka"}


@EVALUATORS
def test_a_stack_far_inland_marches_to_the_front(evaluator):
    position = row("r30 r1 r1 r1 r1 b9 b9", phase="fortify")
    move = sr.best_move(position, nodes=2000, evaluator=evaluator).move
    assert move == {"type": "fortify", "from": "A", "to": "B", "armies": 29}


@pytest.mark.parametrize(
    ("fields", "target"),
    [
        ({"rules": "missions", "missions": {"red": {"destroy": "green"}}}, "Japan"),
        ({"rules": "missions", "missions": {"red": {"continents": ["Asia"]}}}, "Japan"),
        ({"rules": "capitals", "capitals": {"red": "Siam", "blue": "Ural", "green": "Alaska"}}, 0),
    ],
)
def test_it_goes_for_the_goal_in_force(fields, target):
    held = {"Asia": "r1", "Kamchatka": "r14", "Japan": "g6"}
    if not target:
        held["Alaska"] = "b6"
    position = classic("b2", held, ["red", "blue", "green"], phase="attack", **fields)
    assert attacks([sr.best_move(position, nodes=5000).move]) == [("Kamchatka", target or "Alaska")]


def test_it_spreads_its_armies_for_a_mission_that_counts_them():
    missions = {"red": {"territories": 6, "armies": 2}}
    position = row("r1 r1 r1 r2 r2 r2 b9 b9", rules="missions", missions=missions)
    assert play_turn(position, nodes=3000)[1].winner == "red"


def with_any_third(held):
    missions = {"red": {"continents": ["Europe", "Australia", "any"]}}
    rules = {"preset": "missions", "mission_deck": 14}
    held = {"Europe": "r1", "Australia": "r1", "Alaska": "g30"} | held
    players = ["red", "blue", "green"]
    return classic("b2", held, players, phase="attack", rules=rules, missions=missions)


def test_it_plans_a_mission_s_third_continent_with_the_other_two():
    position = with_any_third({"Western Europe": "r30", "Iceland": "b1", "Greenland": "r6"})
    best = sr.best_move(position, nodes=300).turns[0]
    assert best["aims"][0]["kind"] == "win"
    assert best["aims"][0]["chance"] > 0.9


def test_completing_two_continents_of_three_does_not_look_like_a_setback():
    short, whole = (
        sr.evaluate(with_any_third({"Great Britain": "r6", "Iceland": iceland}))["red"]
        for iceland in ("b1", "r1")
    )
    assert whole > short


def test_it_knows_three_defense_dice():
    def chance(dice):
        position = row("r11 b10", phase="attack", rules={"defense_dice": dice}, round=300)
        move = {"type": "attack", "from": "A", "to": "B"}
        result = sr.best_move(position, nodes=5000, compare=[move])
        return next(each["value"] for each in result.alternatives if each["move"] == move)

    assert chance(3) < chance(2) - 0.2


@pytest.mark.parametrize(
    ("armies", "is_reds"),
    [("r60 n900 b5 n900 g30 n1 n1 n1 n1 n1", 0), ("g60 n900 b5 n900 r30 n1 n1 n1 n1 n1", 1)],
)
def test_looking_ahead_sees_a_win_that_is_more_than_a_turn_away(armies, is_reds):
    race = row(armies, neutral=["neutral"], rules={"goal": {"territories": 6}}, phase="fortify")
    moves = [{"type": "end_turn"}]
    (found,) = sr.rollout(race, moves, games=40, rounds=2, evaluator="handset", workers=1)
    assert found.value == pytest.approx(is_reds, abs=0.05)


def test_looking_ahead_finds_the_fortification_that_stops_a_later_rival():
    fields = {"neutral": ["neutral"], "rules": {"goal": {"territories": 5}}, "phase": "fortify"}
    race = row("b99 n900 b9 r1 r30 r1 g20 g1 g1 g1", **fields)
    move = sr.best_move(race, nodes=20_000, evaluator="handset").move
    assert (move["from"], move["to"]) == ("E", "F")


def test_four_engines_break_a_stalemate():
    names = ["red", "blue", "green", "neutral"]
    start = row("r1 r400 b400 b400 g400 g400 n400 n1", players=names, round=150)
    bots = dict.fromkeys(names, sr.make_bot("expert", Limits(nodes=200)))
    assert sr.play_game(start, bots, 1).end.winner is not None
