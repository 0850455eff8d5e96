"""The land before it is divided: where territories lie, and which could share a border."""

import math
import random
from typing import NamedTuple

from searchrisk.maps.outlines import Point
from searchrisk.maps.synthetic import CELL, Edge, neighbour_lists, triangulated_grid

SEA_SHARE = 0.3


class Terrain(NamedTuple):
    """No two edges cross, so any choice of them is planar, and is drawn so at these points."""

    points: list[Point]
    edges: list[Edge]


def make_terrain(count: int, rng: random.Random) -> Terrain:
    """A grid with bays eaten out of its coast, never so deep as to leave a neck of one cell."""
    points, edges = triangulated_grid(int(count / (1 - SEA_SHARE)), rng)
    near = dict(enumerate(map(set, neighbour_lists(len(points), edges))))
    # Inland, the neighbours form a ring.
    coast = {t for t in near if any(len(near[t] & near[other]) < 2 for other in near[t])}
    bays = [points[t] for t in rng.sample(sorted(coast), 4)]
    firmness = [min(math.dist(at, bay) for bay in bays) / CELL + rng.random() for at in points]
    while len(near) > count:
        loose = (t for t in sorted(coast) if len(near[t] & coast) == 2)
        lost = min(loose, key=lambda t: (len(near[t]) > 2, firmness[t] + len(near[t])))
        coast = (coast | near[lost]) - {lost}
        for other in near.pop(lost):
            near[other].remove(lost)
    number = {old: new for new, old in enumerate(near)}
    return Terrain(
        [points[t] for t in near],
        [(number[a], number[b]) for a, b in edges if a in near and b in near],
    )
