"""The parts of a replay that matter. The rest, such as account and device ids, is never read."""

from typing import Annotated

import msgspec
from msgspec import Meta

from searchrisk.rules import Count

Cards = Annotated[list[str], Meta(max_length=64)]
Alliances = dict[int, list[int]]


class Holding(msgspec.Struct, rename="camel"):
    units: Count
    owned_by: int | None = None
    previous_units: Count | None = None
    is_capital: bool = False
    is_active_portal: bool = False


class Snapshot(msgspec.Struct):
    type: str
    territories: dict[str, Holding] = {}
    alliances: Alliances = {}
    cards: Cards = []


class Turn(msgspec.Struct, rename="camel"):
    snapshots: list[Snapshot] = []
    income: int | None = None
    cards_at_turn_start: Cards | None = None
    cards_after_turn: Cards | None = None


class Status(msgspec.Struct, rename="camel"):
    cards: Cards = []
    is_taken_over: bool = msgspec.field(name="isTakenOverByAI", default=False)


class Round(msgspec.Struct, rename="camel"):
    map_state: dict[str, Holding]
    players: dict[int, Status] = {}
    alliances: Alliances = {}
    player_turns: dict[int, Turn] = {}


class Settings(msgspec.Struct, rename="camel"):
    map: str
    game_mode: str
    card_type: str
    dice: str = "TrueRandom"
    fog: bool = False


class Player(msgspec.Struct):
    name: str | None = None


class Replay(msgspec.Struct, rename="camel"):
    game_info: Settings
    players: dict[int, Player]
    round_info: Annotated[dict[Count, Round], Meta(min_length=1)]
    continents: dict[str, int] = {}
    blizzards: list[str] = []
