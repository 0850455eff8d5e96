"""Times loading, laying out and generating maps."""

from dataclasses import replace

import pytest

from searchrisk.maps import load_map
from searchrisk.maps.layout import layout
from searchrisk.maps.synthetic import random_map

pytestmark = pytest.mark.parametrize("size", [42, 255, 1024])


def test_repeated_inline_map(benchmark, size):
    benchmark(load_map, random_map(size, 0).to_dict())


def test_layout_from_borders(benchmark, size):
    board = replace(random_map(size, 0), coordinates=None)
    benchmark.pedantic(layout.__wrapped__, (board,), rounds=3)


def test_random_map(benchmark, size):
    benchmark(random_map, size, 0)
