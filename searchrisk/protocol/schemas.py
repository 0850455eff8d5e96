"""JSON Schemas, made from the types that read and write the data."""

from typing import Any, Literal, NotRequired, TypedDict

import msgspec

from searchrisk._plumbing.names import Names
from searchrisk.maps.inline import Coordinate, InlineContinent, InlineMap, Name
from searchrisk.positions import Move
from searchrisk.positions.missions import Mission
from searchrisk.positions.position import Survivors
from searchrisk.positions.reading import PHASES, Fields, Hand, Holding
from searchrisk.protocol.requests import REQUESTS, MapJson, MoveRequest, RulesJson
from searchrisk.rules import PRESETS, Count, Rules

SCHEMAS = Names("schema", ("request", "reply", "position", "move", "rules", "map"))
