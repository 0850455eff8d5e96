"""Good input of each kind, which between them use every part of each format."""

import functools
import itertools
import json

import searchrisk as sr
from searchrisk.fuzzy import PERSONALITIES, load_personality
from searchrisk.maps.synthetic import random_map
from searchrisk.rules import PRESETS
from tests.boards import random_walk, row

MAP_FILES = [
    b"; a map\n[files]\npic a.gif\n[continents]\nWest 2 red\nFar_East 1\nSea 0\n[countries]\n"
    b"1 A 1 5 5\n2 B_b 1 9 5\n3 C 2 9 9\n4 C 2 1 9 ; again\n[borders]\n1 2\n2 1 3\n3 2 4\n4 3 1\n",
    b"[continents]\nWest 2\nEast -1\n[countries]\n1 A West\n2 B East\n[borders]\n1 2\n2 1\n",
    b"[Map]\nwrap=no\n[Continents]\nWest=2\nEast=1\n[Territories]\nA,5,5,West,B\n"
    b"B,9,5,West,a,C\nC,9,9,East,B,D\nD,1,1,East,C,A\nA,3,7,East,D\n",
    b"[Continents]\nWest=2\nWest=2\n[Territories]\n1,West,2\n2,,,West,1,3\n3,West,2\n",
    b"<luxboard>\n<continent><continentname>W & E</continentname><bonus>2</bonus>\n<country><id>0"
    b"</id><name>A</name><adjoining>1</adjoining><armylocation>5,5</armylocation></country>\n"
    b"<country><id>1</id><adjoining>0</adjoining><polygon>0,0 9,1</polygon></country>\n"
    b"</continent></luxboard>",
    b'{"continents": {"W": {"bonus": 1, "territories": ["A"]}, "E": {"bonus": 1, "territories": '
    b'["B"]}},\n"borders": {"A": ["B"], "B": ["A"]},\n"deck": {"cards": {"A": "cavalry", "B": '
    b'"infantry"}, "continents": [["W", "any"]], "territories": [[2, 2]], "destroy": 2}}',
]
PERSONALITY = b"""# Every kind of statement.
SET odds good = rising 0.6 0.9
SET cost dear = bell 9 2.5 2
SET mass fair = trapezoid -1 .2 0.4 1e0
SET attack keen = 0.2 + 0.5 odds - 0.1 * cost
SET hunt mild = triangle 0.3 0.5 0.7
SET garrison thin = falling 0 0.3
IF odds IS good AND cost IS NOT dear OR mass IS fair THEN attack IS keen WEIGHT 2
ALWAYS attack IS never WEIGHT 0.5
METHOD hunt centroid product
IF chance IS good THEN hunt IS mild
METHOD garrison mean-of-maximum
ALWAYS garrison IS thin
METHOD place bisector
NOISE 0.1
"""
BOTS = [
    *("expert", "easy", "hard:evaluator=handset", "medium:nodes=50,depth=2,threads=2,time=1"),
    *("random", "threshold:0.3", "fuzzy:hunter", "fuzzy:turtle~7"),
]


@functools.cache
def walks():
    """(position, its JSON, a legal move) in every phase, in a list for each game."""
    games = [list(random_walk(seed, 400, seed % 2)) for seed in range(40)]
    games += [
        [(position.seen_by(position.to_move), move) for position, move in game]
        for game in games
        if game[0][0].rules.fog
    ]
    return [
        [
            (position, position.to_dict(), move)
            for _, same in itertools.groupby(sorted(game, key=_kind), _kind)
            for position, move in list(same)[::-20]
        ]
        for game in games
    ]


def _kind(step):
    return step[1]["type"]


def sample(chance):
    return chance.choice(chance.choice(walks()))


@functools.cache
def inline_maps():
    return [board.to_dict() for board in (row("r1 b1 b1").map, random_map(7, 1, 3))]


@functools.cache
def personalities():
    shipped = [load_personality(name).to_text().encode() for name in PERSONALITIES[:2]]
    return [*shipped, *[PERSONALITY] * 6]


@functools.cache
def records():
    """Each as a list of its lines' values."""
    found = []
    settings = [
        {"neutrals": 1, "setup_batch": 2, "neutral_batch": 1},
        {"fog": True, "trench": True, "teams": 2, "portals": 3},
    ]
    for seed, options in enumerate([*({"preset": preset} for preset in PRESETS), *settings]):
        rules = options | {"round_limit": 7}
        start = sr.Position.new(3, random_map(12, seed), rules, seed, ("place", "claim")[seed % 2])
        bots = {name: sr.make_bot("fuzzy:hoarder") for name in start.players[:3]}
        game = sr.play_game(start, bots, seed, keep_steps=True)
        record = sr.Record(start, {"red": "me"}, game.steps, game.ending)
        found.append(list(map(json.loads, record.to_bytes().splitlines())))
    found[0][-1]["end"]["forfeits"] = [{"player": "blue", "step": 9, "reason": "left"}]
    found.append([{k: v for k, v in line.items() if k != "card"} for line in found[2]])
    return found


@functools.cache
def puzzle():
    position = row("b1 r5 b2", phase="attack", rules={"goal": {"territories": 2}})
    firsts = [
        {"move": move, "odds": 0.5, "value": 0.5, "ceiling": 0.5, "explanation": "So."}
        for move in position.legal_moves()
    ]
    words = {"goal": "Win.", "explanation": "So.", "margin": 0.1}
    return position.to_dict() | {
        "puzzle": {"answer": firsts[0]["move"], "first_moves": firsts, **words}
    }
