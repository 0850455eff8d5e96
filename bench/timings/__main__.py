"""Prints the tables of docs/benchmarks.md: `python -m bench.timings [WORD]...`.

With WORDs, it times only the features that have one in their name.
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from bench.timings.interfaces import Servers, servers
from bench.timings.jobs import PYTHON, Game, Rows, Size, board_jobs, record_jobs

USUAL, TENFOLD = Size(42, 4, 5), Size(420, 4, 5)
SIZES = [Size(10, 2, 5), USUAL, Size(255, 6, 50), Size(1000, 8, 5), Size(42, 2, 10**6)]
GAMES = [Game(42, 1000), Game(42, 10_000), Game(420, 1000)]


def duration(seconds: float) -> str:
    scale, unit = (1e6, "µs") if seconds < 995e-6 else (1e3, "ms") if seconds < 0.995 else (1, "s")
    return f"{float(f'{seconds * scale:.2g}'):g} {unit}"


def print_table(corner: str, columns: Sequence[object], rows: dict[str, dict[Any, str]]) -> None:
    lines = [[corner, *map(str, columns)], ["---"] * (len(columns) + 1)]
    lines += [
        [name, *(cells.get(column, "") for column in columns)] for name, cells in rows.items()
    ]
    print(*(f"| {' | '.join(line)} |" for line in lines), sep="\n", end="\n\n", flush=True)


def measure(
    jobs: Callable[[Any, Path, Servers], Rows], columns: Sequence[Any], *, memory: bool
) -> dict[str, dict[Any, str]]:
    """With `memory`, Python's cells also give the megabytes."""
    rows: dict[str, dict[Any, str]] = defaultdict(dict)
    with tempfile.TemporaryDirectory() as folder, servers() as running:
        for column in columns:
            for feature, interface, job in jobs(column, Path(folder), running):
                if any(word in feature for word in sys.argv[1:] or [""]):
                    cell = duration(job.seconds())
                    if memory and interface == PYTHON:
                        cell += f", {job.megabytes():.1f} MB"
                    rows[f"{feature}: {interface}"][column] = cell
    return rows


def in_python(size: Size, folder: Path, running: Servers) -> Rows:
    return (row for row in board_jobs(size, folder, running) if row[1] == PYTHON)


print_table("territories / players / stacks", SIZES, measure(board_jobs, SIZES, memory=False))
print_table(
    "territories / players / stacks",
    [USUAL, TENFOLD],
    measure(in_python, [USUAL, TENFOLD], memory=True),
)
print_table("territories / moves", GAMES, measure(record_jobs, GAMES, memory=True))
