import math
from dataclasses import replace
from itertools import combinations
from statistics import mean

import pytest

from searchrisk.maps import load_map
from searchrisk.maps.layout import layout, spacing
from searchrisk.maps.synthetic import random_map

CLASSIC = load_map("classic")


def graph(count, edges):
    borders = {a: [b for source, b in edges if source == a] for a in range(count)}
    return load_map(
        {"continents": {"A": {"bonus": 1, "territories": list(borders)}}, "borders": borders}
    )


BOARDS = {
    "classic": CLASSIC,
    "pair": graph(2, [(0, 1)]),
    "star": graph(60, [(0, t) for t in range(1, 60)]),
    "path": graph(80, [(t, t + 1) for t in range(79)]),
    "complete": graph(12, list(combinations(range(12), 2))),
    "islands": graph(9, [(0, 1), (2, 3)]),
    "one spot": replace(CLASSIC, coordinates=((5.0, 5.0),) * 42),
    "outlier": replace(CLASSIC, coordinates=((0.0, 0.0),) * 41 + ((1e9, 0.0),)),
    "large": replace(random_map(255, 1), coordinates=None),
}


@pytest.mark.parametrize("name", BOARDS)
@pytest.mark.parametrize(
    ("box", "roomy"), [((1000, 600), False), ((1, 3), False), ((1000, 600), True)]
)
def test_territories_stay_apart_and_inside_the_box(name, box, roomy):
    points = layout(BOARDS[name], *box, roomy=roomy)
    gap = spacing(BOARDS[name], *box) * (1 - 1e-9)
    assert len(points) == len(BOARDS[name].territories)
    assert min(math.dist(a, b) for a, b in combinations(points, 2)) >= gap
    assert min(min(x, y, box[0] - x, box[1] - y) for x, y in points) >= gap / 2


def test_coordinates_keep_their_shape():
    pairs = zip(combinations(layout(CLASSIC), 2), combinations(CLASSIC.coordinates, 2), strict=True)
    scales = [math.dist(*drawn) / math.dist(*given) for drawn, given in pairs]
    assert min(scales) == pytest.approx(max(scales))


@pytest.mark.parametrize("board", [replace(CLASSIC, coordinates=None), BOARDS["large"]])
def test_without_coordinates_neighbours_are_drawn_close(board):
    points = layout(board)
    borders = [
        math.dist(points[a], points[b]) for a, near in enumerate(board.borders) for b in near
    ]
    assert mean(borders) < 0.3 * mean(math.dist(a, b) for a, b in combinations(points, 2))
