"""Odds, for an attack on the board and for the calculator."""

from heapq import nlargest

from searchrisk.battles.exact import Odds, fewest_attackers, odds
from searchrisk.errors import InputError
from searchrisk.positions.moves import ATTACK
from searchrisk.web.scenes import Json, sent_position

LIKELY_ENDINGS = 6


def battle(position: Json, move: Json) -> Json:
    """The odds of a legal attack, and its likeliest results."""
    asked = sent_position(position)
    kind, source, target, stop_at = asked.legal_move(move)
    if kind != ATTACK:
        raise InputError("move: only an attack has odds")
    armies, dice = asked.game.armies, asked.game.defense_dice[target]
    attack = odds(armies[source] - 1, armies[target], defense_dice=dice, stop_at=stop_at)
    likely = [
        {"result": {"from": end.attackers + 1, "to": end.defenders}, "chance": end.chance}
        for end in nlargest(LIKELY_ENDINGS, attack.endings, key=lambda end: end.chance)
    ]
    return _summary(attack) | {"likely": likely}


def calculate(
    attackers: int,
    defenders: list[int],
    defense_dice: int | list[int] = 2,
    faces: int = 6,
    stop_at: int = 1,
    reserve: int = 1,
    wanted: float = 0.8,
) -> Json:
    """Also gives the fewest attackers that win with the `wanted` chance, if any number does."""
    rules: Json = {
        "defense_dice": defense_dice,
        "faces": faces,
        "stop_at": stop_at,
        "reserve": reserve,
    }
    attack = odds(attackers, defenders, **rules)
    try:
        fewest = fewest_attackers(wanted, defenders, **rules)
    except InputError:
        fewest = None
    return _summary(attack) | {"fewest": fewest, "chart": attack.to_svg()}


def _summary(attack: Odds) -> Json:
    fields = ("attackers", "defenders", "win", "conquests", "attacker_losses", "defender_losses")
    return {field: getattr(attack, field) for field in fields}
