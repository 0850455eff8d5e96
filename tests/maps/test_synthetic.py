from itertools import combinations

import pytest

from searchrisk import InputError
from searchrisk.maps import load_map
from searchrisk.maps.oddities import find_oddities
from searchrisk.maps.synthetic import random_map


@pytest.mark.parametrize("size", [6, 7, 10, 13, 42, 255, 1024])
def test_a_random_map_is_connected_with_contiguous_continents(size):
    for seed in range(2 + 300 // size):
        board = random_map(size, seed)
        assert len(board.territories) == size
        assert load_map(board.to_dict()) == board
        assert {oddity.kind for oddity in find_oddities(board)} <= {"one-territory continent"}


def test_no_borders_cross():
    def side(a, b, c):
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])

    for seed in range(30):
        board = random_map(10 + seed, seed)
        at = board.coordinates
        lines = [(at[a], at[b]) for a, near in enumerate(board.borders) for b in near if a < b]
        for (a, b), (c, d) in combinations(lines, 2):
            assert side(a, b, c) * side(a, b, d) >= 0 or side(c, d, a) * side(c, d, b) >= 0


def test_the_seed_fixes_the_map_and_seeds_vary_its_density():
    assert random_map(42, 5) == random_map(42, 5) != random_map(42, 6)
    degrees = [sum(map(len, random_map(150, seed).borders)) / 150 for seed in range(40)]
    assert 2.99 < min(degrees) < 3.3
    assert 5.1 < max(degrees) < 5.51


@pytest.mark.parametrize("continents", [1, 7, 30])
def test_the_number_of_continents_can_be_chosen(continents):
    assert len(random_map(30, 0, continents).continents) == continents


@pytest.mark.parametrize("arguments", [(5, 0), (1025, 0), (30, 0, 31), (30, 0, 0)])
def test_a_size_out_of_range_is_refused(arguments):
    with pytest.raises(InputError, match="expected"):
        random_map(*arguments)
