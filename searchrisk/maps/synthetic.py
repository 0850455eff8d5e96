"""Seeded random boards that play like drawn ones, for training and benchmarks."""

import heapq
import math
import random

from searchrisk._core.game.board import MAX_CONTINENTS, MAX_TERRITORIES
from searchrisk.errors import InputError
from searchrisk.maps.model import Continent, Map
from searchrisk.maps.outlines import Point

FEWEST_TERRITORIES = 6
CELL = 80

Edge = tuple[int, int]


def random_map(territories: int, seed: int, continents: int | None = None) -> Map:
    """A connected planar board with two-way borders and contiguous continents.

    The seed also draws its character: the size of continents, how tightly each is sealed,
    and a mean of 3 to 5.5 borders a territory, as far as a board of its size has room.
    """
    if not FEWEST_TERRITORIES <= territories <= MAX_TERRITORIES:
        raise InputError(
            f"territories: expected {FEWEST_TERRITORIES} to {MAX_TERRITORIES:,}, got {territories}"
        )
    rng = random.Random(f"{territories} {seed}")
    most = min(territories, MAX_CONTINENTS)
    if continents is None:
        continents = min(most, max(2, round(territories / rng.uniform(5, 10))))
    if not 1 <= continents <= most:
        raise InputError(f"continents: expected 1 to {most}, got {continents}")
    points, edges = triangulated_grid(territories, rng)
    home = grow_continents(points, edges, continents, rng)
    ranked = ranked_edges(edges, points, home, rng)
    borders = _connect(ranked, home, round(territories * rng.uniform(3, 5.5) / 2))
    return _assemble(points, borders, home, rng)


def triangulated_grid(count: int, rng: random.Random) -> tuple[list[Point], list[Edge]]:
    """Points moved by under a quarter of a cell, so that cells stay convex and no edges cross."""
    columns = math.ceil(math.sqrt(count * rng.uniform(1, 2)))
    points = [
        (
            float(round(CELL * (t % columns + rng.uniform(0.27, 0.73)))),
            float(round(CELL * (t // columns + rng.uniform(0.27, 0.73)))),
        )
        for t in range(count)
    ]
    edges = [(t, t + columns) for t in range(count - columns)]
    for t in range(count - 1):
        if (t + 1) % columns:
            below = t + columns
            diagonals = [(a, b) for a, b in ((t, below + 1), (t + 1, below)) if b < count]
            diagonals.sort(key=lambda edge: math.dist(points[edge[0]], points[edge[1]]))
            edges += [(t, t + 1), *diagonals[:1]]
    return points, edges


def neighbour_lists(count: int, edges: list[Edge]) -> list[list[int]]:
    neighbours: list[list[int]] = [[] for _ in range(count)]
    for a, b in edges:
        neighbours[a].append(b)
        neighbours[b].append(a)
    return neighbours


def grow_continents(
    points: list[Point], edges: list[Edge], count: int, rng: random.Random
) -> list[int]:
    """Each territory's continent. They spread from scattered seeds, each at its own pace."""
    seeds: list[int] = []
    free = list(range(len(points)))
    for _ in range(count):
        tried = rng.sample(free, min(4, len(free)))
        gaps = [min((math.dist(points[t], points[s]) for s in seeds), default=0) for t in tried]
        seeds.append(tried[gaps.index(max(gaps))])
        free.remove(seeds[-1])
    neighbours = neighbour_lists(len(points), edges)
    pace = [rng.uniform(1, 1.6) for _ in seeds]
    home = [-1] * len(points)
    front = [(0.0, seed, continent) for continent, seed in enumerate(sorted(seeds))]
    while front:
        time, t, continent = heapq.heappop(front)
        if home[t] < 0:
            home[t] = continent
            for other in neighbours[t]:
                if home[other] < 0:
                    arrival = time + pace[continent] * math.dist(points[t], points[other])
                    heapq.heappush(front, (arrival, other, continent))
    return home


def ranked_edges(
    edges: list[Edge], points: list[Point], home: list[int], rng: random.Random
) -> list[Edge]:
    """The edges, likeliest borders first: short, inland, or the first between two continents."""
    sealed = [rng.uniform(0, 1.2) for _ in range(max(home) + 1)]
    cost = {(a, b): math.dist(points[a], points[b]) / CELL + rng.uniform(0, 0.6) for a, b in edges}
    joined = set()
    for a, b in sorted(edges, key=cost.__getitem__):
        if home[a] != home[b]:
            pair = frozenset((home[a], home[b]))
            cost[a, b] += max(sealed[home[a]], sealed[home[b]]) + 0.4 * (pair in joined)
            joined.add(pair)
    return sorted(edges, key=cost.__getitem__)


def _connect(ranked: list[Edge], home: list[int], wanted: int) -> list[Edge]:
    """A spanning tree that also spans each continent, then the best others up to `wanted`."""
    parent = list(range(len(home)))

    def root(t: int) -> int:
        while parent[t] != t:
            parent[t] = parent[parent[t]]
            t = parent[t]
        return t

    tree = set()
    for a, b in sorted(ranked, key=lambda edge: home[edge[0]] != home[edge[1]]):
        if root(a) != root(b):
            parent[root(a)] = root(b)
            tree.add((a, b))
    return sorted(ranked, key=lambda edge: edge not in tree)[:wanted]


def _assemble(points: list[Point], edges: list[Edge], home: list[int], rng: random.Random) -> Map:
    neighbours = neighbour_lists(len(points), edges)
    order = sorted(range(len(points)), key=home.__getitem__)
    rank = {old: new for new, old in enumerate(order)}
    generosity = rng.uniform(0.8, 1.25)
    names: list[str] = []
    continents = []
    for continent, label in enumerate(sorted(map(_letters, range(max(home) + 1)))):
        members = range(len(names), len(names) + home.count(continent))
        gates = sum(any(home[n] != continent for n in neighbours[order[t]]) for t in members)
        # Unscaled, this is within one army of every bonus on the classic board.
        worth = 0.42 * len(members) + 0.4 * gates - 0.3
        bonus = max(1, round(worth * generosity * rng.uniform(0.85, 1.15)))
        continents.append(Continent(label, bonus, tuple(members)))
        names += [f"{label}{number + 1}" for number in range(len(members))]
    return Map(
        tuple(names),
        tuple(continents),
        tuple(tuple(sorted(rank[other] for other in neighbours[t])) for t in order),
        tuple(points[t] for t in order),
    )


def _letters(index: int) -> str:
    """A, B, ... Z, AA, AB, ..."""
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
