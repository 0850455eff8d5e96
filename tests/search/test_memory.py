"""A bot thinks by the turn, and keeps its plan."""

import pytest

import searchrisk as sr
from searchrisk.protocol.players import Players
from searchrisk.protocol.requests import MoveRequest
from tests.boards import likeliest, row

SWEEP = row("r40 b1 b1 b1 b1 b1 b1 g90 g1", phase="place")


def nodes_by_move(bot, position):
    spent = []
    while position.to_move == "red":
        before = bot.policy.nodes[0]
        position = likeliest(position, bot.move(position))
        spent.append(bot.policy.nodes[0] - before)
    return spent


def test_it_thinks_at_the_start_of_a_turn_and_then_follows_its_plan():
    spent = nodes_by_move(sr.make_bot("expert:turn_nodes=1000"), SWEEP)
    assert spent[0] > 100
    assert spent.count(0) >= len(spent) - 3 > 8


def test_it_thinks_again_where_the_dice_surprise_it():
    start, bot = row("r12 b1 b1 b8 g9", phase="attack"), sr.make_bot("expert:turn_nodes=1000")
    move = bot.move(start)
    assert move["type"] == "attack"
    before = bot.policy.nodes[0]
    bot.move(start.replay(move, result={"from": 4, "to": 0}))
    assert bot.policy.nodes[0] > before


@pytest.mark.parametrize("budget", [600, 3000])
def test_the_budget_for_a_turn_is_a_mean(budget):
    start = sr.Position.new(4, rules={"round_limit": 10}, seed=1)
    bots = {name: sr.make_bot(f"expert:turn_nodes={budget}") for name in start.players}
    sr.play_game(start, bots, 1)
    assert 0.7 < max(bot.policy.nodes[0] for bot in bots.values()) / (10 * budget) < 1.1


def test_a_position_that_cannot_follow_the_last_starts_afresh():
    bot = sr.make_bot("expert:turn_nodes=500")
    first = nodes_by_move(bot, SWEEP)
    assert nodes_by_move(bot, SWEEP) == first


def test_requests_with_the_same_game_share_a_plan_and_others_do_not():
    def ask(position, game):
        request = MoveRequest(position=position.to_dict(), turn_nodes=500, game=game)
        return request.answer(players)["move"]

    with Players() as players:
        after = likeliest(SWEEP, ask(SWEEP, "one"))
        (seated,) = players._seated.values()
        spent = seated.policy.nodes[0]
        assert after.legal_move(ask(after, "one"))
        assert seated.policy.nodes[0] == spent
        ask(after, "two"), ask(after, None)
        assert len(players._seated) == 2


def test_a_match_takes_a_budget_for_the_turn():
    result = sr.match(["expert", "random"], 4, turn_nodes=100, seed=1, workers=1)
    assert result.wins[0] == 4
    with pytest.raises(sr.InputError, match="turn_time: expected seconds"):
        sr.match(["expert", "random"], 2, turn_time=-1)
