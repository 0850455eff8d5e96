"""Describes a Struct's fields from their types, so that no form or reader lists them again."""

from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

import msgspec
from msgspec import Meta


class Option(msgspec.Struct, frozen=True):
    """`kind` is one of:

    - 'flag' or 'choice': one of `values`, or for a choice something shaped like its `examples`
    - 'number': from `least` to `most`
    - 'list': of such numbers
    - 'table': an object with such a number for each key of `default`
    """

    title: str
    kind: str
    default: Any
    values: tuple[Any, ...] = ()
    examples: tuple[Any, ...] = ()
    least: int = 0
    most: int = 0


def list_options(struct: type[msgspec.Struct], but: str) -> dict[str, Option]:
    """A field's `Meta` may give its title and examples."""
    fields = msgspec.structs.fields(struct)
    return {field.name: _describe(field) for field in fields if field.name != but}


def _describe(field: msgspec.structs.FieldInfo) -> Option:
    parts = list(_parts(field.type))

    def noted(attribute: str, otherwise: Any) -> Any:
        notes = (getattr(part, attribute) for part in parts if isinstance(part, Meta))
        return next((note for note in notes if note is not None), otherwise)

    title, default = noted("title", field.name.replace("_", " ").capitalize()), field.default
    if isinstance(default, bool):
        return Option(title, "flag", default, (False, True))
    for part in parts:
        if get_origin(part) is Literal:
            return Option(title, "choice", default, get_args(part), tuple(noted("examples", ())))
    kind = "number" if isinstance(default, int) else "list" if default == () else "table"
    return Option(title, kind, default, least=noted("ge", 0), most=noted("le", 0))


def _parts(kind: Any) -> Iterator[Any]:
    """A type, and every type and annotation inside it."""
    yield kind
    if isinstance(kind, type) and issubclass(kind, msgspec.Struct):
        inner = [field.type for field in msgspec.structs.fields(kind)]
    else:
        inner = list(get_args(kind))
    for each in inner:
        yield from _parts(each)
