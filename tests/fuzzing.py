"""Seeded damage to good input. Each target must work, or raise InputError.

The tests run a little of each; `python -m tests.fuzzing SECONDS [TARGET...]` runs for longer.
"""

import contextlib
import copy
import functools
import itertools
import json
import random
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import searchrisk as sr
from searchrisk import protocol
from searchrisk.evaluation import SHIPPED_WEIGHTS, Weights
from searchrisk.fuzzy import load_personality, parse_personality
from searchrisk.maps import parse_map
from tests.boards import random_walk, row

NUMBERS = [0, 1, 2, 3, 5, 8, 64, 65, -1, 1000, 10**6, 10**6 + 1, 2**31, 2**64, 0.5, 1e308]
WORDS = ["", " ", "red", "wild", "unknown", "occupy", "claim", "setup", "capital", "over", "none"]
ODD_VALUES = [*NUMBERS, *WORDS, None, True, [], {}, [[]], "{x}", "\x00", "é" * 300]
ODD_BYTES = [b"", b"\n", b"\r", b",", b'"', b"-1", b"0", b"9" * 30, b"1e999", b"nan", b"\xff", b"["]
MAP_FILES = [
    b"[continents]\nWest 2 red\nEast 1\n[countries]\n1 A 1 5 5\n2 B_b 1 9 5\n3 C 2 9 9\n"
    b"[borders]\n1 2\n2 1 3\n3 2\n",
    b"[Map]\nwrap=no\n[Continents]\nWest=2\nEast=1\n[Territories]\n"
    b"A,5,5,West,B\nB,9,5,West,A,C\nC,9,9,East,B\n",
    json.dumps(row("r1 b1 b1").map.to_dict()).encode(),
]


def _places(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in list(keys):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


def damaged_json(data, chance):
    data = copy.deepcopy(data)
    for _ in range(chance.choice((1, 1, 2, 4))):
        places = list(_places(data)) or [(data, "type")]
        shallow = [place for place in places if place[0] is data]
        parent, key = chance.choice(chance.choice((places, shallow)))
        donor, donor_key = chance.choice(places)
        if chance.random() < 0.2 and parent:
            del parent[key]
        elif chance.random() < 0.3 and donor:
            parent[key] = copy.deepcopy(donor[donor_key])
        else:
            parent[key] = copy.deepcopy(chance.choice(ODD_VALUES))
    return data


def damaged_bytes(data, chance):
    for _ in range(chance.choice((1, 1, 2, 5))):
        start, source = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
        patch = chance.choice([*ODD_BYTES, chance.randbytes(1), data[source : source + 30]])
        data = data[:start] + patch + data[start + chance.choice((0, 1, 1, 4, 30)) :]
    return data


@functools.cache
def _samples():
    walks = (itertools.islice(random_walk(seed, 200), seed % 9, None, 9) for seed in range(40))
    return [(position, position.to_dict(), move) for walk in walks for position, move in walk]


@functools.cache
def _record():
    start = sr.Position.new(2, row("r1 b1 r1 b1 r1 b1").map, seed=1)
    bots = {name: sr.make_bot("fuzzy:builder") for name in start.players}
    game = sr.play_game(start, bots, 1, keep_steps=True)
    return sr.Record(start, {}, game.steps, game.ending).to_bytes()


def _use(position, chance):
    """Whatever loads must also be searched, played and stored."""
    assert sr.Position.from_dict(position.to_dict()).to_dict() == position.to_dict()
    sr.evaluate(position)
    for _ in range(3):
        if position.phase != "over":
            bot = chance.choice(("expert", "expert", "fuzzy:hunter", "threshold", "random"))
            exact = bot == "expert" and chance.random() < 0.2 and max(position.game.armies) < 999
            result = sr.best_move(
                position, nodes=150, bot=bot, exact=exact and not position.to_place
            )
            assert abs(sum(result.win_probability.values()) - 1) < 1e-6
            position = position.apply(result.move, np.random.default_rng(1))


def _load(data, reader):
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(data)
        return reader(file.name)


def positions(chance):
    _use(sr.Position.from_dict(damaged_json(chance.choice(_samples())[1], chance), None), chance)


def moves(chance):
    position, _, move = chance.choice(_samples())
    _use(position.apply(damaged_json(move, chance), np.random.default_rng(1)), chance)


def sheets(chance):
    cells = sr.Position.new(3, seed=1).territories.items()
    text = "territory,owner,armies\n" + "".join(
        f"{t},{c['owner']},{c['armies']}\n" for t, c in cells
    )
    _use(_load(damaged_bytes(text.encode(), chance), sr.Position.load), chance)


def maps(chance):
    _use(sr.Position.new(2, parse_map(damaged_bytes(chance.choice(MAP_FILES), chance))), chance)


def personalities(chance):
    text = load_personality(chance.choice(("hunter", "turtle"))).to_text().encode()
    policy = parse_personality(damaged_bytes(text, chance).decode("latin-1")).policy()
    for position, _, _ in chance.sample(_samples(), 5):
        position.game.check(policy.move(position.game, 1))


def records(chance):
    _load(damaged_bytes(_record(), chance), sr.Record.load).to_bytes()


def weights(chance):
    data = SHIPPED_WEIGHTS.read_bytes()
    labels = data.index(b"values") + 10
    loaded = Weights.from_bytes(damaged_bytes(data[:labels], chance) + data[labels:])
    sr.evaluate(_samples()[0][0], loaded)


def requests(chance):
    request = {"id": 1, "position": chance.choice(_samples())[1], "bot": "expert", "exact": False}
    line = json.dumps(damaged_json(request, chance)).encode()
    line = damaged_bytes(line, chance) if chance.random() < 0.5 else line
    reply = protocol.answer(line[:-1] + b', "nodes": 100}')
    assert ("error" in reply) != ("move" in reply)
    if "error" in reply:
        raise sr.InputError(reply["error"])


TARGETS = {
    target.__name__: target
    for target in (positions, moves, sheets, maps, personalities, records, weights, requests)
}


def fuzz(target, seed):
    """Whether the damaged input was accepted."""
    with contextlib.suppress(sr.InputError):
        TARGETS[target](random.Random(seed))
        return True
    return False


if __name__ == "__main__":
    for name in sys.argv[2:] or TARGETS:
        deadline, slowest = time.process_time() + float(sys.argv[1]), 0
        for tried in itertools.count():
            if (began := time.process_time()) > deadline:
                break
            try:
                fuzz(name, tried)
            except Exception as error:
                print(f"{name}, seed {tried}: {error!r}"[:300])
            slowest = max(slowest, time.process_time() - began)
        print(f"{name}: {tried:,} inputs, the slowest {slowest:.2f} s", flush=True)
