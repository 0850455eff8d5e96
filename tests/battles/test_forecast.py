import random
from itertools import product

import numpy as np
import pytest

from searchrisk._core.battle.endings import list_endings
from searchrisk._core.battle.forecast import forecast_losses, forecast_win, list_buckets
from searchrisk.battles.dice import Dice

EVEN_ODDS = {Dice().model(): 0.853, Dice(defense_dice=3).model(): 1.71}
pytestmark = pytest.mark.parametrize("dice", EVEN_ODDS, ids=["two dice", "three dice"])


def varied_battles(dice):
    """(attackers, defenders): small, around the table's edge, lopsided, and large but close."""
    rng = random.Random(dice.number + 2)
    yield from product([1, 2, 3, 4, 5, 8, 9, 13, 30, 39, 40, 63, 64, 65, 127, 128, 5000], repeat=2)
    for _ in range(250):
        yield rng.randint(1, 20), rng.randint(1, 12)
        yield rng.randint(1, 140), rng.randint(1, 110)
    for defenders in [200, 1000, 30_000]:
        for deviations in range(-8, 9):
            even = defenders * EVEN_ODDS[dice]
            yield round(even + deviations * even**0.5), defenders


def sides(endings):
    """For conquests and for defeats: the chances, and the winner's armies left."""
    rows = np.array([(*ending, 0)[:4] for ending in endings])
    won, held = rows[rows[:, 1] == 0], rows[rows[:, 1] > 0]
    return (won[:, 2], won[:, 0] + won[:, 3]), (held[:, 2], held[:, 1] - held[:, 3])


def mean_and_spread(chances, armies):
    mean = np.average(armies, weights=chances)
    return mean, np.average((armies - mean) ** 2, weights=chances) ** 0.5


def test_the_win_chance_is_exact_when_small_and_close_when_large(dice):
    for attackers, defenders in varied_battles(dice):
        exact = sides(list_endings(dice, attackers + 1, defenders, 1))[0][0].sum()
        error = 1e-7 if max(attackers, defenders) < 64 else 0.005
        assert forecast_win(dice, attackers, defenders) == pytest.approx(exact, abs=error)


def test_a_side_with_no_armies_loses(dice):
    for armies in 1, 63, 64, 3_000_000:
        assert forecast_win(dice, armies, 0) == forecast_win(dice, armies, -1) == 1
        assert forecast_win(dice, 0, armies) == forecast_win(dice, -1, armies) == 0
    assert forecast_win(dice, 0, 0) == 0


@pytest.mark.parametrize("defenders", [1, 2, 3, 10, 63, 64, 1000])
def test_expected_losses_are_those_of_an_overwhelming_stack(dice, defenders):
    left, _ = mean_and_spread(*sides(list_endings(dice, 9000, defenders, 1))[0])
    assert forecast_losses(dice, defenders) == pytest.approx(9000 - left, rel=1e-5)


@pytest.mark.parametrize("most", [(1, 1), (2, 2), (4, 3), (8, 4)])
def test_buckets_keep_each_sides_chance_mean_and_spread(dice, most):
    for attackers, defenders in varied_battles(dice):
        buckets = list_buckets(dice, attackers + 1, defenders, *most)
        assert buckets == sorted(buckets, key=lambda bucket: (bucket[1], -bucket[0]))
        assert sum(bucket[2] for bucket in buckets) == pytest.approx(1, abs=1e-5)
        for stack, left, chance, _ in buckets:
            assert chance > 0
            assert (stack == 1 and 1 <= left <= defenders) or (0 == left < stack - 1 <= attackers)
        exact = sides(list_endings(dice, attackers + 1, defenders, 1))
        for limit, merged, true in zip(most, sides(buckets), exact, strict=True):
            assert len(merged[0]) <= limit
            check_side(merged, true, limit, tabled=max(attackers, defenders) < 64)


def check_side(merged, true, limit, tabled):
    assert merged[0].sum() == pytest.approx(true[0].sum(), abs=1.1e-4 if tabled else 0.005)
    if true[0].sum() < (1e-4 if tabled else 0.005):
        return
    mean, spread = mean_and_spread(*merged)
    true_mean, true_spread = mean_and_spread(*true)
    assert mean == pytest.approx(true_mean, abs=1e-4 if tabled else 0.2 * true_spread)
    assert {1: 0, 2: 0.7, 3: 0.78}.get(limit, 0.82) <= (spread + 0.01) / (true_spread + 0.01) < 1.2
    if tabled and len(true[0]) <= limit:
        assert merged[0] == pytest.approx(true[0], rel=2e-4)
        assert merged[1] == pytest.approx(true[1], abs=1e-3)


@pytest.mark.parametrize("battle", [(3_000_000, 1), (2, 3_000_000), (3_000_000, 2_000_000)])
def test_buckets_hold_at_millions_of_armies(dice, battle):
    buckets = list_buckets(dice, *battle, 8, 4)
    assert sum(bucket[2] for bucket in buckets) == pytest.approx(1, abs=1e-5)
    assert all(abs(bucket[3]) <= 0.5 for bucket in buckets)
