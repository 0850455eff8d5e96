"""Positions and moves by name, over the core's numbered ones."""

from searchrisk._plumbing.names import quote
from searchrisk.errors import InputError
from searchrisk.positions.moves import Move
from searchrisk.positions.position import Position, refuse_foreign_view

__all__ = ["Move", "Position", "checked_position", "refuse_twin_cards", "refuse_unknown_set"]


def checked_position(position: object) -> Position:
    if not isinstance(position, Position):
        raise InputError(
            f"expected a Position (see Position.from_dict), got {quote(position)}", "position"
        )
    return position


def refuse_twin_cards(position: Position) -> None:
    """The deck has one card for each territory. A file with two still opens, to be put right."""
    holders: dict[int, str] = {}
    for seat, player in enumerate(position.players):
        for _, shown in position.game.hand(seat).values():
            if shown in holders:
                raise InputError(
                    f"{quote(holders[shown])} already holds the card of "
                    f"{quote(position.map.territories[shown])}, and the deck has only one",
                    f"cards.{player}",
                    code="twin_cards",
                )
            if shown >= 0:
                holders[shown] = player


def refuse_unknown_set(position: Position) -> None:
    """No advice is legal while the trade that must come first is of cards that were not given.

    Nor is there any for a foe's view, or for cards that cannot be.
    """
    refuse_foreign_view(position)
    refuse_twin_cards(position)
    if position.game.owes_unknown_set:
        raise InputError(
            f"{quote(position.to_move)} holds {len(position.cards[position.to_move])} cards "
            "and must trade a set first.",
            "cards",
            code="unknown_set",
            remedy="List them, as in infantry,cavalry:Peru,wild...",
        )
