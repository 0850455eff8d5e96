"""Draws the games that training plays: the map, the rules and the opponents."""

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

MAP_SEEDS = 200  # random maps with a higher seed are never seen in training

# Duels are short, so it takes many of them to give their share of the samples.
PLAYERS = {2: 85, 3: 10, 4: 16, 5: 9, 6: 38, 7: 2, 8: 2}
PRESETS = {"classic": 74, "online": 5, "risiko": 5, "capitals": 7, "missions": 9}
CARDS = {"progressive": 52, "fixed": 23, (5,): 15, "none": 4, (4, 6, 8, 10): 2, (10,): 2, (3,): 2}
FORTIFY = {"adjacent": 38, "one_step": 28, "connected": 25, "unlimited": 7, "none": 2}
STARTS = {"place": 50, "setup": 42, "claim": 8}
SIMPLE_BOTS = ("random", "threshold:0.5", "threshold:0.65", "threshold:0.8")


def pick(chance: random.Random, weights: Mapping[T, int]) -> T:
    return chance.choices(list(weights), list(weights.values()))[0]


def draw_start(chance: random.Random, round_limit: int) -> Position:
    players, preset = pick(chance, PLAYERS), pick(chance, PRESETS)
    rules: dict[str, Any] = {"preset": preset, "round_limit": round_limit}
    if preset != "risiko":
        rules |= {
            "cards": pick(chance, CARDS),
            "fortify": pick(chance, FORTIFY),
            "cash_after_kill": chance.choice((5, 6)),
            "card_bonus": chance.choice(("once", "each")),
            "defense_dice": pick(chance, {2: 30, 3: 1}),
            "capital_defense_dice": chance.choice((2, 3)),
        }
    if preset == "classic" and chance.random() < 0.08:
        rules["goal"] = {"share": chance.choice((24 / 42, 24 / 42, 0.65, 0.8))}
    rules |= {
        "setup_batch": chance.choice((0, 2, 4, 4)),
        "neutrals": int(players == 2 and chance.random() < 0.1),
        "blizzards": chance.choice((1, 2, 3)) if chance.random() < 0.04 else 0,
    }
    game_map = load_map("risiko" if preset == "risiko" else "classic")
    if chance.random() < 0.25:
        game_map = _training_map(chance.randrange(MAP_SEEDS))
    return Position.new(players, game_map, rules, chance.getrandbits(64), pick(chance, STARTS))


@functools.cache
def _training_map(seed: int) -> Map:
    return random_map(round(random.Random(seed).triangular(20, 130, 35)), seed)


def draw_personalities(chance: random.Random, count: int) -> list[Bot]:
    """A table of one kind, or a mixed one."""
    if chance.random() < 0.35:
        return [_draw_personality(chance)] * count
    return [_draw_personality(chance) for _ in range(count)]


def _draw_personality(chance: random.Random) -> Bot:
    if chance.random() < 0.04:
        return make_bot(chance.choice(SIMPLE_BOTS))
    personality = load_personality(chance.choice(TRAINING))
    if chance.random() < 0.6:
        personality = personality.vary(chance.getrandbits(32))
    return CoreBot(personality.policy())
