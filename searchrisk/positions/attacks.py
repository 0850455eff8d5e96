"""The odds of an attack on the board."""

from collections.abc import Mapping
from typing import Any

from searchrisk._core.battle.dice import chosen_dice
from searchrisk.battles.exact import Odds, odds
from searchrisk.errors import InputError
from searchrisk.positions.moves import ATTACK
from searchrisk.positions.position import Position


def attack_odds(position: Position, move: Mapping[str, Any]) -> Odds:
    """With the dice of the rules, of a capital, and of the move itself."""
    kind, source, target, stop_at = position.legal_move(move)
    if kind != ATTACK:
        raise InputError("only an attack has odds", "move")
    armies = position.game.armies
    dice = position.rules.dice(in_capital=target in position.game.capitals)
    attack, defense = chosen_dice(stop_at)
    dice = dice._replace(
        attack_dice=attack or dice.attack_dice, defense_dice=defense or dice.defense_dice
    )
    stack = armies[source]
    return odds(stack - 1, armies[target], stop_at=min(stop_at, stack), **dice._asdict())
