"""The shapes of territories, which only pictures use."""

import re
from collections.abc import Iterable

from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError

MAX_COORDINATE = 1e9
MOST_CORNERS = 100_000  # of a whole map, which travels inside each of its positions
FEWEST_CORNERS = 3

Point = tuple[float, float]
Polygon = tuple[Point, ...]
Outline = tuple[Polygon, ...]  # a territory may be several islands, or have no shape at all

_NUMBER = re.compile(r"[+-]?\d{1,17}(?:\.\d{0,30})?(?:[eE][+-]?\d{1,3})?")


def read_points(text: str, where: str) -> tuple[Point, ...]:
    """From text such as '0,0 20,0 10,30', as both Lux and SVG write it."""
    words = text.replace(",", " ").split()
    if len(words) % 2 or not all(map(_NUMBER.fullmatch, words)):
        raise InputError(f"{where}: expected points such as 10,20 30,40, got {quote(text)}")
    numbers = list(map(float, words))
    if max(map(abs, numbers), default=0) > MAX_COORDINATE:
        raise InputError(f"{where}: a coordinate is larger than {MAX_COORDINATE:,.0f}")
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))


def write_points(points: Iterable[Point]) -> str:
    return " ".join(",".join(repr(part).removesuffix(".0") for part in point) for point in points)


def count_corners(outlines: Iterable[Outline]) -> int:
    return sum(len(polygon) for outline in outlines for polygon in outline)


def area(polygon: Polygon) -> float:
    edges = zip(polygon, polygon[1:] + polygon[:1], strict=True)
    return abs(sum(x * next_y - next_x * y for (x, y), (next_x, next_y) in edges)) / 2
