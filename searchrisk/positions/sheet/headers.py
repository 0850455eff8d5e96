"""Finds a board's columns in a sheet, and tells them from a table of the players' standings."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from searchrisk._core.game.board import MAX_PLAYERS
from searchrisk._plumbing.names import LONGEST_NAME, fold

LATEST_HEADER = 100  # rows that are not empty
NEEDED = ("territory", "owner", "armies")
EMPTY = ("", "-", "\u2013", "\u2014")

# Beside a header of an earlier group, one of a later group is some other column.
_HEADERS = {
    "territory": ("territory territories territorio", "country countries", "region province"),
    "owner": (
        "owner owners owned held controlled occupied proprietario",
        "player players giocatore",
        "colour color colore",
    ),
    "armies": ("armies army troops troop units armate carri",),
    "capital": ("capital capitals",),
}
_COLUMNS = {
    word: (column, rank)
    for column, groups in _HEADERS.items()
    for rank, words in enumerate(groups)
    for word in words.split()
}
# What may stand around those, as in 'Number of armies' and 'Owned by'.
_FILLER = "(?:[#°?]|number|num|no|nr|n|of|by|count|total|amount|qty|size|name|current|player|di)"
_HEADER = re.compile(f"({_FILLER}*?)({'|'.join(_COLUMNS)})({_FILLER}*)")
_MOST_STANDINGS = MAX_PLAYERS + 2  # with the unowned land, and a total

Lines = list[tuple[int, list[str]]]  # the number and the cells of each
Columns = dict[str, list[int]]  # where each header stands


def read_header(cells: Sequence[str]) -> Columns:
    ranked: dict[str, dict[tuple[int, bool], list[int]]] = {}
    for at, cell in enumerate(cells):
        if heading := _heading(cell):
            ranked.setdefault(heading[0], {}).setdefault(heading[1], []).append(at)
    return {column: places[min(places)] for column, places in ranked.items()}


def has_header(lines: Lines) -> bool:
    return any(read_header(cells).keys() >= set(NEEDED) for _, cells in lines[:LATEST_HEADER])


def without_standings(lines: Lines) -> Lines:
    """Empties each table that counts territories or armies, in a row after each player's name."""
    rows = [list(cells) for _, cells in lines]
    for top, header in enumerate(rows):
        for span in list(_tables_in(header)):
            table = [cells[span] for cells in rows[top : top + _MOST_STANDINGS + 2]]
            for cells in rows[top : top + _standings_height(table)]:
                cells[span] = [""] * len(cells[span])
    return [(line, cells) for (line, _), cells in zip(lines, rows, strict=True) if any(cells)]


@lru_cache(maxsize=4096)
def _heading(cell: str) -> tuple[str, tuple[int, bool]] | None:
    """The column that it names, and its rank among the words for that."""
    if len(cell) > LONGEST_NAME or not (header := _HEADER.fullmatch(fold(cell))):
        return None
    column, rank = _COLUMNS[header[2]]
    return column, (rank, header[0] != header[2])


def _tables_in(header: list[str]) -> Iterator[slice]:
    """One ends at an empty cell, or where it has all its columns and one of them comes again."""
    start, seen = 0, set[str]()
    for at, cell in enumerate([*header, ""]):
        column = heading[0] if (heading := _heading(cell)) else None
        is_gap = not cell and seen != {"territory"}  # a board's owners may stand further on
        if is_gap or (column in seen and seen.issuperset(NEEDED)):
            if "owner" in seen and len(seen) > 1:
                yield slice(start, at)
            start, seen = at + (not cell), set()
        if column:
            seen.add(column)


def _standings_height(table: list[list[str]]) -> int:
    """With the header. It is 0 for any other kind of table."""
    columns, owners, counts = read_header(table[0]), [], []
    if min(columns, key=columns.__getitem__) != "owner":
        return 0
    for cells in table[1:]:
        found = {column: "".join(cells[at[0] : at[0] + 1]) for column, at in columns.items()}
        count = found.get("territory", found.get("armies", ""))
        if not any(cells) or not (count in EMPTY or count[0].isdecimal()):
            break
        owners.append(found["owner"])
        counts.append(count)
    is_standings = any(counts) and len(set(owners)) == len(owners) <= _MOST_STANDINGS
    return len(owners) + 1 if is_standings else 0
