"""Long runs that must end as they began: `python -m bench.soak requests`, or `games`."""

import collections
import json
import random
import subprocess
import sys
import time

import click
import psutil

import searchrisk as sr
from searchrisk._core.players.random_policy import RandomPolicy
from searchrisk._core.tools.audit import audit_game, audit_play
from searchrisk.maps.synthetic import random_map
from searchrisk.rules import PRESETS
from tests.fuzzing import readers, samples

SAMPLES = 10
ALLOWED_GROWTH = 1.05  # of the engine's memory, over the second half of the requests
THOROUGH_SHARE = 100  # one game in this many
THOROUGH_MOVES = 1000
MOST_MOVES = 10**6


@click.group()
def main() -> None:
    """Each command exits with 1 if it finds a fault."""


def good_line(chance: random.Random, number: int) -> bytes:
    if number % 20 == 0:  # a new map and new names each time, to turn the caches over
        board = random_map(chance.randint(6, 40), number)
        data = sr.Position.new([f"a{number}", "b"], board, seed=number).to_dict()
    else:
        data = samples.sample(chance)[1]
    request = {"id": number, "position": data, "nodes": chance.choice((1, 20, 200))}
    if chance.random() < 0.1:
        request["bot"] = chance.choice(("easy", "random", "fuzzy:bully", f"fuzzy:turtle~{number}"))
    return json.dumps(request | {"threads": 2 if number % 500 == 1 else 1}).encode()


@main.command()
@click.argument("count", default=100_000)
def requests(count: int) -> None:
    """Sends one engine COUNT requests, 3 in 10 of them damaged, and samples its memory."""
    chance, replies, megabytes = random.Random(1), collections.Counter[str](), []
    line = [sys.executable, "-m", "searchrisk", "engine"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as engine:
        assert engine.stdin and engine.stdout
        watched = psutil.Process(engine.pid)
        for number in range(1, count + 1):
            is_good = chance.random() < 0.7
            request = good_line(chance, number) if is_good else readers.request_line(chance)
            engine.stdin.write(request + b"\n")
            engine.stdin.flush()
            reply = json.loads(engine.stdout.readline() or "{}")
            kind = "moves" if "move" in reply else "errors" if "error" in reply else None
            if not kind or (is_good and (kind, reply["id"]) != ("moves", number)):
                raise click.ClickException(f"{request[:2000]!r} got {reply}")
            replies[kind] += 1
            if number % max(count // SAMPLES, 1) == 0:
                megabytes.append(watched.memory_info().rss / 2**20)
        seconds = sum(watched.cpu_times()[:2])
    print(f"{replies['moves']:,} moves and {replies['errors']:,} errors in {seconds:.0f} s of CPU")
    print("MB after each tenth:", *(f"{each:.1f}" for each in megabytes))
    if megabytes[-1] > ALLOWED_GROWTH * megabytes[len(megabytes) // 2 - 1]:
        raise click.ClickException("the engine's memory grows")


def start_of(number: int, boards: list[sr.Map | None]) -> sr.Position:
    """The presets take turns. Half of the games change some options, and a quarter add settings."""
    chance = random.Random(number)
    rules: dict[str, object] = {"preset": list(PRESETS)[number % len(PRESETS)]}
    if chance.random() < 0.5:
        rules |= {
            "fortify": chance.choice(("adjacent", "connected", "unlimited", "one_step", "none")),
            "cards": chance.choice(("progressive", "fixed", "risiko", "none", [5], [0, 3])),
            "blizzards": chance.choice((0, 0, 2)),
            "setup_batch": chance.choice((0, 4)),
        }
    players = chance.randint(2, 7 if rules["preset"] == "neutral" else 8)
    start = chance.choice(("claim", "setup", "place", "place"))
    if chance.random() < 0.25:
        rules |= {name: chance.random() < 0.5 for name in ("fog", "trench")}
        rules |= {"portals": chance.choice((0, 3)), "teams": chance.choice((0, 2)) * (players > 2)}
    return sr.Position.new(players, chance.choice(boards), rules, number, start)


@main.command()
@click.argument("count", default=1_000_000)
def games(count: int) -> None:
    """Plays COUNT games between random players. docs/limits.md says what is checked how often."""
    boards = [None, None, None, random_map(12, 1), random_map(20, 2), random_map(70, 3)]
    policy, moves, thorough_moves = RandomPolicy(), 0, 0
    for number in range(count):
        start = start_of(number, boards).game
        played, fault = audit_play(start, policy, number, MOST_MOVES)
        moves += played
        if played == MOST_MOVES:
            fault = fault or "it never ends"
        if not fault and number // len(PRESETS) % THOROUGH_SHARE == 0:
            played, fault = audit_game(start, number, THOROUGH_MOVES)
            thorough_moves += played
        if fault:
            raise click.ClickException(f"game {number}, move {played}: {fault}")
    print(
        f"{count:,} games of {moves:,} moves, and {thorough_moves:,} moves with every check, "
        f"in {time.process_time():.0f} s of CPU: no fault"
    )


if __name__ == "__main__":
    main()
