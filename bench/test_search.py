"""Times the search and the calls around it. bench/search_figures.py has the longer measures."""

import json

import numpy as np
import pytest

import searchrisk as sr
from searchrisk import protocol
from searchrisk.benchmark import game_positions, measure
from searchrisk.maps.synthetic import random_map
from searchrisk.search import Limits

SIZES = pytest.mark.parametrize("size", [10, 42, 255, 1000])


def board(size):
    return sr.load_map("classic") if size == 42 else random_map(size, 901)


def attack_position(size):
    start = sr.Position.new(4, board(size), seed=1)
    return start.apply(start.legal_moves()[2])


@pytest.mark.parametrize("evaluator", [None, "handset"])
def test_search_100_000_nodes(benchmark, evaluator):
    positions = [each for each in game_positions() if each.phase == "place"][:5]
    speed = benchmark(measure, positions, Limits(nodes=20_000), evaluator=evaluator)
    assert speed.nodes > 50_000


@SIZES
def test_protocol_request_with_the_least_search(benchmark, size):
    line = json.dumps({"position": attack_position(size).to_dict(), "nodes": 1}).encode()
    assert "move" in benchmark(protocol.answer, line)


@SIZES
def test_apply_an_attack(benchmark, size):
    position = attack_position(size)
    move = position.legal_moves()[0]
    assert benchmark(position.apply, move, np.random.default_rng(1)) != position


@SIZES
def test_legal_moves(benchmark, size):
    assert benchmark(attack_position(size).legal_moves)


@SIZES
def test_from_dict(benchmark, size):
    position = attack_position(size)
    assert benchmark(sr.Position.from_dict, position.to_dict()) == position
