"""Proposes the borders of a map that is known only by its markers' places."""

import numpy as np

from searchrisk.maps.graph import pieces
from searchrisk.pictures.frames import gaps, spacing

LONGEST_BORDER = 2.6  # in spacings of the markers


def propose_borders(places: list[tuple[float, float]]) -> list[tuple[int, int]]:
    """The short edges of the Gabriel graph, and the shortest crossings that join its pieces.

    That graph links two places if no other lies in the circle that has them as its diameter.
    """
    points = np.array([complex(*place) for place in places])
    if len(set(places)) < 2:
        return []
    squares = gaps(points, points) ** 2
    longest = (LONGEST_BORDER * spacing(points)) ** 2
    near = []
    for one, row in enumerate(squares):
        close = np.flatnonzero(row < longest)
        near.append(set(close[(row + squares[close]).min(1) >= row[close]].tolist()) - {one})
    while len(parts := pieces(near, range(len(points)))) > 1:
        island, rest = sorted(parts[-1]), sorted(set().union(*parts[:-1]))
        at, to = divmod(int(squares[np.ix_(island, rest)].argmin()), len(rest))
        near[island[at]].add(rest[to])
        near[rest[to]].add(island[at])
    return [
        (one, other) for one, others in enumerate(near) for other in sorted(others) if one < other
    ]
