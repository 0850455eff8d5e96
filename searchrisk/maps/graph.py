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
    seen, edge = {start}, {start}
    while edge:
        edge = ({target for source in edge for target in graph[source]} & within) - seen
        seen |= edge
    return seen


def chokepoints(near: Graph) -> set[int]:
    """The territories without which a connected, undirected graph would fall apart."""
    depth, order, parent = {0: 0}, [], {}
    path = [(0, iter(near[0]))]
    while path:
        here, onward = path[-1]
        there = next((each for each in onward if each not in depth), None)
        if there is None:
            order.append(path.pop()[0])
        else:
            depth[there], parent[there] = len(path), here
            path.append((there, iter(near[there])))
    # In a depth-first tree, a branch hangs on its parent if no border from it leads higher up.
    highest = {t: min((depth[other] for other in near[t]), default=0) for t in order}
    hangs_on = []
    for t in order[:-1]:
        highest[parent[t]] = min(highest[parent[t]], highest[t])
        if highest[t] >= depth[parent[t]]:
            hangs_on.append(parent[t])
    hangs_on.remove(0)  # the root's first branch hangs on it in any graph
    return set(hangs_on)
