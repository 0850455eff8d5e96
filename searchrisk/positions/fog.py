"""What a position says about the fog. The core makes views, and guesses what they hide."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta

from searchrisk._core.game.board import MAX_ARMIES, MAX_TERRITORIES, NOBODY
from searchrisk._core.game.game import Game
from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError
from searchrisk.positions.lineup import Lineup


class Total(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    territories: Annotated[int, Meta(ge=0, le=MAX_TERRITORIES)] | None = None
    armies: Annotated[int, Meta(ge=0, le=MAX_TERRITORIES * MAX_ARMIES)] | None = None


class Fog(NamedTuple):
    """As `Game.build` takes it."""

    hidden: list[int]
    totals: dict[int, tuple[int | None, int | None]]
    viewer: int

    def lurking(self, lineup: Lineup) -> set[int]:
        """The seats that may hold a hidden territory: each foe who is not said to be out."""
        seats = set(range(len(lineup.players) if self.hidden else 0))
        foes = seats.difference(lineup.team_of(self.viewer))
        return {seat for seat in foes if 0 not in self.totals.get(seat, ())}


def in_sight(lineup: Lineup, owners: Sequence[int], viewer: int) -> set[int]:
    """The territories that a border joins to the viewer's side, in either direction."""
    team, seen = lineup.team_of(viewer), set[int]()
    for source, targets in enumerate(lineup.borders):
        if owners[source] in team:
            seen.update(targets)
        elif any(owners[target] in team for target in targets):
            seen.add(source)
    return seen


def check_fog(fog: Fog, lineup: Lineup, phase: str, owners: Sequence[int]) -> None:
    if (fog.hidden or fog.totals) and not lineup.rules.fog:
        field = "hidden" if fog.hidden else "totals"
        raise InputError(
            "it needs the rule `fog`,",
            field,
            code="needs_fog",
            remedy='as in "rules": {"fog": true}',
        )
    if fog.hidden and phase == "claim":
        raise InputError("nothing is hidden while territories are being claimed", "hidden")
    for index in fog.hidden:
        name = quote(lineup.map.territories[index])
        if owners[index] != NOBODY:
            raise InputError(f"{name} is also in `territories`", "hidden")
        if index in lineup.blizzards:
            raise InputError(f"{name} is a blizzard; leave it out", "hidden")


def write_fog(lineup: Lineup, game: Game) -> dict[str, Any]:
    """A position's fields, some of which may be empty."""
    viewer = game.viewer
    return {
        "hidden": [lineup.map.territories[index] for index in game.hidden],
        "totals": {
            lineup.players[seat]: msgspec.to_builtins(Total(*total))
            for seat, total in game.totals.items()
        },
        "viewer": None if viewer is None or viewer == game.mover else lineup.players[viewer],
    }
