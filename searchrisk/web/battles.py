"""Odds, for an attack on the board and for the calculator."""

from heapq import nlargest

from searchrisk.battles.exact import Odds, fewest_attackers, odds
from searchrisk.errors import InputError
from searchrisk.positions.attacks import attack_odds
from searchrisk.rules import load_rules
from searchrisk.web.scenes import Json, sent_position

LIKELY_ENDINGS = 6


def battle(position: Json, move: Json) -> Json:
    """The odds of a legal attack, and its likeliest results."""
    attack = attack_odds(sent_position(position), move)
    likely = [
        {"result": {"from": end.attackers + 1, "to": end.defenders}, "chance": end.chance}
        for end in nlargest(LIKELY_ENDINGS, attack.endings, key=lambda end: end.chance)
    ]
    return _summary(attack) | {"likely": likely}


def calculate(
    attackers: int,
    defenders: list[int],
    dice: Json,
    defense_dice: int | list[int] = 2,
    stop_at: int = 1,
    reserve: int = 1,
    wanted: float = 0.8,
) -> Json:
    """Also gives the fewest attackers that win with the `wanted` chance, if any number does.

    `dice` has any of the rules' options for dice.
    """
    rules: Json = {
        **load_rules(dice).dice()._asdict(),
        "defense_dice": defense_dice,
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
