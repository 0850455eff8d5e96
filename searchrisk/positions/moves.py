"""Moves as users write them (dicts), and as the core does (tuples)."""

import operator
from collections.abc import Mapping
from typing import Any, Required, TypedDict, cast

from searchrisk._core.battle.dice import MOST_DICE, ONE_ROLL, chosen_dice, one_roll
from searchrisk._core.game.game import Game
from searchrisk._core.game.rules import MoveKind
from searchrisk._plumbing.names import Names, quote
from searchrisk._plumbing.ranges import whole_number
from searchrisk.errors import IllegalMoveError, InputError
from searchrisk.maps import Map
from searchrisk.positions.cards import UNKNOWN_CARD, CoreCard, read_card, write_card

# Which keys a move has depends on its type; docs/positions.md lists them.
Move = TypedDict(
    "Move",
    {
        "type": Required[str],
        "territory": str,
        "from": str,
        "to": str,
        "armies": int,
        "cards": list[str],
        "bonus": str,
        "stop_at": int,
        "rolls": int,
        "dice": int,
        "defense_dice": int,
    },
    total=False,
)
CoreMove = tuple[int, int, int, int]

TYPES = Names("move type", [kind.name.lower() for kind in MoveKind])
PLACE, TRADE, ATTACK = int(MoveKind.PLACE), int(MoveKind.TRADE), int(MoveKind.ATTACK)

# Per kind of move, the keys that hold the core's source, target and armies.
_KEYS: tuple[tuple[str, str, str], ...] = tuple(
    {
        "claim": ("", "territory", ""),
        "capital": ("", "territory", ""),
        "place": ("", "territory", "armies"),
        "attack": ("from", "to", "stop_at"),
        "occupy": ("", "", "armies"),
        "fortify": ("from", "to", "armies"),
    }.get(name, ("", "", ""))
    for name in TYPES.names
)
_DICE_KEYS = ("dice", "defense_dice")
_MORE_KEYS = {TRADE: ("cards", "bonus"), ATTACK: ("rolls", *_DICE_KEYS)}
_ALLOWED_KEYS = tuple(
    {"type", *keys, *_MORE_KEYS.get(kind, ())} - {""} for kind, keys in enumerate(_KEYS)
)
_LARGEST_NUMBER = ONE_ROLL - 1  # far more than any count of armies


def write_move(
    game_map: Map, game: Game, move: CoreMove, spellings: Mapping[CoreCard, str]
) -> Move:
    kind, source, target, armies = move
    written: dict[str, Any] = {"type": TYPES.names[kind]}
    if kind == TRADE:
        hand = game.hand(game.mover)
        cards = (hand[source], hand[target], hand[armies])
        written["cards"] = [spellings.get(card) or write_card(game_map, card) for card in cards]
        return cast(Move, written)
    source_key, target_key, armies_key = _KEYS[kind]
    if source_key:
        written[source_key] = game_map.territories[source]
    if target_key:
        written[target_key] = game_map.territories[target]
    if kind == ATTACK and armies >= ONE_ROLL:
        written["rolls"] = 1
        written |= {key: n for key, n in zip(_DICE_KEYS, chosen_dice(armies), strict=True) if n}
    elif armies_key and not (kind == ATTACK and armies == 1):
        written[armies_key] = armies
    return cast(Move, written)


def parse_move(game_map: Map, game: Game, move: Mapping[str, Any]) -> CoreMove:
    """Checks the form and the names; whether the move is legal is for the core to say."""
    if not isinstance(move, dict | Mapping):
        raise IllegalMoveError(f"expected an object with a `type`, got {quote(move)}", "move")
    try:
        kind = TYPES.index(move["type"], "move.type")
        if not _ALLOWED_KEYS[kind].issuperset(move):
            extra = next(key for key in move if key not in _ALLOWED_KEYS[kind])
            raise InputError(f"{TYPES.names[kind]} takes no {quote(extra)}", "move")
        if kind == TRADE:
            return _read_trade(game_map, game, move)
        source_key, target_key, armies_key = _KEYS[kind]
        find = game_map.territory_names.index
        source = find(move[source_key], source_key) if source_key else 0
        target = find(move[target_key], target_key) if target_key else 0
        armies = move.get("stop_at", 1) if kind == ATTACK else move[armies_key] if armies_key else 0
        if type(armies) is not int or abs(armies) > _LARGEST_NUMBER:
            armies = _read_number(armies, armies_key)
        if kind == ATTACK and len(move) > 3 and armies > 0:
            armies = _read_roll(move) or armies
        return kind, source, target, armies
    except KeyError as missing:
        raise IllegalMoveError(f"{missing} is missing", "move") from None
    except InputError as error:
        raise IllegalMoveError(error.cause, error.field) from None


def _read_number(value: Any, field: str) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputError(f"expected a whole number, got {quote(value)}", field)
    return max(-_LARGEST_NUMBER, min(operator.index(value), _LARGEST_NUMBER))


def _read_roll(move: Mapping[str, Any]) -> int | None:
    """The core's `stop_at` for a single roll, if the attack asks for one."""
    dice = {key: _read_number(move[key], key) for key in _DICE_KEYS if key in move}
    if "rolls" not in move:
        if dice:
            raise InputError(f'{next(iter(dice))}: it goes with "rolls": 1')
        return None
    if _read_number(move["rolls"], "rolls") != 1:
        raise InputError("it can only be 1. Leave it out to fight on", "rolls")
    counts = {key: whole_number(count, key, 1, MOST_DICE) for key, count in dice.items()}
    return one_roll(*(counts.get(key, 0) for key in _DICE_KEYS))


def _fit_cards(
    game_map: Map, game: Game, move: Mapping[str, Any]
) -> list[tuple[CoreCard, int | None]]:
    """Each of a trade's cards, with its slot in the mover's hand if it is there."""
    texts, bonus = move["cards"], _read_bonus(game_map, move)
    if not isinstance(texts, list | tuple) or len(texts) != 3:
        raise InputError(f"expected a list of three cards, got {quote(texts)}", "cards")
    hand = dict(sorted(game.hand(game.mover).items(), key=lambda held: held[1][1] != bonus))
    cards = [read_card(game_map, text, "cards") for text in texts]
    slots: list[int | None] = [None] * 3
    # A bare kind may stand for any card of that kind, so the others choose first.
    for place in sorted(range(3), key=lambda place: cards[place][1] < 0):
        kind, shown = cards[place]
        fitting = [slot for slot, card in hand.items() if card == (kind, shown)] or [
            slot for slot, card in hand.items() if card[0] == kind and shown < 0
        ]
        if fitting:
            slots[place] = fitting[0]
            del hand[fitting[0]]
    return list(zip(cards, slots, strict=True))


def _read_bonus(game_map: Map, move: Mapping[str, Any]) -> int | None:
    return game_map.territory_names.index(move["bonus"], "bonus") if "bonus" in move else None


def _read_trade(game_map: Map, game: Game, move: Mapping[str, Any]) -> CoreMove:
    slots, fitted = [], _fit_cards(game_map, game, move)
    if game.conquered and (UNKNOWN_CARD, None) in fitted:  # a plan made before the kill showed them
        for kind, first, second, third, _ in game.options():
            if kind == TRADE:
                return TRADE, first, second, third
    for (_, slot), text in zip(fitted, move["cards"], strict=True):
        if slot is None:
            raise InputError(f"the hand has no {quote(text)} left to trade", "cards")
        slots.append(slot)
    if (bonus := _read_bonus(game_map, move)) is not None:
        hand, name = game.hand(game.mover), quote(game_map.territories[bonus])
        slots.sort(key=lambda slot: hand[slot][1] != bonus)  # the first owned card gets it
        if hand[slots[0]][1] != bonus:
            raise InputError(f"none of the three cards shows {name}", "bonus")
        if not game.card_bonus_goes_to(bonus):
            raise InputError(f"{name} is not the mover's, or the rules give no bonus now", "bonus")
    return TRADE, slots[0], slots[1], slots[2]


def show_traded_cards(game_map: Map, game: Game, move: Mapping[str, Any]) -> Game:
    """The game in which the mover's unknown cards are those that a trade lays down.

    Any other move, and a malformed one, changes nothing.
    """
    try:
        fitted = _fit_cards(game_map, game, move) if "cards" in move else []
    except (InputError, TypeError):
        return game
    for card, slot in fitted:
        unknown = [at for at, held in game.hand(game.mover).items() if held == UNKNOWN_CARD]
        if slot is None and unknown:
            game = game.with_card_shown(unknown[0], card)
    return game


def to_the_end(move: Move) -> Move:
    """An attack as one that is fought to the end; any other move as it is."""
    if move["type"] != "attack":
        return move
    return {"type": "attack", "from": move["from"], "to": move["to"]}


def describe_move(move: Mapping[str, Any]) -> str:
    """A well-formed move in plain words."""
    armies = f"{move.get('armies', 0):,} " + ("army" if move.get("armies") == 1 else "armies")
    match move["type"]:
        case "claim":
            return f"Claim {move['territory']}"
        case "capital":
            return f"Make {move['territory']} the capital"
        case "place":
            return f"Place {armies} on {move['territory']}"
        case "trade" if "unknown" in move["cards"]:
            return "Trade a set"
        case "trade":
            bonus = f", with the bonus on {move['bonus']}" if "bonus" in move else ""
            return "Trade " + ", ".join(move["cards"]) + bonus
        case "attack" if "rolls" in move:
            dice = {1: " with 1 die", None: ""}.get(
                move.get("dice"), f" with {move.get('dice')} dice"
            )
            against = f", against {move['defense_dice']}" if "defense_dice" in move else ""
            return f"Attack {move['to']} from {move['from']}, rolling once{dice}{against}"
        case "attack":
            stop = move.get("stop_at", 1)
            retreat = f", stopping at {stop:,} armies" if stop > 1 else ""
            return f"Attack {move['to']} from {move['from']}{retreat}"
        case "occupy":
            return f"Move {armies} in"
        case "fortify":
            return f"Fortify {move['to']} with {armies} from {move['from']}"
        case "end_attack":
            return "Stop attacking"
    return "End the turn"
