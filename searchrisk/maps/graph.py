"""Which territories can reach which."""

from collections.abc import Collection, Iterable, Sequence

Graph = Sequence[Collection[int]]


def reverse(exits: Graph) -> list[set[int]]:
    """For each territory, those that can enter it."""
    entries: list[set[int]] = [set() for _ in exits]
    for source, targets in enumerate(exits):
        for target in targets:
            entries[target].add(source)
    return entries


def undirected(exits: Graph) -> list[set[int]]:
    return [entries.union(out) for entries, out in zip(reverse(exits), exits, strict=True)]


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
