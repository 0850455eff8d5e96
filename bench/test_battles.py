"""The speed of battle odds, tables and forecasts."""

import numpy as np
import pytest

import searchrisk as sr
from searchrisk._core.battle.fights import sample_fights
from searchrisk._core.battle.forecast import repeat_forecasts
from searchrisk.battles.dice import Dice


@pytest.mark.parametrize("dice", [2, 3])
def test_win_table_of_1000(benchmark, dice):
    benchmark(sr.win_table, 1000, defense_dice=dice, out=np.ones((1001, 1001)))


@pytest.mark.parametrize("armies", [10, 1000])
def test_even_battle(benchmark, armies):
    benchmark(sr.odds, armies, armies)


def test_1000_v_1000_as_python_objects(benchmark):
    benchmark(lambda: sr.odds(1000, 1000).endings)


def test_100_v_five_tens(benchmark):
    benchmark(sr.odds, 100, [10] * 5)


def test_100_000_v_a_thousand_territories(benchmark):
    benchmark.pedantic(sr.odds, (100_000, [85] * 1000), rounds=3)


def test_fewest_attackers_against_1000(benchmark):
    benchmark(sr.fewest_attackers, 0.8, 1000)


@pytest.mark.parametrize("buckets", [(0, 1), (1, 1), (4, 2), (8, 4)], ids=str)
def test_2500_forecasts(benchmark, buckets):
    benchmark(repeat_forecasts, 50, *buckets)


def test_a_random_fight_of_a_million_rolls(benchmark):
    benchmark(sample_fights, Dice().model(), 2_000_000, 1_079_000, 1, 1, 0)
