"""Training samples, and the window of recent ones that learning draws from."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from searchrisk.evaluation.weights import PLAYER_INPUTS, TABLE_INPUTS

Floats = NDArray[np.float32]


class Samples(NamedTuple):
    """Positions with any numbers of players: a position has `counts[i]` consecutive rows."""

    counts: NDArray[np.intp]
    tables: Floats
    rows: Floats
    targets: Floats  # per row

    @classmethod
    def join(cls, games: Iterable[tuple[bytearray, ...]]) -> "Samples":
        """From what the core's draw_samples returns."""
        counts, tables, rows, targets = (b"".join(part) for part in zip(*games, strict=True))
        return cls(
            np.frombuffer(counts, np.uint8).astype(np.intp),
            np.frombuffer(tables, np.float32).reshape(-1, len(TABLE_INPUTS)),
            np.frombuffer(rows, np.float32).reshape(-1, len(PLAYER_INPUTS)),
            np.frombuffer(targets, np.float32),
        )


class Window:
    """The latest samples, in a ring for each number of players, so that batches are rectangular."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.added = 0
        self._rings: dict[int, _Ring] = {}

    def add(self, samples: Samples) -> None:
        starts = np.cumsum(samples.counts) - samples.counts
        for players in np.unique(samples.counts).tolist():
            chosen = np.flatnonzero(samples.counts == players)
            rows = starts[chosen, None] + np.arange(players)
            if players not in self._rings:
                self._rings[players] = _Ring(self.size // 2, players)
            self._rings[players].add(
                samples.tables[chosen], samples.rows[rows], samples.targets[rows], self.added
            )
        self.added += len(samples.counts)
        for ring in self._rings.values():
            ring.forget_before(self.added - self.size)

    def draw(self, count: int, rng: np.random.Generator) -> list["Batch"]:
        """About `count` samples, as one batch for each number of players."""
        held = np.array([ring.held for ring in self._rings.values()])
        shares = rng.multinomial(count, held / held.sum())
        return [
            ring.draw(share, rng)
            for ring, share in zip(self._rings.values(), shares, strict=True)
            if share
        ]


class Batch(NamedTuple):
    tables: Floats  # [position, feature]
    rows: Floats  # [position, player, feature]
    targets: Floats  # [position, player]


class _Ring:
    def __init__(self, size: int, players: int) -> None:
        self.tables = np.empty((size, len(TABLE_INPUTS)), np.float32)
        self.rows = np.empty((size, players, len(PLAYER_INPUTS)), np.float32)
        self.targets = np.empty((size, players), np.float32)
        self.stamps: list[tuple[int, int]] = []  # when each lot came, and its size
        self.end = 0
        self.held = 0

    def add(self, tables: Floats, rows: Floats, targets: Floats, stamp: int) -> None:
        places = (self.end + np.arange(len(tables))) % len(self.tables)
        self.tables[places], self.rows[places], self.targets[places] = tables, rows, targets
        self.end += len(tables)
        self.stamps.append((stamp, len(tables)))

    def forget_before(self, oldest: int) -> None:
        while len(self.stamps) > 1 and self.stamps[0][0] < oldest:
            del self.stamps[0]
        self.held = min(sum(size for _, size in self.stamps), len(self.tables))

    def draw(self, count: int, rng: np.random.Generator) -> Batch:
        places = (self.end - 1 - rng.integers(self.held, size=count)) % len(self.tables)
        return Batch(self.tables[places], self.rows[places], self.targets[places])
