"""Runs clingo on one of this package's .lp files."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from typing import Any

from searchrisk._plumbing.extras import require
from searchrisk._plumbing.ranges import whole_number

# Facts hold only numbers, so nothing that a user named ever reaches the solver.
Facts = Mapping[str, Iterable[Sequence[int]]]
Answer = Mapping[str, list[tuple[int, ...]]]

# A fresh layout is a better bet than a longer search on a hard one.
CONFLICTS_A_SOLVE = 3000


def seeded(seed: int | None) -> random.Random:
    return random.Random(None if seed is None else whole_number(seed, "seed", 0, 2**64 - 1))


@dataclass
class Effort:
    """The conflicts that solvers may still meet. A limit in seconds would vary with the machine."""

    left: int


def _as_text(facts: Facts) -> str:
    return "".join(
        f"{name}({','.join(f'{number:d}' for number in row)})."
        for name, rows in facts.items()
        for row in rows
    )


class Solver:
    """A grounded program.

    The programs give every choice its own #heuristic level, so the first answer set is the first
    in that ranking, however the solver gets there.
    """

    def __init__(self, program: str, facts: Facts, effort: Effort) -> None:
        self._effort = effort
        self._clingo = require("clingo", "generate")
        self._control = self._clingo.Control(
            ["--heuristic=Domain", f"--solve-limit={CONFLICTS_A_SOLVE}", "--warn=none"]
        )
        self._control.add(resources.files(__package__).joinpath(program).read_text("utf-8"))
        self._control.add(_as_text(facts))
        self._control.ground()

    def add(self, part: str, number: int, facts: Facts | None = None) -> None:
        """Grounds `#program part(n).` for that number, with further facts."""
        own_part = f"{part}_facts_{number:d}"
        self._control.add(own_part, [], _as_text(facts or {}))
        self._control.ground([(own_part, []), (part, [self._clingo.Number(number)])])

    def solve(self) -> Answer | None:
        """The shown atoms of the first answer set; None if there is none within the limit."""
        models: list[Any] = []
        self._control.solve(on_model=lambda model: models.append(model.symbols(shown=True)))
        conflicts = int(self._control.statistics["solving"]["solvers"]["conflicts"])
        self._effort.left = max(0, self._effort.left - conflicts)
        if not models:
            return None
        answer = defaultdict(list)
        for atom in models[0]:
            answer[atom.name].append(tuple(term.number for term in atom.arguments))
        for rows in answer.values():
            rows.sort()
        return answer
