"""Whole turns: how they are compared, and what is said of them."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk.cli import main
from searchrisk.search.typed_moves import parse_move
from searchrisk.search.wording import describe_turn
from tests.boards import attack, classic, random_walk, row

FOLDER = Path(__file__).with_name("advice")
MIDGAME = sr.Position.load("examples/midgame.json")
LIMITS = pytest.mark.parametrize("nodes", [100_000, 300_000])


def stored(name):
    folder = Path("examples") if name == "trade-then-kill" else FOLDER
    return sr.Position.load(folder / f"{name}.json")


def aims(turn):
    return {(aim["kind"], aim["target"]): aim["chance"] for aim in turn["aims"]}


def entry(analysis, kind):
    return next(each for each in analysis.alternatives if each["move"]["type"] == kind)


@LIMITS
@pytest.mark.parametrize("name", ["long-shot", "finish-australia"])
def test_it_takes_the_continent_before_any_long_shot(name, nodes):
    best = sr.best_move(stored(name), nodes=nodes).turns[0]
    assert aims(best)["take_continent", "Australia"] > 0.85
    assert "take Australia (" in best["summary"].replace("Take", "take")
    assert next(chance for chance in best["odds"] if chance is not None) > 0.5


@LIMITS
def test_it_goes_straight_for_the_mission(nodes):
    found = sr.best_move(stored("mission-first"), nodes=nodes)
    assert found.move["to"] == "Western Australia"
    assert aims(found.turns[0])["win", None] > 0.85


@LIMITS
@pytest.mark.parametrize("name", ["trade-first", "trade-then-kill"])
def test_a_trade_comes_first_and_costs_nothing_in_a_turn_that_trades(name, nodes):
    found = sr.best_move(stored(name), nodes=nodes)
    trading = next(turn for turn in found.turns if "Trade" in turn["summary"])
    assert trading["plan"][0]["type"] == "trade"
    assert entry(found, "trade")["value"] == trading["value"]
    assert entry(found, "place")["value"] >= trading["value"]


def test_a_placement_before_a_trade_is_worth_the_turn_that_can_still_follow():
    position, early = stored("trade-then-kill"), {"type": "place", "territory": "North Africa"}
    found = sr.best_move(position, nodes=100_000, compare=[early | {"armies": 1}])
    (compared,) = (each for each in found.alternatives if each["move"] == early | {"armies": 1})
    assert compared["value"] >= found.turns[0]["value"] - compared["cost_margin"]
    assert "eliminate green for 4 cards" in found.turns[0]["summary"]


@LIMITS
def test_a_rival_s_stack_stays_blocked(nodes):
    position = stored("card-block")
    held = position.apply(sr.best_move(position, nodes=nodes).move).territories
    assert held["Siam"]["armies"] > held["Indonesia"]["armies"]


def test_a_plan_places_once_on_each_territory():
    places = [move["territory"] for move in sr.best_move(stored("setup"), nodes=100_000).plan]
    assert len(places) == len(set(places))


@LIMITS
def test_a_rival_s_known_mission_is_blocked(nodes):
    missions = {"red": {"territories": 24}, "blue": {"continents": ["North America", "Africa"]}}
    data = stored("known-mission").to_dict() | {"missions": missions}
    known = sr.best_move(sr.Position.from_dict(data | {"revealed": ["blue"]}), nodes=nodes)
    assert not [each for each in known.threats if each["kind"] == "win" and each["chance"] > 0.5]
    secret = sr.Position.from_dict(data)
    assert (
        known.win_probability["blue"] != sr.best_move(secret, nodes=nodes).win_probability["blue"]
    )


@pytest.mark.parametrize("seed", [5, 6])  # in the first, the search itself would only sit still
def test_taking_a_card_and_sitting_still_are_among_the_turns(seed):
    position = sr.Position.new(4, seed=seed)
    turns = sr.best_move(position, nodes=100_000).turns
    conquests = {sum(move["type"] == "occupy" for move in turn["plan"]) for turn in turns}
    assert {0, 1} <= conquests
    assert len({turn["summary"] for turn in turns}) == len(turns)


def test_ways_to_the_same_end_are_told_apart():
    summaries = [
        each["summary"] for each in sr.best_move(stored("mission-first"), nodes=100_000).turns
    ]
    assert sum(summary.startswith("Win the game") for summary in summaries) > 1
    assert len(set(summaries)) == len(summaries)


def test_a_likely_and_an_unlikely_conquest_read_as_a_list():
    plan = [attack("A", "B"), {"type": "occupy", "armies": 3}, attack("B", "C")]
    assert describe_turn(row("r5 b1 b4", phase="attack"), plan, [0.9, None, 0.2]) == (
        "Take B (90%), and try to take C (20%, so expected to fail)."
    )


def test_a_threat_names_who_could_do_what():
    position = row("r2 b30 g9 g9", phase="fortify", cards={"red": 3})
    threat = sr.best_move(position, nodes=500).threats[0]
    assert (threat["player"], threat["kind"], threat["target"]) == ("blue", "eliminate", "red")
    assert threat["summary"] == "blue could eliminate red for 3 cards (over 99%)."


def test_a_step_that_is_expected_to_fail_says_so():
    position = row("r4 b6", phase="attack", round=300)
    best = sr.best_move(position, nodes=2000).turns[0]
    assert best["odds"][0] == pytest.approx(sr.odds(3, 6).win, abs=1e-6)
    assert "expected to fail" in best["summary"]


def test_more_nodes_narrow_the_margin_and_too_few_say_so():
    short, middle, long = (sr.best_move(MIDGAME, nodes=n) for n in (1000, 30_000, 400_000))
    assert (short.cut_short, middle.cut_short, long.cut_short) == (True, False, False)
    assert long.margin < middle.margin


def late_duel():
    """Red wins by going on. After a stop, blue's stack decides."""
    held = {"Alaska": "r600", "Peru": "r1", "New Guinea": "b400"}
    return classic("b1", held, phase="attack", round=130, conquered=True)


@pytest.mark.parametrize("nodes", [30_000, 100_000])
def test_a_sure_win_is_not_outranked_or_marked_down_by_the_look_past_other_turns(nodes):
    found = sr.best_move(late_duel(), nodes=nodes, compare=[{"type": "end_attack"}])
    assert aims(found.turns[0])["win", None] > 0.99
    assert found.win_probability["red"] > 0.99


def test_a_bot_ends_a_standoff_but_advice_keeps_to_the_chances():
    held = {"North America": "r1", "Asia": "b1", "Alaska": "r900", "Kamchatka": "b900"}
    players = ["red", "blue", "green"]
    standoff = classic("g1", held | {"Peru": "g900"}, players, phase="attack", round=200)
    ruin, bot, position = attack("Alaska", "Kamchatka"), sr.make_bot("expert:nodes=3000"), standoff
    assert bot.move(position)["to"] == "Kamchatka"
    found = sr.best_move(standoff, nodes=10_000, compare=[ruin])
    values = {str(each["move"]): each["value"] for each in found.alternatives}
    assert "Kamchatka" not in [move.get("to") for move in found.plan if move["type"] == "attack"]
    assert entry(found, "end_attack")["value"] > 0.2 > 0.05 > values[str(ruin)]


def test_two_threads_look_ahead_to_much_the_same_value():
    one, two = (sr.best_move(MIDGAME, nodes=200_000, threads=count) for count in (1, 2))
    assert abs(one.turns[0]["value"] - two.turns[0]["value"]) < 2 * (one.margin + two.margin)


def test_an_attack_stops_where_going_on_would_lose_the_continent():
    held = {"Australia": "r1", "Indonesia": "r16", "Siam": "b9", "India": "b9"}
    position = classic("g2", held, ["red", "blue", "green"], phase="attack")
    found = sr.best_move(position, nodes=3000, compare=[attack("Indonesia", "Siam")])
    assert found.move["type"] == "end_attack" or 1 < found.move["stop_at"] < 15


@pytest.mark.parametrize(("stack", "defenders", "stop"), [(30, 30, 12), (9, 8, 4), (90, 99, 40)])
def test_a_pause_in_an_attack_that_must_go_on_changes_nothing(stack, defenders, stop):
    """The game ends with this turn, and red leads only if it takes B."""
    position = row(f"b1 b{defenders} r{stack}", phase="attack", round=300, to_move="red")
    position = sr.Position.from_dict(position.to_dict() | {"players": ["blue", "red"]})
    move = attack("C", "B", stop_at=stop)
    found = sr.best_move(position, nodes=3000, compare=[move])
    (listed,) = (each for each in found.alternatives if each["move"] == move)
    assert listed["value"] == pytest.approx(sr.odds(stack - 1, defenders).win, abs=0.02)


def test_stops_are_chosen_for_every_turn_and_for_later_battles_too():
    turns = [
        (rank, [move for move in turn["plan"] if move["type"] == "attack"])
        for seed in range(6)
        for rank, turn in enumerate(sr.best_move(sr.Position.new(3, seed=seed), nodes=30_000).turns)
    ]
    assert any("stop_at" in move for rank, attacks in turns if rank for move in attacks[:1])
    assert any("stop_at" in move for _, attacks in turns for move in attacks[1:])


@pytest.mark.parametrize("bots", [["easy", "random"], ["medium", "easy"], ["hard", "easy"]])
def test_a_level_beats_those_below_it(bots):
    assert 45 < sr.match(bots, games=80, seed=1, workers=1, nodes=1000).wins[0] < 78


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_a_weaker_level_makes_no_hopeless_attack(level):
    start = sr.Position.new(4, rules={"round_limit": 12}, seed=1)
    bots = dict.fromkeys(start.players, sr.make_bot(level))
    record = sr.Record(start, steps=sr.play_game(start, bots, 1, keep_steps=True).steps)
    chances = [
        sr.odds(
            *(
                position.territories[step.move[key]]["armies"] - (key == "from")
                for key in ("from", "to")
            )
        ).win
        for position, step in zip(record.positions(), record.steps, strict=False)
        if step.move["type"] == "attack"
    ]
    assert len(chances) > 20
    assert min(chances) > 0.3


@pytest.mark.parametrize("seed", range(6))
def test_any_move_can_be_typed_as_the_advice_words_it(seed):
    for position, move in random_walk(seed, 150):
        if not {"rolls", "bonus"} & set(move):
            assert parse_move(position, sr.describe_move(move)) == move


def test_a_move_may_be_typed_loosely_or_as_json():
    whole = {"type": "place", "territory": "Central America", "armies": 6}
    for text in ("put all on central america", " Place  6 on Central America.", json.dumps(whole)):
        assert parse_move(MIDGAME, text) == whole
    with pytest.raises(sr.InputError, match="write it as the advice does"):
        parse_move(MIDGAME, "go north")


def test_the_command_says_why_and_compares():
    options = ["examples/midgame.json", "--nodes=30000", "--compare", "put 2 on Egypt"]
    text = CliRunner().invoke(main, ["move", *options]).stdout
    assert "Place 2 armies on Egypt" in text.partition("Compared")[2]
    assert "Other turns" in text
    assert " ± " in text
