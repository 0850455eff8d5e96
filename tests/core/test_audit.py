import pytest

import searchrisk as sr
from searchrisk._core.tools.audit import audit_game, audit_play
from tests.boards import classic, random_start


@pytest.mark.parametrize("seed", range(120))
def test_undo_keys_and_features_hold_through_a_random_game(seed):
    played, fault = audit_game(random_start(seed, seed % 3 > 0).game, seed, 3000)
    assert fault is None
    assert played > 0


@pytest.mark.parametrize("bot", ["random", "threshold", "fuzzy:hunter", "fuzzy:planner"])
def test_scripted_players_finish_their_games_and_break_no_rule(bot):
    policy = sr.make_bot(bot).policy
    for seed in range(90):
        played, fault = audit_play(random_start(seed, seed % 3 > 0).game, policy, seed, 10**6)
        assert fault is None
        assert 0 < played < 10**6


def test_they_hold_with_the_largest_stacks():
    position = classic("b1000000", {"Asia": "r1000000", "Peru": "r1"}, sets_traded=10**6)
    assert audit_game(position.game, 1, 60) == (60, None)


@pytest.mark.parametrize("seed", range(20))
def test_they_hold_under_the_rules_of_online_sites(seed):
    rules = {"fortify": "connected", "fortifies": 3, "through_teammates": False, "round_limit": 40}
    start = random_start(seed, True, kill_bonus=5, sets_rise="apart", **rules).game
    assert audit_game(start, seed, 3000)[1] is None
    for bot in "random", "threshold", "fuzzy:hunter":
        assert audit_play(start, sr.make_bot(bot).policy, seed, 10**6)[1] is None
