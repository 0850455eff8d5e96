"""Finds what is unusual about a board, and may be a slip of its author."""

from searchrisk.maps.graph import pieces, reverse, undirected
from searchrisk.maps.mapfile import Oddity
from searchrisk.maps.model import Map


def find_oddities(board: Map) -> list[Oddity]:
    names, continents = board.territories, board.continents
    exits = [set(targets) for targets in board.borders]
    entries, either = reverse(exits), undirected(exits)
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


def _piece(board: Map, piece: set[int]) -> str:
    first = board.territories[min(piece)]
    return first if len(piece) == 1 else f"{first} and {len(piece) - 1} more"
