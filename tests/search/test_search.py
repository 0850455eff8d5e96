import signal
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import searchrisk as sr
from searchrisk.maps.synthetic import random_map
from tests.boards import attack, classic, end_of_plan, random_walk, row

MIDGAME = sr.Position.load("examples/midgame.json")


def answer(position, **limits):
    return sr.best_move(position, **limits).to_dict() | {"time": 0}


@pytest.mark.parametrize("seed", range(40))
def test_every_phase_and_rule_gets_a_sound_answer(seed):
    for step, (position, _) in enumerate(random_walk(seed, 300)):
        if step % 13 != seed % 13:
            continue
        result = sr.best_move(position, nodes=(1, 300, 1500, 9000)[step % 4])
        values = [each["value"] for each in result.alternatives]
        assert result.move == result.plan[0] == result.alternatives[0]["move"]
        assert values == sorted(values, reverse=True)
        assert 0 <= values[0] == result.win_probability[position.to_move] <= 1
        assert sum(result.win_probability.values()) == pytest.approx(1)
        for each in result.alternatives:
            position.legal_move(each["move"])
        assert (result.turns[0]["plan"], result.turns[0]["value"]) == (result.plan, values[0])
        for turn in result.turns:
            assert 0 <= turn["value"] <= values[0]
            assert turn["summary"].endswith(".")
            end_of_plan(position, turn["plan"])


def test_a_node_limit_gives_the_same_answer_whatever_came_before():
    first = answer(MIDGAME, nodes=20_000)
    answer(sr.Position.new(3, seed=1), nodes=200_000)
    answer(MIDGAME, depth=2, exact=True)
    assert answer(MIDGAME, nodes=20_000) == first
    assert 19_000 < first["nodes"] < 20_100


def test_searches_from_several_threads_do_not_disturb_each_other():
    positions = [sr.Position.new(2 + seed % 5, seed=seed) for seed in range(24)]
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda position: answer(position, nodes=5000), positions))
    assert together == [answer(position, nodes=5000) for position in positions]


def test_more_threads_reach_the_depth_with_much_the_same_value():
    one, four = (sr.best_move(MIDGAME, depth=2, threads=threads) for threads in (1, 4))
    assert four.depth == one.depth == 2
    assert four.alternatives[0]["value"] == pytest.approx(one.alternatives[0]["value"], abs=0.08)


def test_it_never_sees_the_others_cards_or_missions():
    def answer_with(hand, mission):
        secrets = {"cards": {"blue": hand}, "missions": {"blue": mission}, "rules": "missions"}
        return answer(classic("b2", {"Asia": "r3"}, **secrets), nodes=60_000)

    assert answer_with(["wild"] * 3, {"territories": 31}) == answer_with(3, {"destroy": "red"})


def test_it_never_trades_an_unknown_card_but_counts_on_a_trade_after_a_kill():
    position = row("r9 b1 g14 g1", cards={"red": 5})
    with pytest.raises(sr.InputError, match="must trade a set first"):
        sr.best_move(position, nodes=2000)

    def chance(victims_cards):
        cards = {"red": 2, "blue": victims_cards}
        position = row("r9 b1 g20 g1", phase="attack", cards=cards, sets_traded=10)
        return sr.best_move(position, nodes=5000).win_probability["red"]

    assert chance(4) > 0.9 > chance(0)


def test_a_compared_move_gets_a_value_however_poor_it_is():
    poor = attack("A", "B", stop_at=2)
    result = sr.best_move(row("r4 b30 b1", phase="attack"), nodes=50, compare=[poor])
    assert poor in [each["move"] for each in result.alternatives]


@pytest.mark.parametrize("exact", [False, True])
def test_the_largest_map_and_stacks_are_searched(exact):
    data = sr.Position.new(8, random_map(1024, 1), {"fortify": "connected"}, seed=1).to_dict()
    for holding in list(data["territories"].values())[::50]:
        holding["armies"] = 1_000_000
    position = sr.Position.from_dict(data)
    assert position.apply(sr.best_move(position, nodes=3000, exact=exact).move).round == 1


def test_exact_search_keeps_to_its_limit_among_a_million_placements():
    position = classic("b3", {"Asia": "r3"}, to_place=300_000)
    assert sr.best_move(position, nodes=100, exact=True).nodes < 200


@pytest.mark.parametrize(
    ("stacks", "fields"),
    [
        ("r900000", {"phase": "fortify"}),
        ("r1", {"cards": {"red": ["cavalry"] * 3}, "sets_traded": 100_000}),
    ],
)
def test_exact_search_refuses_millions_of_moves(stacks, fields):
    position = classic(stacks, {"Peru": "b1"}, **fields)
    with pytest.raises(sr.InputError, match="too many moves"):
        sr.best_move(position, depth=2, exact=True)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_signal_stops_a_search_that_would_never_end(threads):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, 0.05)
    try:
        with pytest.raises(KeyboardInterrupt):
            sr.best_move(MIDGAME, depth=60, exact=True, threads=threads)
    finally:
        signal.signal(signal.SIGALRM, before)
    assert sr.best_move(MIDGAME, nodes=100).nodes >= 100


def test_a_signal_handler_s_own_exception_comes_out_of_a_bot():
    def time_out(*_):
        raise TimeoutError("mine")

    bot = sr.make_bot("expert:time=60")
    before = signal.signal(signal.SIGALRM, time_out)
    try:
        for play in (
            lambda: bot.move(MIDGAME),
            lambda: sr.play_game(MIDGAME, dict.fromkeys(MIDGAME.players, bot), 1),
        ):
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            with pytest.raises(TimeoutError, match="mine"):
                play()
    finally:
        signal.signal(signal.SIGALRM, before)


def test_a_search_that_ends_early_reports_the_depth_that_it_reached():
    position = row("r3 b1 b9", phase="attack")
    depths = {sr.best_move(position, depth=depth, nodes=3000).depth for depth in (50, 99, 100)}
    assert len(depths) == 1
    assert depths.pop() < 50


def test_any_bot_can_be_asked_for_its_move():
    result = sr.best_move(MIDGAME, bot="fuzzy:berserker")
    assert result.move == sr.make_bot("fuzzy:berserker").move(MIDGAME)
    assert sum(result.win_probability.values()) == pytest.approx(1)


def test_numpy_numbers_are_limits_too():
    assert answer(MIDGAME, nodes=np.int64(500)) == answer(MIDGAME, nodes=500)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"time": 0}, "time: expected seconds"),
        ({"time": float("nan")}, "time: expected seconds"),
        ({"depth": 101}, "depth: must be from 1 to 100"),
        ({"nodes": 1.5}, "nodes: expected a whole number"),
        ({"threads": True}, "threads: expected a whole number"),
        ({"exact": "yes"}, "exact: expected true or false"),
        ({"bot": "exprt"}, "did you mean 'expert'"),
        ({"evaluator": "nowhere.weights"}, "cannot read"),
        ({"compare": [{"type": "end_turn"}]}, "illegal move"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(sr.InputError, match=message):
        sr.best_move(MIDGAME, **options)


def test_a_finished_game_has_no_move():
    with pytest.raises(sr.InputError, match="the game is over"):
        sr.best_move(row("r1 r1", players=["red", "blue"]))


def test_rollouts_agree_with_the_odds_and_repeat():
    position = row("r11 b10", phase="attack", rules={"cards": "none"}, round=300)
    moves = [{"type": "end_attack"}, attack("A", "B")]
    stop, fight = sr.rollout(position, moves, games=300, workers=1)[:2]
    assert sr.rollout(position, moves, games=300, workers=2) == [stop, fight]
    if stop.move != moves[0]:
        stop, fight = fight, stop
    assert fight.value == pytest.approx(sr.odds(10, 10).win, abs=0.02)  # a tie goes to red too
    assert fight.error < 0.02  # with the luck left in, it would be 0.029


def test_a_rollout_of_named_moves_can_include_the_advised_one():
    position, stop = row("r30 b2", phase="attack"), {"type": "end_attack"}
    found = sr.rollout(position, [stop], with_advised=True, games=2, rounds=1, workers=1)
    assert sorted(each.move["type"] for each in found) == ["attack", "end_attack"]
