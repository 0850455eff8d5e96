import pytest

from searchrisk._core.players.random_policy import RandomPolicy
from searchrisk._core.tools.audit import audit_game, audit_play
from tests.boards import classic, random_start


@pytest.mark.parametrize("seed", range(120))
def test_undo_keys_and_features_hold_through_a_random_game(seed):
    played, fault = audit_game(random_start(seed).game, seed, 3000)
    assert fault is None
    assert played > 0


def test_random_players_finish_their_games_and_break_no_rule():
    for seed in range(60):
        played, fault = audit_play(random_start(seed).game, RandomPolicy(), seed, 10**6)
        assert fault is None
        assert 0 < played < 10**6


def test_they_hold_with_the_largest_stacks():
    position = classic("b1000000", {"Asia": "r1000000", "Peru": "r1"}, sets_traded=10**6)
    assert audit_game(position.game, 1, 60) == (60, None)
