"""Where to draw each territory."""

import itertools
import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from searchrisk.errors import InputError
from searchrisk.maps.model import Map
from searchrisk.maps.outlines import Outline, Point

Array = NDArray[np.float64]
# Points are x + iy, which keeps the arrays of all pairs two-dimensional.
Points = NDArray[np.complex128]

WIDTH, HEIGHT = 1000.0, 600.0
# A border between continents is drawn longer, so that they stand apart.
INLAND_LENGTH, CROSSING_LENGTH = 3, 5
STRETCH = 1.6
ROOMY_GAPS = (1.0, 1.4, 1.8)  # as multiples of the spacing


@lru_cache(maxsize=16)
def layout(
    board: Map, width: float = WIDTH, height: float = HEIGHT, *, roomy: bool = False
) -> tuple[Point, ...]:
    """Each territory's centre in a box from (0, 0) to (width, height), with y downwards.

    It follows the map's coordinates, or else its borders. Centres are at least `spacing` apart
    and half of that from the edge, so discs of that diameter fit without overlap.
    `roomy` gives up some of the shape of a map without outlines, to make room for names.
    """
    if not (0 < width <= 10 * height <= 100 * width < math.inf):
        raise InputError(f"cannot lay a map out in a box of {width} by {height}")
    gap = spacing(board, width, height)
    room = complex(width - gap, height - gap)
    if board.outlines:
        points = _fit_outlined(board, room)[: len(board.territories)]
    elif board.coordinates and len(set(board.coordinates)) > 1:
        points = np.array([complex(*point) for point in board.coordinates])
        points = _fit(points, room, STRETCH if roomy else 1)
    else:
        points = _fit(_embed(_distances(board)), room, STRETCH)
    if roomy and not board.outlines:
        points = _open_up(points, room, gap)
    points = _settle(_spread(points, room, gap), room, gap) + complex(gap, gap) / 2
    return tuple(zip(points.real.tolist(), points.imag.tolist(), strict=True))


def outline_layout(board: Map, width: float = WIDTH, height: float = HEIGHT) -> list[Outline]:
    """Each territory's polygons, if any, in the box of `layout`."""
    if not board.outlines:
        return [()] * len(board.territories)
    gap = spacing(board, width, height)
    fitted = _fit_outlined(board, complex(width - gap, height - gap)) + complex(gap, gap) / 2
    rounded = fitted[len(board.territories) :].round(1)
    corners = zip(rounded.real.tolist(), rounded.imag.tolist(), strict=True)
    return [
        tuple(tuple(itertools.islice(corners, len(polygon))) for polygon in outline)
        for outline in board.outlines
    ]


def spacing(board: Map, width: float = WIDTH, height: float = HEIGHT) -> float:
    """The least distance between two centres of `layout`."""
    # Circles of this radius around all the centres cover only half the box: there is always room.
    # Outlines cannot make way, so there the centres stay closer to where they were.
    share = 0.3 if board.outlines else 0.4
    return min(share * math.sqrt(width * height / len(board.territories)), min(width, height) / 8)


def _fit_outlined(board: Map, room: complex) -> Points:
    """The coordinates, and then every corner."""
    polygons = itertools.chain(*board.outlines or ())
    points = itertools.chain(board.coordinates or (), *polygons)
    return _fit(np.array([complex(*point) for point in points]), room, stretch=1)


def _distances(board: Map) -> Array:
    """Shortest ways between all territories, whichever way the borders point."""
    count = len(board.territories)
    unreachable = CROSSING_LENGTH * count
    home = np.repeat(range(len(board.continents)), [len(c.territories) for c in board.continents])
    bordering = np.zeros((count, count), bool)
    for source, targets in enumerate(board.borders):
        bordering[source, list(targets)] = True
    lengths = np.where(home[:, None] == home, INLAND_LENGTH, CROSSING_LENGTH)
    ways = np.where(bordering | bordering.T, lengths, unreachable).astype(np.int16)
    np.fill_diagonal(ways, 0)
    for via in range(count):
        np.minimum(ways, ways[:, via, None] + ways[via], out=ways)
    farthest = ways[ways < unreachable].max()
    return np.asarray(np.minimum(ways, farthest + CROSSING_LENGTH), np.float64)


def _embed(distances: Array) -> Points:
    """Points about `distances` apart: classical scaling, then stress majorization."""
    squares = distances**2
    gram = squares.mean(0) + squares.mean(1)[:, None] - squares.mean() - squares
    values, vectors = np.linalg.eigh(gram / 2)
    y, x = (vectors[:, -2:] * np.sqrt(values[-2:].clip(0))).T
    points: Points = x + 1j * y + _nudges(len(x))
    inverse = np.divide(1, distances, out=np.zeros_like(distances), where=distances > 0)
    weights = inverse**2
    totals = weights.sum(1)
    for _ in range(max(20, min(200, 20_000 // len(points)))):
        pull = inverse / np.abs(points[:, None] - points).clip(1e-9)
        mix = weights - pull
        best = (mix @ points.real + 1j * (mix @ points.imag) + pull.sum(1) * points) / totals
        points += 0.9 * (best - points)
    return points


def _nudges(count: int) -> Points:
    """Small steps in ever different directions, which part points that coincide."""
    golden_angle = math.pi * (3 - math.sqrt(5))
    return np.asarray(0.01 * np.exp(1j * golden_angle * np.arange(count)), np.complex128)


def _fit(points: Points, room: complex, stretch: float) -> Points:
    """Centres the points in the room, scaling one axis at most `stretch` times the other."""
    xy = np.array([points.real, points.imag])
    xy -= (xy.min(1, keepdims=True) + xy.max(1, keepdims=True)) / 2
    scale = np.array([room.real, room.imag]) / np.ptp(xy, axis=1).clip(1e-12)
    x, y = xy * scale.clip(max=scale.min() * stretch)[:, None]
    return _inside(x + 1j * y + room / 2, room)


def _inside(points: Points, room: complex) -> Points:
    x, y = points.real.clip(0, room.real), points.imag.clip(0, room.imag)
    return np.asarray(x + 1j * y, np.complex128)


def _spread(points: Points, room: complex, gap: float) -> Points:
    """Lets crowded points push each other apart, which keeps their arrangement."""
    nudges = gap * _nudges(len(points))
    for _ in range(max(30, min(200, 20_000 // len(points)))):
        apart = np.abs(points[:, None] - points)
        np.fill_diagonal(apart, np.inf)
        if apart.min() >= gap:
            break
        a, b = np.nonzero(apart < 1.05 * gap)
        away = points[a] - points[b] + nudges[a] - nudges[b]
        push = np.zeros_like(points)
        np.add.at(push, a, 0.5 * (1.1 * gap - apart[a, b]) * np.exp(1j * np.angle(away)))
        points = _inside(points + push / np.maximum(1, np.abs(push) / gap), room)
    return points


def _open_up(points: Points, room: complex, gap: float) -> Points:
    """Spreads crowds in stages, so that no point jumps over its neighbours."""
    for share in ROOMY_GAPS:
        points = _spread(points, room, min(share * gap, min(room.real, room.imag) / 6))
    return points


def _settle(points: Points, room: complex, gap: float) -> Points:
    """Moves each point that is still too close to an earlier one to the nearest free spot."""
    xs, ys = (np.linspace(0, side, math.ceil(3 * side / gap)) for side in (room.real, room.imag))
    free = (xs[:, None] + 1j * ys).ravel()
    for index in range(len(points)):
        if (np.abs(points[:index] - points[index]) < gap).any():
            points[index] = free[np.abs(free - points[index]).argmin()]
        free = free[np.abs(free - points[index]) >= gap]
    return points
