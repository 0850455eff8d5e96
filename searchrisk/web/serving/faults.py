"""Faults in the page's words: it has labelled controls, and no JSON fields or command options."""

from searchrisk.errors import InputError
from searchrisk.rules import OPTIONS

UNKNOWN_FILE = "this file is not a position, a sheet, a map, a record or a puzzle"

_RULES = {name: option.title for name, option in OPTIONS.items()}
# By field. Any other is called by its own name.
_LABELS = _RULES | {
    "cards": "Cards",
    "territories": "The board",
    "to_place": "Armies to place",
    "viewer": "Seen by",
    "place_for": "Placing for",
    "taken": "Conquests of this turn",
    "occupy": "Moving in",
    "stop_at": "Stop at",
    "reserve": "Keep at home",
    "chance": "Chance wanted",
}
_OF_A_PLAYER = {"cards": "Cards", "capitals": "Capital", "missions": "Mission", "totals": "Totals"}
# By code.
_REMEDIES = {
    "doubtful_owner": "add that player under “Set up the position” first",
    "unlisted_players": "add them under “Set up the position” first",
    "wrong_map": "open or choose that map first",
    "needs_files": "Choose both files at once in “Open…”",
    "no_puzzle": "try another theme, level or map",
    "needs_fog": "which is under “Set up the position”",
    "unknown_set": "Press “Trade a set…” or “Name the cards”",
}
_TYPES = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
    "null": "nothing",
}


def plainly(error: InputError) -> str:
    match error.code:
        case "not_a_position":
            cause = UNKNOWN_FILE
        case "invalid_json":
            cause = error.cause.replace("invalid JSON", "the file is damaged")
        case "bad_value":
            cause = _without_markup(error.cause, {})
            cause = cause.replace(" <= ", " of at most ").replace(" >= ", " of at least ")
        case _:
            cause = _without_markup(error.cause, _RULES)
    told = f"{cause} {_REMEDIES.get(error.code, error.remedy)}".rstrip()
    message = ": ".join(filter(None, (error.place, _label(error.field), told)))
    return message[:1].upper() + message[1:] + "." * (not message.endswith((".", "?")))


def _label(field: str) -> str:
    """Users' names may hold dots, so only the ends of a path are taken for its steps."""
    first, _, rest = field.partition(".")
    if first == "rules" and (option := OPTIONS.get(rest.partition(".")[0].partition("[")[0])):
        return option.title
    if first == "territories" and rest:
        name, _, last = rest.rpartition(".")
        return f"{last} of {name}" if last in ("owner", "armies") else rest
    if first in _OF_A_PLAYER and rest:
        return (
            f"{_OF_A_PLAYER[first]} of {rest.removesuffix('.armies').removesuffix('.territories')}"
        )
    return ", ".join(filter(None, (_LABELS.get(first, first.replace("_", " ")), rest)))


def _without_markup(cause: str, titles: dict[str, str]) -> str:
    """Backticks hold a field's name, or types as in `int | null`."""
    pieces = cause.split("`")
    for index in range(1, len(pieces) - 1, 2):
        types = pieces[index].split(" | ")
        if all(each in _TYPES for each in types):
            pieces[index] = " or ".join(_TYPES[each] for each in types)
        else:
            pieces[index] = f"“{titles.get(pieces[index], pieces[index])}”"
    return "".join(pieces)
