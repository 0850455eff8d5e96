"""What sets of cards pay. The figures come from trading them, so the rules stay in the core."""

from collections.abc import Iterator
from functools import lru_cache

import msgspec

from searchrisk.positions import Move, Position
from searchrisk.positions.moves import TRADE
from searchrisk.rules import Rules

KINDS = ("infantry", "cavalry", "artillery")
# A wild kept in hand is worth a little more than the two armies of an owned card.
WILD_WORTH = 3


class Payout(msgspec.Struct):
    armies: int  # to place
    bonuses: dict[str, int]  # the armies that go straight to a card's territory


def payout(before: Position, after: Position) -> Payout:
    """Of the trade that leads from one position to the other."""
    counts = zip(before.map.territories, before.game.armies, after.game.armies, strict=True)
    bonuses = {name: now - then for name, then, now in counts if now != then}
    return Payout(after.to_place - before.to_place, bonuses)


def trades(position: Position) -> list[dict[str, object]]:
    """Each legal trade with its payout, the best first."""
    game = position.game
    if game.is_foreign_view or not any(option[0] == TRADE for option in game.options()):
        return []
    moves = [move for move in position.legal_moves() if move["type"] == "trade"]
    paid = [each for move in moves for each in _ways_to_trade(position, move)]
    paid.sort(key=lambda each: -_merit(*each))
    return [{"move": move, **msgspec.structs.asdict(pay)} for move, pay in paid]


def _ways_to_trade(position: Position, trade: Move) -> Iterator[tuple[Move, Payout]]:
    """As it stands, and then with its bonus on each other territory that could have it."""
    usual = payout(position, position.replay(trade))
    yield trade, usual
    for shown in (card.partition(":")[2] for card in trade["cards"]):
        is_own = position.territories.get(shown, {}).get("owner") == position.to_move
        if usual.bonuses and is_own and shown not in usual.bonuses:
            other: Move = {**trade, "bonus": shown}
            yield other, payout(position, position.replay(other))


def _merit(trade: Move, pay: Payout) -> int:
    wilds: int = trade["cards"].count("wild")
    return pay.armies + sum(pay.bonuses.values()) - WILD_WORTH * wilds


@lru_cache(maxsize=64)
def next_sets(rules: Rules, sets_traded: int) -> dict[str, int]:
    """What three of each kind, and one of each, would pay now."""
    if rules.cards == "none":
        return {}
    plain = Rules(cards=rules.cards, set_values=rules.set_values)
    hand = {"cards": {"a": KINDS * 3}, "sets_traded": sets_traded, "to_move": "a"}
    sample = Position.from_dict(Position.new(["a", "b"], rules=plain, seed=0).to_dict() | hand)
    sets = {kind: [kind] * 3 for kind in KINDS} | {"mixed": list(KINDS)}
    return {
        name: payout(sample, sample.replay({"type": "trade", "cards": cards})).armies
        for name, cards in sets.items()
    }
