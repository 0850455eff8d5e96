"""Cards as text: 'cavalry', 'infantry:Peru', 'unknown'."""

from searchrisk._plumbing.names import Names, quote
from searchrisk.errors import InputError
from searchrisk.maps import Map, deck

CoreCard = tuple[int, int]

KINDS = Names("card", (*deck.KINDS.names, "unknown"))
UNKNOWN_CARD = (KINDS.exact["unknown"], -1)


def read_card(game_map: Map, text: object, field: str) -> CoreCard:
    if not isinstance(text, str):
        raise InputError(f"expected a card such as 'infantry:Peru', got {quote(text)}", field)
    kind, _, territory = text.partition(":")
    shown = game_map.territory_names.index(territory, field) if territory.strip() else -1
    return KINDS.index(kind, field), shown


def write_card(game_map: Map, card: CoreCard) -> str:
    kind, shown = card
    return KINDS.names[kind] + (f":{game_map.territories[shown]}" if shown >= 0 else "")
