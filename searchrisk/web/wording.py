"""Moves in the page's words."""

from collections.abc import Container

from searchrisk.positions import Move, Position
from searchrisk.positions.moves import describe_move
from searchrisk.web.cards import payout


def move_text(move: Move) -> str:
    if move["type"] == "trade":
        move = {**move, "cards": [card.replace(":", " of ", 1) for card in move["cards"]]}
    return describe_move(move)


def narrate(before: Position, move: Move, after: Position, hidden: Container[str] = ()) -> str:
    """What a move in plain sight did. A card's bonus on a `hidden` territory goes untold."""
    if move["type"] == "attack":
        breach = ". That ends their truce" * (len(after.truces) < len(before.truces))
        return _battle(before, move, after) + breach + narrate_fall(before, after)
    if move["type"] == "trade":
        pay = payout(before, after)
        bonuses = "".join(
            f", and {count} more on {name}"
            for name, count in pay.bonuses.items()
            if name not in hidden
        )
        laid_down = move_text({"type": "trade", "cards": move["cards"]})
        return f"{laid_down} for {pay.armies:,} armies{bonuses}"
    whose = f" for {before.place_for}" * (before.place_for != before.to_move)
    return describe_move(move) + whose + narrate_draw(before, after)


def narrate_draw(before: Position, after: Position) -> str:
    has_drawn = _hand_size(after, before.to_move) > _hand_size(before, before.to_move)
    return ", and draw a card" * has_drawn


def narrate_fall(before: Position, after: Position) -> str:
    victim = next((player for player in before.living if player not in after.living), None)
    if victim is None:
        return ""
    cards = _hand_size(before, victim)
    spoils = f", and hands over {cards} card{'s' * (cards > 1)}" if cards else ""
    return f". That puts {victim} out{spoils}"


def _battle(before: Position, attack: Move, after: Position) -> str:
    source, target = attack["from"], attack["to"]
    then, now = before.territories, after.territories
    victim = then[target]["owner"]
    is_taken = now[target]["owner"] != victim
    left = now[source]["armies"] + now[target]["armies"] * is_taken
    lost = then[source]["armies"] - left
    killed = then[target]["armies"] - now[target]["armies"] * (not is_taken)
    verb = "Take" if is_taken else "Attack"
    return f"{verb} {target} from {source}: lost {lost:,}, destroyed {killed:,}"


def _hand_size(position: Position, player: str) -> int:
    return len(position.game.hand(position.players.index(player)))
