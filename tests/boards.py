"""Short ways to write positions in tests."""

import itertools
from pathlib import Path

import numpy as np

import searchrisk as sr
from searchrisk.maps import load_map
from searchrisk.maps.synthetic import random_map

TACTICS = Path(__file__).parent / "search" / "positions"
COLOURS = {"r": "red", "b": "blue", "g": "green", "y": "yellow", "n": "neutral"}


def holding(text):
    return {"owner": COLOURS[text[0]], "armies": int(text[1:])}


def row(armies, bonus=0, **fields):
    """Territories A, B, C... in a line, from text such as 'r5 b2 g1'."""
    cells = armies.split()
    names = [chr(ord("A") + index) for index in range(len(cells))]
    borders = {name: [] for name in names}
    for left, right in itertools.pairwise(names):
        borders[left].append(right)
        borders[right].append(left)
    territories = {name: holding(c) for name, c in zip(names, cells, strict=True) if c != "-"}
    owners = {"red", "blue"} | {cell["owner"] for cell in territories.values()}
    board = {"continents": {"Line": {"bonus": bonus, "territories": names}}, "borders": borders}
    players = [name for name in COLOURS.values() if name in owners]
    return sr.Position.from_dict(
        {"map": board, "players": players, "territories": territories, **fields}
    )


def classic(rest, held, players=("red", "blue"), **fields):
    """The classic board: `held` maps territories or continents to text such as 'r5'."""
    board = load_map("classic")
    territories = {name: holding(rest) for name in board.territories}
    continents = {continent.name: continent.territories for continent in board.continents}
    for name, text in held.items():
        for index in continents.get(name) or [board.territories.index(name)]:
            territories[board.territories[index]] = holding(text)
    return sr.Position.from_dict({"players": players, "territories": territories, **fields})


def attack(source, target, **more):
    return {"type": "attack", "from": source, "to": target, **more}


def conquer(position, source, target, survivors=None):
    survivors = survivors or position.territories[source]["armies"]
    return position.replay(attack(source, target), {"from": survivors, "to": 0})


def random_start(seed, with_settings=False, **fixed):
    """A new game with a seeded mix of map, players and rules; perhaps of teams, fog and so on."""
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    rules = {
        "preset": pick("classic", "neutral", "risiko", "online", "capitals", "missions"),
        "fortify": pick("adjacent", "connected", "unlimited", "one_step", "none"),
        "blizzards": pick(0, 0, 2),
        "setup_batch": pick(0, 4),
        "round_limit": 12,
    }
    if rng.random() < 0.4:
        rules["cards"] = pick("progressive", "fixed", "none", [5], [0, 3])
    if rng.random() < 0.3:
        rules |= pick(
            {"balanced": True, "least_income": 0},
            {"attack_dice": 4, "defense_dice": 1, "rank_by": "armies", "capital_income": 2},
            {"attack_dice": 2, "defense_bonus": [1], "ties": "attacker", "goal": {"capitals": 1}},
            {"goal": "missions", "mission_deck": 14, "lost_target": "wins"},
        )
    board = pick("classic", random_map(14, seed), random_map(70, seed))
    players, start = int(rng.integers(2, 8)), pick("claim", "setup", "place", "place")
    if not with_settings:
        return sr.Position.new(players, board, rules, seed, start)
    rules |= {"trench": pick(False, True), "portals": pick(0, 0, 2, 5)}
    rules |= {"teams": pick(0, int(rng.integers(2, players))) if players > 2 else 0}
    by_players = {"neutrals": 1, "neutral_batch": pick(1, 3)}
    rules |= pick({}, by_players, {"fog": True}, {"fog": True, "show_totals": True})
    if seed % 4 == 1:
        rules |= {"kill_bonus": 4, "sets_rise": "apart", "through_teammates": False}
        rules["fortifies"] = 3 if (rules | fixed)["fortify"] in ("adjacent", "connected") else 1
    position = sr.Position.new(players, board, rules | fixed, seed, start)
    truces = pick([], [position.players[:2]]) if players > 2 else []
    return sr.Position.from_dict(position.to_dict() | {"truces": truces})


def random_walk(seed, steps, with_settings=False):
    """The positions of a game of random legal moves, each with the move played."""
    rng = np.random.default_rng(seed)
    position = random_start(seed, with_settings)
    for _ in range(steps):
        if position.phase == "over":
            return
        options = position.game.options()
        kind, source, target, least, most = options[rng.integers(len(options))]
        move = position.write_move((kind, source, target, int(rng.integers(least, most + 1))))
        yield position, move
        position = position.apply(move, rng)


def likeliest(position, move, is_won=None):
    """The position after the move's likeliest outcome, or its likeliest conquest."""
    outcomes = position.outcomes(move)
    won = [each for each in outcomes if each[1].phase in ("occupy", "over")]
    if is_won is None:
        is_won = sum(chance for chance, _ in won) >= 0.5
    chosen = won if move["type"] == "attack" and is_won and won else outcomes
    return max(chosen, key=lambda outcome: outcome[0])[1]


def end_of_plan(position, plan):
    """An attack conquers if the plan goes on to occupy, or ends with it."""
    for move, following in itertools.zip_longest(plan, plan[1:]):
        position = likeliest(position, move, following is None or following["type"] == "occupy")
    return position
