"""Positions that may be puzzles: clingo lays out the land, and the seed puts armies on it."""

import random
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from searchrisk.generate.proof import Aim, Prover
from searchrisk.generate.solving import Answer, Effort, Solver
from searchrisk.maps import Map
from searchrisk.positions import Position

Task = Literal["count", "kill", "break"]

# A layout takes far longer to find than to try with other armies.
ARMINGS = 6
VICTIMS_CARDS = 4
# The fewest and most armies, by the roles of puzzle.lp.
GUARDS = {"thin": (1, 2), "lure": (1, 2), "gate": (2, 4), "wall": (3, 5)}


class Theme(NamedTuple):
    task: Task
    # Armies by role. Those of GROWING come on top of the number of conquests.
    armies: dict[str, tuple[int, int]]
    # Two stacks that could take turns at rolling would be as good in either order.
    retreats: bool = True

    def leaner(self) -> "Theme":
        """For puzzles that are to be cut down anyway."""
        spans = (GUARDS | self.armies).items()
        return self._replace(
            armies={role: (low, max(low, high - 1)) for role, (low, high) in spans}
        )


# A proof's time grows steeply with red's armies.
THEMES = {
    "chain": Theme("count", {"stack": (3, 5)}),
    "kill": Theme("kill", {"stack": (4, 6)}),
    "break": Theme("break", {"stack": (4, 6), "door": (5, 8)}),
    "stacks": Theme("kill", {"stack": (2, 4), "helper": (3, 4), "gate": (3, 5)}, retreats=False),
    "placement": Theme("kill", {"new": (2, 3), "decoy": (2, 3)}, retreats=False),
}
GROWING = ("stack", "door", "new")


class Sketch(NamedTuple):
    board: Map
    theme: Theme
    aim: Aim
    red: frozenset[int]
    armies: tuple[int, ...]
    to_place: int

    def prover(self) -> Prover:
        return Prover(self.aim, self.theme.retreats)

    def position(self) -> Position:
        victims = self.aim.territories if self.theme.task == "kill" else ()
        territories = {
            name: {
                "owner": "red" if t in self.red else "green" if t in victims else "blue",
                "armies": self.armies[t],
            }
            for t, name in enumerate(self.board.territories)
        }
        fields: dict[str, Any] = {"players": ["blue", "red"], "to_move": "red", "phase": "attack"}
        if self.theme.task == "count":
            # Red moves last in the only round, and trails blue until it has reached the goal.
            goal = {"territories": self.aim.count_held}
            fields["rules"] = {"cards": "none", "fortify": "none", "goal": goal, "round_limit": 1}
        if victims:
            fields |= {"players": ["blue", "red", "green"], "cards": {"green": VICTIMS_CARDS}}
        if self.to_place:
            fields |= {"phase": "place", "to_place": self.to_place}
        return Position.from_dict({"map": self.board, "territories": territories, **fields})

    def without_army(self, territory: int) -> "Sketch":
        return self._replace(armies=tuple(n - (t == territory) for t, n in enumerate(self.armies)))


def goal_on(board: Map) -> int:
    return (len(board.territories) + 1) // 2


def sketches(
    board: Map, theme: Theme, conquests: int, rng: random.Random, effort: Effort
) -> Iterator[Sketch]:
    """A few on one layout, or none if no layout is found."""
    layout = _lay_out(board, theme, conquests, rng, effort)
    if layout is None:
        return
    red = frozenset(t for (t,) in layout["red"])
    roles = {t: role for role in GUARDS | theme.armies for (t,) in layout[role]}

    def draw(role: str) -> int:
        return rng.randint(*(GUARDS | theme.armies)[role]) + conquests * (role in GROWING)

    for _ in range(ARMINGS):
        armies = tuple(draw(roles[t]) if t in roles else 1 for t in range(len(board.territories)))
        to_place = draw("new") if "new" in theme.armies else 0
        yield Sketch(board, theme, _aim(board, theme.task, layout, rng), red, armies, to_place)


def _aim(board: Map, task: Task, layout: Answer, rng: random.Random) -> Aim:
    if task == "count":
        return Aim(frozenset(range(len(board.territories))), goal_on(board))
    if task == "break":
        return Aim(frozenset(t for (t,) in layout["inside"]), 1)
    *on_the_way, end = (t for t, _ in sorted(layout["road"], key=lambda step: step[1]))
    others = on_the_way + [t for (t,) in layout["lure"]]
    victims = frozenset([end, *(t for t in others if rng.random() < 0.5)])
    return Aim(victims, len(victims))


def _lay_out(
    board: Map, theme: Theme, conquests: int, rng: random.Random, effort: Effort
) -> Answer | None:
    count, holds = len(board.territories), goal_on(board) - conquests
    # Each continent leans to one side, as in a real game.
    leaning = {t: lean for c in board.continents for lean in [rng.random()] for t in c.territories}
    redness = sorted(range(count), key=lambda t: leaning[t] + rng.random())
    wished = set(redness[:holds])
    ranks = sorted(range(count), key=lambda _: rng.random())
    centre = ranks[-1]
    nearby = {far for near in board.borders[centre] for far in (near, *board.borders[near])}
    members = [(t, n) for n, each in enumerate(board.continents) for t in each.territories]
    return Solver(
        "puzzle.lp",
        {
            "border": [(a, b) for a, targets in enumerate(board.borders) for b in targets],
            "wish": [(t, t in wished, rank) for rank, t in enumerate(ranks)],
            "start": [(t,) for t in sorted({centre, *nearby})],
            "holds": [(holds,)],
            "conquests": [(conquests,)],
            "helpers": [("helper" in theme.armies,)],
            "decoys": [("decoy" in theme.armies,)],
            "member": members if theme.task == "break" else [],
        },
        effort,
    ).solve()
