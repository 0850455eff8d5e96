"""JSON Schemas, made from the types that read and write the data."""

import functools
from typing import Any, Literal

import msgspec

from searchrisk.maps.inline import Coordinate, InlineContinent, InlineMap, Name
from searchrisk.positions import Move
from searchrisk.positions.fog import Total
from searchrisk.positions.missions import Mission
from searchrisk.positions.moves import TYPES
from searchrisk.positions.position import Survivors
from searchrisk.positions.reading import PHASES, Fields, Hand, Holding
from searchrisk.protocol.requests import REQUESTS, MoveRequest
from searchrisk.protocol.shapes import REPLIES, MapJson, RulesJson
from searchrisk.rules import PRESETS, Count, Rules

DIALECT = "https://json-schema.org/draft/2020-12/schema"
SCHEMAS = {
    "request": "Request",
    "reply": "Reply",
    "position": "Position",
    "move": "Move",
    "rules": "RulesSpec",
    "map": "MapSpec",
}


def schema(name: str) -> dict[str, Any]:
    """The schema of a key of SCHEMAS, with the definitions that it uses."""
    known, used = _definitions(), [SCHEMAS[name]]
    for each in used:
        text = msgspec.json.encode(known[each]).decode()
        used += [other for other in known if f'"#/$defs/{other}"' in text and other not in used]
    definitions = {each: known[each] for each in used}
    return {"$schema": DIALECT, "$ref": f"#/$defs/{used[0]}", "$defs": definitions}


@functools.cache
def _definitions() -> dict[str, Any]:
    presets = _one_of(PRESETS)
    choices = {
        "Request": [*REQUESTS.values()],
        "Reply": [*REPLIES],
        "MapSpec": [str, _inline_map()],
        "RulesSpec": [presets, _filled_in(Rules, "Rules", preset=presets)],
    }
    kinds = [kind for each in choices.values() for kind in each]
    schemas, definitions = msgspec.json.schema_components([*kinds, _position(), Move, Survivors])
    found = dict(zip(kinds, schemas, strict=False))
    definitions[MoveRequest.__name__]["required"].remove("ask")
    for name in "Position", *(kind.__name__ for kind in REQUESTS.values()):
        _allow_nulls(definitions[name])
    definitions["Move"]["properties"]["type"] = {"enum": list(TYPES.names)}
    definitions["Move"]["additionalProperties"] = False
    for name, each in choices.items():
        definitions[name] = {"anyOf": [found[kind] for kind in each]}
    definitions["Reply"] |= {"type": "object", "properties": {"id": {}}, "required": ["id"]}
    return definitions


def _allow_nulls(closed: dict[str, Any]) -> None:
    """Its reader takes a field that is null as left out, whatever its name."""
    null, fields = {"type": "null"}, closed["properties"]
    closed["additionalProperties"] = null
    for name, field in fields.items():
        if name not in closed["required"] and null not in field.get("anyOf", ()):
            default = {"default": field.pop("default")} if "default" in field else {}
            fields[name] = {"anyOf": [*field.get("anyOf", [field]), null]} | default


def _position() -> type:
    return _filled_in(
        Fields,
        "Position",
        territories=dict[str, Holding],
        map=MapJson,
        rules=RulesJson,
        phase=_one_of(PHASES.names),
        cards=dict[str, Hand],
        capitals=dict[str, str],
        missions=dict[str, Mission],
        moved=dict[str, Count],
        totals=dict[str, Total],
    )


def _inline_map() -> type:
    return _filled_in(
        InlineMap,
        "InlineMap",
        is_closed=False,
        continents=dict[str, InlineContinent],
        borders=dict[str, list[Name]],
        coordinates=dict[str, tuple[Coordinate, Coordinate]] | None,
    )


def _filled_in(
    struct: type[msgspec.Struct], name: str, *, is_closed: bool = True, **types: Any
) -> type:
    """`struct` with the `types` that its reader checks later, to name an entry at fault."""
    fields = [
        (field.name, types.get(field.name, field.type), _default(field))
        for field in msgspec.structs.fields(struct)
    ]
    return msgspec.defstruct(name, fields, forbid_unknown_fields=is_closed)


def _default(field: msgspec.structs.FieldInfo) -> Any:
    return field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()


def _one_of(names: Any) -> Any:
    return Literal[tuple(names)]
