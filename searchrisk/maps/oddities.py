"""Finds what is unusual about a board, and may be a slip of its author."""

from collections.abc import Collection, Iterable, Sequence

from searchrisk.maps.mapfile import Oddity
from searchrisk.maps.model import Map

Graph = Sequence[Collection[int]]


def find_oddities(board: Map) -> list[Oddity]:
    names, continents = board.territories, board.continents
    exits = [set(targets) for targets in board.borders]
    entries: list[set[int]] = [set() for _ in names]
    for source, targets in enumerate(exits):
        for target in targets:
            entries[target].add(source)
    either = [out | into for out, into in zip(exits, entries, strict=True)]
    everywhere = range(len(names))
    _, *islands = pieces(either, everywhere)
    _, *one_way = pieces(exits, everywhere, entries)
    found = {
        "cut off from the rest": [_piece(board, piece) for piece in islands],
        "no way out": [names[t] for t in everywhere if entries[t] and not exits[t]],
        "no way in": [names[t] for t in everywhere if exits[t] and not entries[t]],
        "no way both to and from the rest": [
            _piece(board, piece) for piece in one_way if len(piece) > 1 and piece not in islands
        ],
        "one-way border": [
            f"{names[a]} > {names[b]}" for a in everywhere for b in sorted(exits[a] - entries[a])
        ],
        "split continent": [c.name for c in continents if len(pieces(either, c.territories)) > 1],
        "one-territory continent": [c.name for c in continents if len(c.territories) == 1],
        "zero bonus": [c.name for c in continents if c.bonus == 0],
        "negative bonus": [c.name for c in continents if c.bonus < 0],
        "territory named as a continent": [n for n in names if n in board.continent_names.exact],
        "numeric name": [name for name in names if name.isdecimal()],
    }
    return [Oddity(kind, tuple(places)) for kind, places in found.items() if places]


def pieces(exits: Graph, members: Iterable[int], entries: Graph | None = None) -> list[set[int]]:
    """`members` in connected groups, largest first. A directed graph needs its `entries` too."""
    left = set(members)
    found = []
    while left:
        piece = _reach(exits, min(left), left)
        if entries is not None:
            piece = _reach(entries, min(left), piece)
        found.append(piece)
        left -= piece
    return sorted(found, key=len, reverse=True)


def _reach(graph: Graph, start: int, within: set[int]) -> set[int]:
    seen = edge = {start}
    while edge:
        edge = {target for source in edge for target in graph[source]} & within - seen
        seen = seen | edge
    return seen


def _piece(board: Map, piece: set[int]) -> str:
    first = board.territories[min(piece)]
    return first if len(piece) == 1 else f"{first} and {len(piece) - 1} more"
