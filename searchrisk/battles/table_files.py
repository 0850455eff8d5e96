"""The published win tables: CSV, .npy and Prolog files for each number of defense dice."""

import csv
import io
import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from searchrisk._plumbing.decoding import decode_text, read_file
from searchrisk._plumbing.files import write_file
from searchrisk._plumbing.ranges import whole_number
from searchrisk.battles.tables import Table, win_table
from searchrisk.errors import InputError

DEFAULT_SIZE = 100
LARGEST_SIZE = 1000
LARGEST_FILE = 64 * 2**20
TOLERANCE = 1e-12

CSV_CORNER = "attackers\\defenders"
PROLOG_HEADER = """\
% victory(Attackers, Defenders, Chance): the chance that a battle fought to the end is won.
% Attackers leaves out the army that stays behind. Written by `searchrisk tables`.
"""
PROLOG_FACT = re.compile(r"victory\((\d+), (\d+), (\S+)\)\.")


def _write_csv(table: Table) -> bytes:
    text = io.StringIO()
    sheet = csv.writer(text, lineterminator="\n")
    sheet.writerow([CSV_CORNER, *range(len(table))])
    sheet.writerows([attackers, *row] for attackers, row in enumerate(table.tolist()))
    return text.getvalue().encode()


def _read_csv(data: bytes) -> Table:
    rows = [row for row in csv.reader(decode_text(data).splitlines()) if any(row)]
    counts = [str(count) for count in range(len(rows) - 1)]
    if not rows or rows[0] != [CSV_CORNER, *counts] or [row[0] for row in rows[1:]] != counts:
        raise ValueError(f"expected a square of comma-separated values, headed {CSV_CORNER}")
    return np.array([row[1:] for row in rows[1:]], dtype=np.float64)


def _write_npy(table: Table) -> bytes:
    stream = io.BytesIO()
    np.save(stream, table)
    return stream.getvalue()


def _read_npy(data: bytes) -> Table:
    table = np.lib.format.read_array(io.BytesIO(data))
    return table.astype(np.float64, casting="equiv")


def _write_prolog(table: Table) -> bytes:
    facts = (
        f"{victory_fact(attackers, defenders, chance)}.\n"
        for attackers, row in enumerate(table.tolist())
        for defenders, chance in enumerate(row)
    )
    return (PROLOG_HEADER + "".join(facts)).encode()


def victory_fact(attackers: int, defenders: int, chance: float) -> str:
    return f"victory({attackers}, {defenders}, {_prolog_float(chance)})"


def _prolog_float(number: float) -> str:
    text = repr(number)
    return text if "." in text else text.replace("e", ".0e")  # ISO Prolog needs the point


def _read_prolog(data: bytes) -> Table:
    text = "\n".join(decode_text(data).splitlines())
    if not text.startswith(PROLOG_HEADER):
        raise ValueError("its opening comment is missing")
    lines = text.removeprefix(PROLOG_HEADER).rstrip().splitlines()
    width = math.isqrt(len(lines))
    chances = []
    for index, line in enumerate(lines):
        fact, battle = PROLOG_FACT.fullmatch(line), divmod(index, width)
        if not fact or (int(fact[1]), int(fact[2])) != battle:
            number = index + 1 + PROLOG_HEADER.count("\n")
            raise ValueError(f"line {number}: expected victory({battle[0]}, {battle[1]}, Chance).")
        chances.append(float(fact[3]))
    return np.array(chances).reshape(width, width)


class Format(NamedTuple):
    write: Callable[[Table], bytes]
    read: Callable[[bytes], Table]


FORMATS = {
    ".csv": Format(_write_csv, _read_csv),
    ".npy": Format(_write_npy, _read_npy),
    ".pl": Format(_write_prolog, _read_prolog),
}


def table_paths(folder: Path) -> dict[Path, int]:
    """Each file of a set of tables, with its number of defense dice."""
    return {folder / f"victory_{dice}_dice{suffix}": dice for dice in (2, 3) for suffix in FORMATS}


def read_table(path: Path) -> Table:
    data = read_file(path, LARGEST_FILE)
    try:
        table = FORMATS[path.suffix].read(data)
        if table.ndim != 2 or not 2 <= len(table) == table.shape[1] <= LARGEST_SIZE + 1:
            raise ValueError(f"expected a square table, not one of shape {table.shape}")
    except Exception as error:  # numpy raises many kinds for a damaged header
        raise InputError(f"{path} is not a win table: {str(error)[:200]}") from None
    return table


def write_tables(folder: Path, size: int = DEFAULT_SIZE, *, overwrite: bool = False) -> list[Path]:
    """Write the set of tables. It replaces earlier tables, but another file only if asked."""
    size = whole_number(size, "size", 1, LARGEST_SIZE)
    paths = table_paths(folder)
    for path in paths:
        if path.exists() and not overwrite:
            try:
                read_table(path)
            except InputError as error:
                raise InputError(f"{error}; move it, or ask to overwrite it") from None
    folder.mkdir(parents=True, exist_ok=True)
    for path, dice in paths.items():
        content = FORMATS[path.suffix].write(win_table(size, defense_dice=dice))
        write_file(path, content, overwrite=True)
    return list(paths)


def check_tables(folder: Path, size: int | None = None) -> list[str]:
    """How the files differ from a fresh computation, at `size` or else at each one's own."""
    if size is not None:
        size = whole_number(size, "size", 1, LARGEST_SIZE)
    faults = []
    for path, dice in table_paths(folder).items():
        try:
            _check_table(path, dice, size)
        except InputError as error:
            faults.append(str(error))
    return faults


def _check_table(path: Path, defense_dice: int, size: int | None) -> None:
    stored = read_table(path)
    stored_size = len(stored) - 1
    if size not in (None, stored_size):
        raise InputError(f"{path} has size {stored_size}, not {size}")
    fresh = win_table(stored_size, defense_dice=defense_dice, out=np.empty(stored.shape))
    wrong = np.argwhere(~np.isclose(stored, fresh, rtol=0, atol=TOLERANCE))
    if len(wrong):
        battle = tuple(wrong[0])
        raise InputError(
            f"{path} gives {stored[battle]} for {battle[0]} v {battle[1]}, not {fresh[battle]}"
            f" ({len(wrong):,} wrong in all)"
        )
