"""What the evaluator must not depend on."""

import pytest

import searchrisk as sr
from searchrisk.benchmark import game_positions, reordered


def test_the_order_of_the_territories_does_not_change_the_chances():
    for seed, position in enumerate(list(game_positions(seed=3))[::2]):
        other = reordered(position, seed)
        assert other.game.armies != position.game.armies
        assert sr.evaluate(other) == pytest.approx(sr.evaluate(position), abs=1e-3)
