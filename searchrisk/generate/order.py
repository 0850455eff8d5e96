"""What a generated map must be like, and the orders that no map can meet."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from searchrisk._core.game.board import MAX_CONTINENTS, MAX_TERRITORIES
from searchrisk._plumbing.names import quote
from searchrisk._plumbing.ranges import whole_number
from searchrisk.errors import InputError
from searchrisk.maps.synthetic import FEWEST_TERRITORIES

# (least, most); one number stands for both, and None for the usual limit.
Limit = int | tuple[int | None, int | None] | None

# The corner of a coast touches only three others.
HIGHEST_FEWEST_BORDERS = 3


class Span(NamedTuple):
    least: int
    most: int

    def __str__(self) -> str:
        return str(self.least) if self.least == self.most else f"{self.least} to {self.most}"


@dataclass(frozen=True)
class Order:
    territories: int
    continents: int
    size: Span  # territories in a continent
    borders: Span  # of a territory
    gateways: Span  # a continent's territories that border another continent
    chokepoints: Span  # the map's territories without which it would fall apart

    def __str__(self) -> str:
        return (
            f"{self.territories} territories, {self.continents} continents of size {self.size} "
            f"with {self.gateways} gateways, {self.borders} borders a territory "
            f"and {self.chokepoints} chokepoints"
        )


def checked_order(
    territories: int,
    continents: int | None,
    size: Limit,
    borders: Limit,
    gateways: Limit,
    chokepoints: Limit,
) -> Order:
    """Fills in what is left open, so that it suits what is given."""
    count = whole_number(territories, "territories", FEWEST_TERRITORIES, MAX_TERRITORIES)
    if continents is None:
        continents = _usual_continents(count, _span(size, "size", 1, Span(1, count)))
    continents = whole_number(continents, "continents", 1, min(count, MAX_CONTINENTS))
    mean = count / continents
    usual_size = Span(max(min(2, int(mean)), round(0.55 * mean)), round(1.75 * mean))
    usual_gateways = Span(1, max(5, round(1.5 * math.sqrt(mean)))) if continents > 1 else Span(0, 0)
    gateways = _span(gateways, "gateways", 0, usual_gateways)
    # A continent's only gateway is a chokepoint.
    usual_chokepoints = Span(0, max(2, count // 20) + continents * (gateways.most == 1))
    order = Order(
        count,
        continents,
        _span(size, "size", 1, usual_size),
        _span(borders, "borders", 1, Span(2, 6)),
        gateways,
        _span(chokepoints, "chokepoints", 0, usual_chokepoints),
    )
    if reason := _contradiction(order):
        raise InputError(f"the order is impossible: {reason}")
    if order.borders.least > HIGHEST_FEWEST_BORDERS:
        raise InputError(
            f"the lower limit can be at most {HIGHEST_FEWEST_BORDERS}, "
            "as a corner of the coast has no more neighbours",
            "borders",
        )
    return order


def _usual_continents(territories: int, size: Span) -> int:
    usual = max(2, round(0.93 * math.sqrt(territories)))  # the classic board's 6 for 42
    fitting = max(min(usual, territories // size.least), -(-territories // size.most))
    return min(fitting, MAX_CONTINENTS)


def _span(limit: Limit, field: str, lowest: int, usual: Span) -> Span:
    ends = limit if isinstance(limit, tuple | list) else (limit, limit)
    if len(ends) != 2:
        raise InputError(f"expected a number or (least, most), got {quote(limit)}", field)
    least, most = (
        None if end is None else whole_number(end, field, lowest, MAX_TERRITORIES) for end in ends
    )
    if least is None:
        least = usual.least if most is None else min(usual.least, most)
    if most is None:
        most = max(usual.most, least)
    if least > most:
        raise InputError(f"the least, {least}, is above the most, {most}", field)
    return Span(least, most)


def _contradiction(order: Order) -> str | None:
    count, continents, size = order.territories, order.continents, order.size
    borders, gateways, chokepoints = order.borders, order.gateways, order.chokepoints
    if not continents * size.least <= count <= continents * size.most:
        return f"{continents} continents of size {size} cannot hold {count} territories"
    if borders.most < 2:
        return "with 1 border for each territory, the map is not connected"
    if borders.least * count > 6 * count - 12:
        return f"with {borders.least} borders for each of {count} territories, some must cross"
    if borders.least == borders.most and borders.least * count % 2:
        return f"a border has two ends, so {count} territories cannot each have {borders.least}"
    if continents == 1 and gateways.least:
        return "a lone continent has no gateways"
    if continents > 1 and not gateways.most:
        return "with no gateways, the continents are not connected"
    if gateways.least > count // continents:
        return f"the smallest continent has too few territories for {gateways.least} gateways"
    if chokepoints.least > count - 2:
        return "at least 2 territories of any map are not chokepoints"
    if gateways.most == 1 and size.least > 1 and continents > max(1, chokepoints.most):
        return f"a continent's only gateway is a chokepoint, and only {chokepoints.most} may be"
    return None
