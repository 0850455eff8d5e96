"""A position on any map. Points are x + iy."""

import itertools
import math
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from searchrisk._core.game.rules import MoveKind
from searchrisk._plumbing.names import quote
from searchrisk.drawing.legend import caption, legend, notes
from searchrisk.drawing.palette import land_colours, player_styles, team_letters
from searchrisk.drawing.rendering import render
from searchrisk.drawing.subjects import Drawable, unseen_in
from searchrisk.errors import InputError
from searchrisk.maps import Map
from searchrisk.maps.layout import layout, outline_layout
from searchrisk.maps.outlines import Outline, write_points

WIDTH, HEIGHT, MARGIN = 1100, 660, 22  # of a map of up to ROOM_FOR territories
ROOM_FOR = 42
CORNER = complex(MARGIN, MARGIN)
RADIUS = 19  # clear of every player's shape
LEGEND_COLUMNS = 4
LINE_LENGTH = 13  # of a name
MOST_PATCHED = 8  # neighbours
PLAIN = dict.fromkeys(("style", "team", "state", "capital", "portal", "fogged"))


class Sign(NamedTuple):
    """A move on the board: an arrow, or with no `source` a ring."""

    source: complex | None
    target: complex
    label: str
    played: bool


def position_svg(
    position: Drawable,
    move: Mapping[str, Any] | None = None,
    *,
    played: Mapping[str, Any] | None = None,
    close_up: bool = False,
) -> str:
    """The position, with `move` as a solid arrow or ring and `played` as a dashed one.

    `close_up` shows only the part of a large map around those moves.
    """
    if not isinstance(position, Drawable):
        raise InputError(f"position: expected a Position, got {quote(position)}")
    size, points, _ = _plan(position.map)
    signs = [
        sign
        for each, was_played in ((played, True), (move, False))
        if each and (sign := _sign(position, each, was_played, points))
    ]
    return _picture(
        position.map,
        _territories(position),
        signs,
        _window(signs, size) if close_up and signs else (0j, size),
        caption=caption(position),
        notes=notes(position),
        legend=legend(position),
    )


def map_svg(board: Map) -> str:
    """The map with nobody on it."""
    territories = ({"title": name} for name in board.territories)
    title = f"{len(board.territories):,} territories"
    return _picture(board, territories, [], None, caption=title, notes=[], legend=[])


def _plan(board: Map) -> tuple[complex, list[complex], list[Outline]]:
    """The picture's size, the territories' centres, and their outlines without the margin."""
    room = complex(WIDTH, HEIGHT) * math.sqrt(max(len(board.territories) / ROOM_FOR, 1))
    points = [complex(*point) + CORNER for point in layout(board, room.real, room.imag, roomy=True)]
    return room + 2 * CORNER, points, outline_layout(board, room.real, room.imag)


def _picture(
    board: Map,
    territories: Iterable[dict[str, Any]],
    signs: Sequence[Sign],
    window: tuple[complex, complex] | None,
    **footer: object,
) -> str:
    size, points, outlines = _plan(board)
    low, high = window or (0j, size)
    drawn = zip(territories, board.territories, points, outlines, strict=True)
    return render(
        "board.svg",
        low=low,
        size=high - low,
        margin=MARGIN,
        lands=_lands(board, points, size, outlines),
        borders=list(_borders(board, points, size)),
        territories=[
            PLAIN | each | {"at": point, "lines": _label(name), "outline": _path(outline)}
            for each, name, point, outline in drawn
            if _is_within(point, low - 4 * CORNER, high + 4 * CORNER)
        ],
        rings=[sign for sign in signs if sign.source is None],
        arrows=list(_arrows(signs, size)),
        columns=LEGEND_COLUMNS,
        **footer,
    )


def _path(outline: Outline) -> str:
    return "".join(f"M{write_points(polygon)}Z" for polygon in outline)


def _sign(
    position: Drawable, move: Mapping[str, Any], played: bool, points: Sequence[complex]
) -> Sign | None:
    kind, source, target, armies = position.legal_move(move)
    if kind == MoveKind.OCCUPY:
        source, target, _ = position.game.occupy
    if kind in (MoveKind.ATTACK, MoveKind.OCCUPY, MoveKind.FORTIFY):
        label = "" if kind == MoveKind.ATTACK else f"{armies:,}"
        return Sign(points[source], points[target], label, played)
    if kind in (MoveKind.PLACE, MoveKind.CLAIM, MoveKind.CAPITAL):
        return Sign(None, points[target], f"+{armies:,}" if armies else "", played)
    return None


def _window(signs: Sequence[Sign], size: complex) -> tuple[complex, complex]:
    """The corners of a part of the picture, of the same shape, that holds the signs."""
    ends = [end for sign in signs for end in (sign.source, sign.target) if end is not None]
    xs, ys = [end.real for end in ends], [end.imag for end in ends]
    needed = max((max(xs) - min(xs) + 240) / size.real, (max(ys) - min(ys) + 200) / size.imag)
    window = size * min(max(needed, (WIDTH + 2 * MARGIN) / size.real), 1)
    low = (complex(min(xs) + max(xs), min(ys) + max(ys)) - window) / 2
    room = size - window
    low = complex(min(max(low.real, 0), room.real), min(max(low.imag, 0), room.imag))
    return low, low + window


def _is_within(point: complex, low: complex, high: complex) -> bool:
    return low.real <= point.real <= high.real and low.imag <= point.imag <= high.imag


def _routes(start: complex, end: complex, size: complex) -> list[tuple[complex, complex]]:
    """One line, or two that leave by opposite edges where the way round the world is shorter."""
    across = (end - start).real
    if abs(across) < 0.7 * size.real:
        return [(start, end)]
    around = math.copysign(size.real, across)
    return [(start, end - around), (start + around, end)]


def _lands(
    board: Map, points: Sequence[complex], size: complex, outlines: Sequence[Outline]
) -> list[dict[str, Any]]:
    """Each continent as its outlines, or else as thick strokes along its inner borders."""
    return [
        {
            "title": f"{continent.name}: {continent.bonus:+}",
            "fill": tint,
            "outlines": [_path(outlines[here]) for here in continent.territories if outlines[here]],
            "strokes": [
                route
                for here in continent.territories
                for there in (here, *board.borders[here])
                if here <= there <= continent.territories[-1]
                if not (outlines[here] or outlines[there])
                for route in _routes(points[here], points[there], size)
            ],
            "patches": [
                corners
                for here in continent.territories
                if not board.outlines
                for corners in _triangles(board, here, continent.territories[-1], points)
            ],
        }
        for continent, tint in zip(board.continents, land_colours(board), strict=True)
    ]


def _triangles(
    board: Map, here: int, last: int, points: Sequence[complex]
) -> Iterator[list[complex]]:
    """The small gaps between three neighbours, which the strokes would leave as specks."""
    later = [there for there in board.borders[here] if here < there <= last][:MOST_PATCHED]
    for second, third in itertools.combinations(later, 2):
        corners = [points[here], points[second], points[third]]
        if third in board.borders[second] and all(abs(c - corners[0]) < 250 for c in corners):
            yield corners


def _borders(
    board: Map, points: Sequence[complex], size: complex
) -> Iterator[tuple[complex, complex, list[complex]]]:
    """Each border once, with an arrowhead if it is one-way."""
    exits = list(map(set, board.borders))
    for here, neighbours in enumerate(board.borders):
        for there in neighbours:
            one_way = here not in exits[there]
            if one_way or here < there:
                for start, end in _routes(points[here], points[there], size):
                    yield start, end, _head(start, end, 9) if one_way else []


def _head(start: complex, end: complex, length: float) -> list[complex]:
    """A triangle whose tip touches the territory at `end`."""
    ahead = (end - start) / abs(end - start)
    tip = end - RADIUS * ahead
    return [tip, tip - length * ahead * (1 + 0.55j), tip - length * ahead * (1 - 0.55j)]


def _arrows(signs: Sequence[Sign], size: complex) -> Iterator[dict[str, Any]]:
    for sign in signs:
        for start, end in [] if sign.source is None else _routes(sign.source, sign.target, size):
            ahead = (end - start) / abs(end - start)
            # Two arrows along one border lie side by side.
            shared = sum({each.source, each.target} == {sign.source, sign.target} for each in signs)
            aside = (shared - 1) * ahead * (1j if ahead.real >= 0 else -1j) * (2 * sign.played - 1)
            start, end = start + 8 * aside, end + 8 * aside
            yield {
                "sign": sign,
                "start": start + RADIUS * ahead,
                "end": end - (RADIUS + 12) * ahead,
                "head": _head(start, end, 15),
                "middle": (start + end) / 2 + 14 * (aside or -1j * ahead),
            }


def _territories(position: Drawable) -> Iterator[dict[str, Any]]:
    styles = player_styles(position.players, position.lineup.neutral)
    game, lineup, letters = position.game, position.lineup, team_letters(position.teams)
    holdings, hidden, unseen = position.territories, set(game.hidden), set(unseen_in(position))
    for index, name in enumerate(position.map.territories):
        held = holdings.get(name)
        state = "blizzard" if index in lineup.blizzards else "unclaimed"
        state = "hidden" if index in hidden else state
        yield {
            "title": f"{name}: " + (f"{held['owner']}, {held['armies']:,}" if held else state),
            "style": held and styles[held["owner"]],
            "team": held and letters.get(held["owner"]),
            "armies": str(held["armies"]) if held else "",
            "state": state,
            "capital": index in game.capitals,
            "portal": index in lineup.portals,
            "fogged": index in unseen,
        }


def _label(name: str) -> list[str]:
    """Names that begin alike differ at the end, so a long one loses its middle."""
    first, *others = textwrap.wrap(name, LINE_LENGTH) or [name]
    if not others:
        return [first]
    rest = name.removeprefix(first).strip()
    return [first, rest if len(rest) <= LINE_LENGTH + 3 else "…" + rest[-LINE_LENGTH:]]
