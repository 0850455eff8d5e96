import math
import random
from collections import Counter
from itertools import product

import pytest

from searchrisk._core.battle.endings import can_end, list_endings
from searchrisk._core.battle.fights import sample_fights
from searchrisk.battles.dice import Dice
from tests import plain_battles


def with_model(dice, *battle):
    return Dice(defense_dice=dice).model(), *battle


def endings(*battle):
    found = list_endings(*with_model(*battle))
    return {(stack, defenders): chance for stack, defenders, chance in found}


@pytest.mark.parametrize("dice", [2, 3])
def test_small_battles_end_as_the_plain_chain_does(dice):
    for stack, defenders in product(range(2, 16), range(1, 15)):
        for stop_at in range(1, stack + 2):
            battle = dice, stack, defenders, stop_at
            assert endings(*battle) == pytest.approx(plain_battles.endings(*battle), 1e-12, 0)


@pytest.mark.parametrize(
    "battle", [(2, 300, 330, 1), (3, 480, 270, 1), (2, 400, 280, 100), (3, 30, 400, 2)]
)
def test_large_battles_end_as_the_plain_chain_does(battle):
    found, expected = endings(*battle), plain_battles.endings(*battle)
    assert found.keys() <= expected.keys()
    assert max(abs(found.get(left, 0) - chance) for left, chance in expected.items()) < 1e-14


@pytest.mark.parametrize(
    "battle", [(2, 10**6, 10**6, 1), (3, 170_000, 10**5, 9), (2, 10**6, 1, 1), (3, 2, 10**6, 1)]
)
def test_huge_battles_keep_all_their_probability(battle):
    assert math.fsum(endings(*battle).values()) == pytest.approx(1, abs=1e-11)


@pytest.mark.parametrize("battle", [(2, 9, 7, 1), (3, 40, 20, 1), (2, 30, 20, 12), (2, 5, 2, 4)])
def test_conquests_come_first_and_each_side_is_best_first(battle):
    found = list_endings(*with_model(*battle))
    assert found == sorted(found, key=lambda ending: (ending[1], -ending[0]))


def test_an_ending_is_possible_just_when_it_has_a_chance():
    rng = random.Random(1)
    for _ in range(250):
        stack, defenders = rng.randint(2, 45), rng.randint(1, 40)
        battle = rng.choice([2, 3]), stack, defenders, rng.choice([1, rng.randint(1, stack + 1)])
        lefts = product(range(-1, stack + 2), range(-1, defenders + 2))
        asked = with_model(*battle)
        assert {left for left in lefts if can_end(*asked, *left)} == endings(*battle).keys()


def test_an_ending_too_unlikely_for_a_float_is_still_possible():
    assert can_end(Dice().model(), 10**6, 10**6, 1, 10**6, 0)
    assert not can_end(Dice().model(), 10**6, 10**6, 1, 2, 1)


@pytest.mark.parametrize("battle", [(2, 8, 6, 1), (3, 9, 5, 4), (2, 6, 6, 5), (3, 2, 3, 1)])
def test_random_fights_follow_the_exact_chances(battle):
    fights = 40_000
    seen, expected = Counter(sample_fights(*with_model(*battle), fights, 7)), endings(*battle)
    assert seen.keys() == expected.keys()
    for left, chance in expected.items():
        assert abs(seen[left] - fights * chance) < 4.5 * math.sqrt(fights * chance)
