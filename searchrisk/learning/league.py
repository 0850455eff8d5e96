"""Draws the games that training plays: the map, the rules and the opponents."""

import dataclasses
import functools
import random
from collections.abc import Mapping
from typing import Any, TypeVar

from searchrisk.bots import Bot, CoreBot, make_bot
from searchrisk.fuzzy import PERSONALITIES, load_personality
from searchrisk.maps import Map, load_map
from searchrisk.maps.synthetic import random_map
from searchrisk.positions import Position

T = TypeVar("T")

# Training never meets these. The first two choose between networks; the others are the final test.
SELECTION = ("turtle", "bully")
FINAL_TEST = ("hunter", "emperor")
TRAINING = tuple(name for name in PERSONALITIES if name not in SELECTION + FINAL_TEST)

MAP_SEEDS = 400  # random maps with a higher seed are never seen in training

# Shares of the games. Those with few turns, such as duels and missions, need more of them.
PLAYERS = {2: 52, 3: 7, 4: 42, 5: 6, 6: 17, 7: 1, 8: 1}
PRESETS = {"classic": 54, "online": 6, "risiko": 2, "capitals": 7, "missions": 31}
DUEL_PRESETS = {"classic": 78, "online": 10, "risiko": 1, "capitals": 7, "missions": 4}
HOUSE_RULES = 0.35  # the share of games that change their preset
CARDS = {"progressive": 130, "fixed": 22, (5,): 14, "none": 2, (4, 6, 8, 10): 2, (10,): 2, (3,): 1}
FORTIFY = {"adjacent": 30, "one_step": 40, "connected": 22, "unlimited": 6, "none": 2}
ROUND_LIMITS = {8: 2, 20: 4, 40: 66, 70: 28}
DRAWN_MAPS, VAST_MAPS = 0.18, 0.02  # the second is a share of the first
# Each of these is added to that share of the games.
SETTINGS: tuple[tuple[float, dict[str, Any]], ...] = (
    (0.04, {"balanced": True}),
    (0.08, {"fog": True}),
    (0.05, {"fog": True, "show_totals": True}),
    (0.025, {"trench": True}),
    (0.02, {"portals": 4}),
    (0.02, {"rank_by": "armies", "round_limit": 6}),
    (0.02, {"rank_by": "armies", "round_limit": 12}),
    (0.005, {"defense_bonus": [1]}),
    (0.005, {"attack_faces": [8, 6, 6]}),
)
PRESET_SETTINGS: dict[str, tuple[tuple[float, dict[str, Any]], ...]] = {
    "capitals": ((0.25, {"capital_income": 2}),),
    "missions": ((0.3, {"mission_deck": 14}), (0.25, {"lost_target": "wins"})),
}
SHORT_CAPITALS = 0.15  # of the games for capitals with four players or more
TEAM_GAMES, TRUCE_GAMES = 0.07, 0.03  # of those with enough players
STARTS = {"place": 76, "setup": 20, "claim": 4}
OPPONENTS = dict.fromkeys(TRAINING, 1) | {"planner": 4, "hoarder": 2}  # the two best killers
SIMPLE_BOTS = ("random", "threshold:0.5", "threshold:0.65", "threshold:0.8")


def pick(chance: random.Random, weights: Mapping[T, int]) -> T:
    return chance.choices(list(weights), list(weights.values()))[0]


def draw_start(chance: random.Random) -> Position:
    players = pick(chance, PLAYERS)
    preset = pick(chance, DUEL_PRESETS if players == 2 else PRESETS)
    rules: dict[str, Any] = {"preset": preset, "round_limit": pick(chance, ROUND_LIMITS)}
    if preset != "risiko" and chance.random() < HOUSE_RULES:
        rules |= {
            "cards": pick(chance, CARDS),
            "fortify": pick(chance, FORTIFY),
            "cash_after_kill": chance.choice((5, 6)),
            "card_bonus": chance.choice(("once", "each")),
            "defense_dice": pick(chance, {2: 30, 3: 1}),
            "capital_defense_dice": chance.choice((2, 3)),
        }
    if preset == "classic" and chance.random() < 0.04:
        rules["goal"] = {"share": chance.choice((24 / 42, 24 / 42, 0.65, 0.8))}
    rules |= {
        "setup_batch": chance.choice((0, 2, 4, 4)),
        "neutrals": int(players == 2 and chance.random() < 0.1),
        "blizzards": chance.choice((1, 2, 3)) if chance.random() < 0.04 else 0,
    }
    for share, setting in SETTINGS + PRESET_SETTINGS.get(preset, ()):
        rules |= setting if chance.random() < share else {}
    if preset == "capitals" and players >= 4 and chance.random() < SHORT_CAPITALS:
        rules["goal"] = {"capitals": 2}
    if players in (4, 6, 8) and chance.random() < TEAM_GAMES:
        rules["teams"] = chance.choice((2, players // 2))
    game_map = load_map("risiko" if preset == "risiko" else "classic")
    if chance.random() < DRAWN_MAPS:
        game_map = _training_map(chance.randrange(MAP_SEEDS))
    start = Position.new(players, game_map, rules, chance.getrandbits(64), pick(chance, STARTS))
    if players > 2 and not start.teams and chance.random() < TRUCE_GAMES:
        return Position.from_dict(start.to_dict() | {"truces": [chance.sample(start.players, 2)]})
    return start


@functools.cache
def _training_map(seed: int) -> Map:
    """Drawn maps differ widely in the size of their continents, and in what those pay."""
    chance = random.Random(seed)
    sizes = (140, 255, 160) if seed < VAST_MAPS * MAP_SEEDS else (16, 135, 80)
    size = round(chance.triangular(*sizes))
    board = random_map(size, seed, max(2, round(size / chance.triangular(4, 20, 7))))
    generosity = 2 ** chance.triangular(-2, 1.2, -0.3)
    continents = tuple(
        dataclasses.replace(each, bonus=max(1, round(each.bonus * generosity)))
        for each in board.continents
    )
    return dataclasses.replace(board, continents=continents)


def draw_personalities(chance: random.Random, count: int) -> list[Bot]:
    """A table of one kind, or a mixed one."""
    if chance.random() < 0.35:
        return [_draw_personality(chance)] * count
    return [_draw_personality(chance) for _ in range(count)]


def _draw_personality(chance: random.Random) -> Bot:
    if chance.random() < 0.03:
        return make_bot(chance.choice(SIMPLE_BOTS))
    personality = load_personality(pick(chance, OPPONENTS))
    if chance.random() < 0.6:
        personality = personality.vary(chance.getrandbits(32))
    return CoreBot(personality.policy())
