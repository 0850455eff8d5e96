"""Moves and faults in the page's words."""

import re

from searchrisk.positions import Move, Position
from searchrisk.positions.moves import describe_move
from searchrisk.web.cards import payout

# The package's messages name JSON fields and command-line options, and the page has neither.
_REWORDINGS = (
    (r"list the players \(--players\)", "add that player under “Set up the position” first"),
    (r"invalid JSON( at)?", r"the file is damaged\1"),
    (r"^territories\.(.+?)\.(armies|owner): ", r"\1: "),
    (r"^(illegal move|[a-z_]+(\.\w+)?): (?!it |expected )", ""),
    (r"^(?:rules\.)?([a-z_]+): ", lambda found: found[1].replace("_", " ") + ": "),
    (r"`int`", "a whole number"),
    (r"`(null|None)`|\bNone\b", "nothing"),
    (r"`", ""),
)


def plainly(message: str) -> str:
    for pattern, words in _REWORDINGS:
        message = re.sub(pattern, words, message)
    return message[:1].upper() + message[1:] + "." * (not message.endswith((".", "?")))


def move_text(move: Move) -> str:
    if move["type"] == "trade":
        move = {**move, "cards": [card.replace(":", " of ", 1) for card in move["cards"]]}
    return describe_move(move)


def narrate(before: Position, move: Move, after: Position) -> str:
    """What a move did, as everyone at the table sees it."""
    if move["type"] == "attack":
        return _battle(before, move, after)
    if move["type"] == "trade":
        pay = payout(before, after)
        bonuses = [f", and {count} more on {name}" for name, count in pay.bonuses.items()]
        return f"{move_text(move)} for {pay.armies:,} armies{''.join(bonuses)}"
    has_drawn = _hand_size(after, before.to_move) > _hand_size(before, before.to_move)
    return describe_move(move) + ", and draw a card" * has_drawn


def _battle(before: Position, attack: Move, after: Position) -> str:
    source, target = attack["from"], attack["to"]
    then, now = before.territories, after.territories
    victim = then[target]["owner"]
    is_taken = now[target]["owner"] != victim
    left = now[source]["armies"] + now[target]["armies"] * is_taken
    lost = then[source]["armies"] - left
    killed = then[target]["armies"] - now[target]["armies"] * (not is_taken)
    verb = "Take" if is_taken else "Attack"
    text = f"{verb} {target} from {source}: lost {lost:,}, destroyed {killed:,}"
    if any(held["owner"] == victim for held in now.values()):
        return text
    cards = _hand_size(before, victim)
    spoils = f", and hands over {cards} card{'s' * (cards > 1)}" if cards else ""
    return f"{text}. That puts {victim} out{spoils}"


def _hand_size(position: Position, player: str) -> int:
    return len(position.game.hand(position.players.index(player)))
