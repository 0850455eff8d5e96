"""Markers are matched to territories by their places alone."""

import random

import numpy as np
import pytest

import searchrisk as sr
from searchrisk.pictures.matching import match_markers
from tests.pictures import screens
from tests.shared import DATA, needs_data

CLASSIC = sr.load_map("classic")
BOX = 100, 50, 1500, 850


def places(board, seed=0, **view):
    return screens.lay_out(random.Random(seed), board, BOX, **view) @ [1, 1j]


def match(points, board):
    return match_markers(points, np.zeros(len(points)), board)


@pytest.mark.parametrize("count", [12, 50, 200])
@pytest.mark.parametrize(("tilt", "turn"), [(0, 0), (0.3, 0), (0.15, 0.5)])
def test_a_map_is_found_under_any_tilt_and_among_other_numbers(count, tilt, turn):
    board = screens.scattered_map(random.Random(count), count)
    found = match(np.append(places(board, tilt=tilt, turn=turn), 1900 + 20j), board)
    assert found.pairing.tolist() == list(range(count))
    assert found.certainty.min() > 0.95


def test_a_part_of_a_map_is_found_and_the_rest_is_expected_out_of_sight():
    board = screens.scattered_map(random.Random(1), 70)
    points = places(board, tilt=0.2)
    shown = np.flatnonzero(points.real < 700)
    found = match(points[shown], board)
    assert np.flatnonzero(found.pairing >= 0).tolist() == shown.tolist()
    assert found.pairing[shown].tolist() == list(range(len(shown)))
    assert abs(found.expected - points).max() < 15


@pytest.mark.parametrize("seed", range(6))
def test_the_classic_board_is_found_in_other_drawings(seed):
    found = match(places(CLASSIC, seed, tilt=seed / 25, redrawn=0.12), CLASSIC)
    assert found.pairing.tolist() == list(range(42))


@needs_data
@pytest.mark.parametrize("name", ["domination-luca", "domination-risk", "conquest-world"])
def test_the_classic_board_is_found_in_real_drawings(name):
    board = sr.load_map(DATA / "maps" / f"{name}.map")
    found = match(places(board), CLASSIC)
    for territory, marker in enumerate(found.pairing):
        named = CLASSIC.territory_names.matches(board.territories[marker])
        assert list(named) in ([territory], [])  # two names are misspelt


@pytest.mark.parametrize("seed", range(8))
def test_another_map_of_that_size_is_not_taken_for_the_classic_board(seed):
    assert match(places(screens.scattered_map(random.Random(seed), 42)), CLASSIC) is None


def test_two_markers_that_could_change_places_are_uncertain():
    points = places(CLASSIC, redrawn=0.1)
    pair = [CLASSIC.territories.index(name) for name in ("Western Australia", "Eastern Australia")]
    points[pair] = points[pair].mean() + np.array([-25j, 25j])
    assert match(points, CLASSIC).certainty[pair].max() < 0.95
