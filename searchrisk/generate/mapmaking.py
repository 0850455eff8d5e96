"""Makes maps to order: the seed lays out land and wishes, and clingo meets the constraints."""

import math
import random

from searchrisk.errors import InputError
from searchrisk.generate.naming import continent_names, territory_names
from searchrisk.generate.order import Limit, Order, checked_order
from searchrisk.generate.solving import Answer, Effort, Facts, Solver, seeded
from searchrisk.generate.terrain import Terrain, make_terrain
from searchrisk.maps import Map, load_map
from searchrisk.maps.graph import Graph, pieces
from searchrisk.maps.graph import chokepoints as find_chokepoints
from searchrisk.maps.synthetic import Edge, grow_continents, neighbour_lists, ranked_edges

CONFLICTS = 60_000
CLAIMS = 4  # a territory may join this many of the nearest continents
MEAN_BORDERS = 4.0  # as on the classic board


def generate_map(
    territories: int = 42,
    continents: int | None = None,
    *,
    seed: int | None = None,
    size: Limit = None,
    borders: Limit = None,
    gateways: Limit = None,
    chokepoints: Limit = None,
) -> Map:
    """A connected map of contiguous continents, with coordinates at which no borders cross.

    Each limit is a number or (least, most); docs/generate.md defines them.
    """
    order = checked_order(territories, continents, size, borders, gateways, chokepoints)
    rng, effort = seeded(seed), Effort(CONFLICTS)
    for _ in range(min(100, max(8, 4000 // order.territories))):
        terrain = make_terrain(order.territories, rng)
        home = _divide(terrain, order, rng, effort)
        if home and (answer := _draw_borders(terrain, home, order, rng, effort)):
            return _named(terrain, home, answer, rng)
        if not effort.left:
            break
    raise InputError(
        f"the order is impossible, or too tight to meet: clingo found no map of {order}; "
        "widen a limit"
    )


def _divide(terrain: Terrain, order: Order, rng: random.Random, effort: Effort) -> list[int] | None:
    """Each territory's continent."""
    points = terrain.points
    wished = grow_continents(points, terrain.edges, order.continents, rng)
    capitals = []
    for continent in range(order.continents):
        members = [t for t, home in enumerate(wished) if home == continent]
        capitals.append(
            min(members, key=lambda t: math.fsum(math.dist(points[t], points[u]) for u in members))
        )
    claims = []
    for t, point in enumerate(points):
        own = [
            (wished[t] != c, math.dist(point, points[at]), t, c) for c, at in enumerate(capitals)
        ]
        claims += sorted(own)[:CLAIMS]
    facts: Facts = {
        "edge": terrain.edges,
        "capital": list(enumerate(capitals)),
        "claim": [(t, c, rank) for rank, (*_, t, c) in enumerate(sorted(claims, reverse=True), 1)],
        "size": [order.size],
        "gateways": [order.gateways],
    }
    answer = Solver("continents.lp", facts, effort).solve()
    return [continent for _, continent in answer["in"]] if answer else None


def _draw_borders(
    terrain: Terrain, home: list[int], order: Order, rng: random.Random, effort: Effort
) -> Answer | None:
    edges = ranked_edges(terrain.edges, terrain.points, home, rng)
    wanted = round(len(home) * MEAN_BORDERS / 2)
    # The clearest wishes, for or against, come first.
    by_clarity = sorted(range(len(edges)), key=lambda place: abs(place - wanted + 0.25))
    facts: Facts = {
        "edge": [(*edges[place], place < wanted, rank) for rank, place in enumerate(by_clarity)],
        "in": list(enumerate(home)),
        "borders": [order.borders],
        "gateways": [order.gateways],
        "chokepoints": [order.chokepoints],
    }
    solver = Solver("borders.lp", facts, effort)
    suspects: set[int] = set()
    while effort.left and (answer := solver.solve()):
        guessed = {t for (t,) in answer["chokepoint"]}
        near = _neighbours(answer, len(home))
        found = find_chokepoints(near)
        if order.chokepoints.least <= len(found) <= order.chokepoints.most:
            return answer
        for t in sorted(guessed ^ found):
            if t in suspects or t in guessed:
                solver.add("examine", t)
            else:
                solver.add("suspect", t, {"bypass": _bypasses(t, near, edges)})
        suspects |= found - guessed
    return None


def _bypasses(chokepoint: int, near: Graph, edges: list[Edge]) -> list[tuple[int, int, int]]:
    """The edges that could join the smallest piece behind a chokepoint to the rest."""
    piece = pieces(near, set(range(len(near))) - {chokepoint})[-1]
    return [
        (chokepoint, a, b)
        for a, b in edges
        if (a in piece) != (b in piece) and chokepoint not in (a, b)
    ]


def _neighbours(answer: Answer, count: int) -> list[list[int]]:
    return neighbour_lists(count, [(a, b) for a, b in answer["link"]])


def _named(terrain: Terrain, home: list[int], answer: Answer, rng: random.Random) -> Map:
    names = territory_names(len(home), rng)
    continents = {
        name: {"bonus": bonus, "territories": [names[t] for t, c in enumerate(home) if c == number]}
        for name, (number, bonus) in zip(
            continent_names(max(home) + 1, rng), answer["bonus"], strict=True
        )
    }
    borders = [[names[t] for t in near] for near in _neighbours(answer, len(home))]
    return load_map(
        {
            "continents": continents,
            "borders": dict(zip(names, borders, strict=True)),
            "coordinates": dict(zip(names, terrain.points, strict=True)),
        }
    )
