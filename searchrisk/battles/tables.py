"""The win chance of every battle up to a size, as an array."""

import threading
from typing import Any

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from searchrisk._core.battle.dice import DiceRule
from searchrisk._core.battle.win_table import fill_win_table
from searchrisk._plumbing.ranges import whole_number
from searchrisk.battles.dice import Dice
from searchrisk.errors import InputError

LARGEST_TABLE = 10_000
CACHE_BYTES = 128 * 2**20

Table = NDArray[np.float64]


def win_table(size: int, *, out: Table | None = None, **dice: Any) -> Table:
    """Win chances indexed [attackers, defenders], both from 0 to `size`. `dice` are as in `odds`.

    The table is cached and read-only, unless it is computed afresh into `out`.
    """
    size = whole_number(size, "size", 0, LARGEST_TABLE)
    rule = Dice(**dice).rule()
    shape = (size + 1, size + 1)
    if out is None:
        return np.frombuffer(_shared_table(rule, size)).reshape(shape)
    if not isinstance(out, np.ndarray) or out.dtype != np.float64 or out.shape != shape:
        raise InputError(f"out: expected a float64 array of shape {shape}")
    if not out.flags.writeable:
        raise InputError("out: the array is read-only")
    if out.flags.carray:
        fill_win_table(rule, size, out)
    else:
        out[...] = _fresh_table(rule, size)
    return out


def _fresh_table(rule: DiceRule, size: int) -> Table:
    table = np.empty((size + 1, size + 1))
    fill_win_table(rule, size, table)
    return table


@cached(LRUCache(CACHE_BYTES, getsizeof=lambda view: view.nbytes), lock=threading.Lock())
def _shared_table(rule: DiceRule, size: int) -> memoryview:
    # No caller can make an array on a read-only view writeable again.
    return _fresh_table(rule, size).data.toreadonly()
