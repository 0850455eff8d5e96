"""A move's outcomes, merged into a few."""

from collections import defaultdict
from typing import NamedTuple

from searchrisk._core.game.game import Game
from searchrisk.positions.moves import CoreMove


class Group(NamedTuple):
    chance: float
    typical: Game
    keys: set[int]  # of all its outcomes


def grouped_outcomes(game: Game, move: CoreMove, parts: int) -> list[Group]:
    """Runs of neighbouring endings, cut at `parts` equal shares and between conquest and defeat."""
    outcomes = game.outcomes(move)
    runs, passed = defaultdict(list), 0.0
    for index, (chance, after) in enumerate(outcomes):
        part = index if len(outcomes) <= parts + 1 else int((passed + chance / 2) * parts)
        runs[part, after.phase].append((chance, after))
        passed += chance
    return list(map(_group, runs.values()))


def _group(run: list[tuple[float, Game]]) -> Group:
    total = sum(chance for chance, _ in run)
    middle = sum(index * chance for index, (chance, _) in enumerate(run)) / (total or 1)
    return Group(total, run[round(middle)][1], {after.key for _, after in run})
