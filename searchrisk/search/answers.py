"""What a search answers. Values are the mover's chance of winning, and margins hold 95%."""

from collections.abc import Callable
from typing import Any, NotRequired, TypedDict

import msgspec

from searchrisk.errors import InputError
from searchrisk.positions import Move, Position


class Aim(TypedDict):
    kind: str
    target: str | None  # a player, a continent or a territory; None for a win
    chance: float


class Turn(TypedDict):
    """One way to play the rest of the turn."""

    summary: str
    aims: list[Aim]
    plan: list[
        Move
    ]  # its main line: each battle has its likeliest ending, or is won if it should be
    odds: list[float | None]  # for each attack of the plan, how often it conquers when it is made
    value: float
    margin: float


class Alternative(TypedDict):
    """A first move, valued by the best turn that can follow it."""

    move: Move
    value: float
    margin: float
    cost_margin: float  # of its gap to the best move, which met the same dice
    moves: NotRequired[list[Move]]  # where several were compared as one turn


class Threat(Aim):
    player: str
    summary: str


class Truce(TypedDict):
    """What it would mean to break the truce with `player` in this turn."""

    player: str
    gain: float  # in the mover's chance, with the risk counted in; negative for a loss
    gain_margin: float
    risk: float  # the chance of the gravest thing that the player could then do to the mover
    summary: str


class Analysis(msgspec.Struct, dict=True):
    """The best move, and what it was compared with. Each list has the best or the gravest first."""

    move: Move
    win_probability: dict[str, float]
    plan: list[Move]
    alternatives: list[Alternative]
    depth: int
    nodes: int
    time: float
    margin: float
    turns: list[Turn]
    threats: list[Threat]
    cut_short: bool  # a limit ended the search before it could look past the turn
    truces: list[Truce] = []

    def follow(self, position: Position) -> Move:
        """The move that the best turn makes in a position that this turn can reach."""
        guide: Callable[[Position], Move] | None = vars(self).get("_guide")
        if guide is None:
            raise InputError("only the engine's own answer has a turn to follow", "follow")
        return guide(position)

    def guided_by(self, guide: Callable[[Position], Move] | None) -> "Analysis":
        vars(self)["_guide"] = guide
        return self

    def to_dict(self) -> dict[str, Any]:
        fields = msgspec.structs.asdict(self)
        if not self.truces:
            del fields["truces"]
        return fields
