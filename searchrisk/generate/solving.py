"""Runs clingo on one of this package's .lp files."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from importlib import resources

from searchrisk.battles.arguments import whole_number
from searchrisk.extras import require

# Facts hold only numbers, so nothing that a user named ever reaches the solver.
Facts = Mapping[str, Iterable[Sequence[int]]]
Answer = Mapping[str, list[tuple[int, ...]]]


def seeded(seed: int | None) -> random.Random:
    return random.Random(None if seed is None else whole_number(seed, "seed", 0, 2**64 - 1))


def solve(program: str, facts: Facts, conflicts: int) -> Answer | None:
    """The shown atoms of the first answer set, or None if `conflicts` dead ends bring none.

    The programs rank every choice with #heuristic, so the first answer set is the first in that
    ranking, however the solver gets there. Effort is counted in conflicts, never in seconds.
    """
    clingo = require("clingo", "generate")
    control = clingo.Control(["--heuristic=Domain", f"--solve-limit={conflicts}", "--warn=none"])
    control.add(resources.files(__package__).joinpath(program).read_text("utf-8"))
    control.add(
        "".join(
            f"{name}({','.join(f'{number:d}' for number in row)})."
            for name, rows in facts.items()
            for row in rows
        )
    )
    control.ground()
    with control.solve(yield_=True) as models:
        for model in models:
            answer = defaultdict(list)
            for atom in sorted(model.symbols(shown=True)):
                answer[atom.name].append(tuple(argument.number for argument in atom.arguments))
            return answer
    return None
