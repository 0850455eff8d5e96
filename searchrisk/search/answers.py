"""What a search answers. Values are the mover's chance of winning, and margins hold 95%."""

from typing import Any, TypedDict

import msgspec

from searchrisk.positions import Move


class Aim(TypedDict):
    kind: str
    target: str | None  # a player, a continent or a territory; None for a win
    chance: float


class Turn(TypedDict):
    """One way to play the rest of the turn."""

    summary: str
    aims: list[Aim]
    plan: list[Move]  # if each move has its likeliest outcome
    odds: list[float | None]  # for each attack of the plan, the chance of a conquest
    value: float
    margin: float


class Alternative(TypedDict):
    """A first move, valued by the best turn that can follow it."""

    move: Move
    value: float
    margin: float
    cost_margin: float  # of its gap to the best move, which met the same dice


class Threat(Aim):
    player: str
    summary: str


class Truce(TypedDict):
    """What it would mean to break the truce with `player` in this turn."""

    player: str
    gain: float  # in the mover's chance, with the risk counted in; negative for a loss
    risk: float  # the chance of the gravest thing that the player could then do to the mover
    summary: str


class Analysis(msgspec.Struct):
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

    def to_dict(self) -> dict[str, Any]:
        fields = msgspec.structs.asdict(self)
        if not self.truces:
            del fields["truces"]
        return fields
