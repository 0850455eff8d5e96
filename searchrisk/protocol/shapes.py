"""The values that requests and replies hold, and the replies."""

import dataclasses
from typing import Annotated, Any, NotRequired, TypedDict, get_type_hints

import msgspec
from msgspec import Meta

from searchrisk.battles.exact import Odds
from searchrisk.battles.histogram import Ending
from searchrisk.positions import Move
from searchrisk.search import Analysis


def _described_as(name: str) -> Meta:
    return Meta(extra_json_schema={"$ref": f"#/$defs/{name}"})


# Each of these is left to a reader of its own, whose types give its schema.
PositionJson = Annotated[Any, _described_as("Position")]
MoveJson = Annotated[Any, _described_as("Move")]
MapJson = Annotated[Any, _described_as("MapSpec")]
RulesJson = Annotated[Any, _described_as("RulesSpec")]
ResultJson = Annotated[Any, _described_as("Survivors")]


class NewReply(TypedDict):
    position: PositionJson


class LegalMovesReply(TypedDict):
    moves: list[Move]


class ApplyReply(TypedDict):
    position: PositionJson
    result: NotRequired[ResultJson]
    card: NotRequired[str]
    ranking: NotRequired[list[str]]


class VersionReply(TypedDict):
    version: str


class ErrorReply(TypedDict):
    error: str


ODDS_FIELDS = {
    field.name: field.type for field in dataclasses.fields(Odds) if not field.name.startswith("_")
}
_Ending: Any = msgspec.defstruct("Ending", get_type_hints(Ending).items())
OddsReply = msgspec.defstruct("OddsReply", [*ODDS_FIELDS.items(), ("endings", list[_Ending])])

REPLIES = (Analysis, NewReply, LegalMovesReply, ApplyReply, OddsReply, VersionReply, ErrorReply)
