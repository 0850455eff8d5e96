"""Times the search. bench/search_figures.py has the longer measures."""

import pytest

from searchrisk.benchmark import game_positions, measure
from searchrisk.search import Limits


@pytest.mark.parametrize("evaluator", [None, "handset"])
def test_search_100_000_nodes(benchmark, evaluator):
    positions = [each for each in game_positions() if each.phase == "place"][:5]
    speed = benchmark(measure, positions, Limits(nodes=20_000), evaluator=evaluator)
    assert speed.nodes > 50_000
