"""Each limit in docs/limits.md: input past it is refused, within a cap on memory and time."""

import contextlib
import io
import json
import resource
import signal
import sys
from pathlib import Path

import psutil
import pytest

import searchrisk as sr
from searchrisk import protocol
from searchrisk.battles.table_files import check_tables
from searchrisk.evaluation import Weights
from searchrisk.fuzzy import load_personality, parse_personality
from searchrisk.maps import parse_map
from searchrisk.maps.synthetic import random_map
from searchrisk.records import Step
from searchrisk.web.reviews import moment
from tests.boards import attack, classic, row

MOST_BYTES, MOST_SECONDS = 300 * 2**20, 5
MIB = 2**20
START = row("r5 b2", phase="attack")
SHEET = START.to_sheet()
TWO_COUNTRIES = b"[continents]\nA 1\n[countries]\n1 a 1\n2 b 1\n[borders]\n"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps need Linux")


@contextlib.contextmanager
def capped(most_bytes=MOST_BYTES):
    """Further memory raises MemoryError, and further CPU time fails the test."""
    handler = signal.signal(signal.SIGPROF, lambda *_: pytest.fail("it took too long"))
    limits = resource.getrlimit(resource.RLIMIT_AS)
    cap = psutil.Process().memory_info().vms + most_bytes
    resource.setrlimit(resource.RLIMIT_AS, (cap, limits[1]))
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
        resource.setrlimit(resource.RLIMIT_AS, limits)


def position(**fields):
    return sr.Position.from_dict(START.to_dict() | fields)


def board(territories=2, continents=1, bonus=0, name="t"):
    names = [f"{name}{number}" for number in range(territories)]
    parts = {
        f"c{number}": {"bonus": bonus, "territories": names[number::continents]}
        for number in range(continents)
    }
    return sr.load_map({"continents": parts, "borders": {names[0]: names[1:2]}})


def holding(armies):
    return {"A": {"owner": "red", "armies": armies}, "B": {"owner": "blue", "armies": 1}}


def conclusions(count):
    return "".join(f"SET raid w{n} = 1\nALWAYS raid IS w{n}\n" for n in range(count))


# For each: the call, the limit, which must work, and part of the refusal of anything more.
COUNTS = {
    "territories": (board, 1024, "at most 1,024 territories"),
    "continents": (lambda n: board(200, n), 128, "at most 128 continents"),
    "bonus": (lambda n: board(bonus=n), 10_000, "a bonus is"),
    "territory's name": (lambda n: board(name="t" * (n - 1)), 200, "longer than 200"),
    "player's name": (lambda n: sr.Position.new(["a" * n, "b"]), 200, "1 to 200 characters"),
    "players": (sr.Position.new, 8, "2 to 8 players"),
    "armies": (lambda n: position(territories=holding(n)), 10**6, "armies"),
    "armies in hand": (lambda n: position(phase="place", to_place=n), 10**6, "to_place"),
    "cards": (lambda n: position(cards={"red": 30, "blue": n - 30}), 64, "cards"),
    "set values": (lambda n: position(rules={"cards": [5] * n}), 1000, "rules.cards"),
    "rounds": (lambda n: position(rules={"round_limit": n}), 10**6, "round_limit"),
    "attackers": (lambda n: sr.odds(n, 5), 100_000, "attackers"),
    "defenders": (lambda n: sr.odds(5, [1, n - 1]), 100_000, "defenders"),
    "chain": (lambda n: sr.odds(5, [1] * n), 1024, "a chain has"),
    "faces": (lambda n: sr.odds(5, 5, faces=n), 20, "faces"),
    "depth": (lambda n: sr.best_move(START, depth=n, nodes=9), 100, "depth"),
    "time": (lambda n: sr.best_move(START, time=n, nodes=9), 10**6, "time"),
    "compared": (lambda n: sr.best_move(START, nodes=9, compare=[attack(*"AB")] * n), 16, "16"),
    "conclusions": (lambda n: parse_personality(conclusions(min(n, 999))), 250, "conclusions"),
    "personality": (lambda n: parse_personality("NOISE 0".ljust(n)), 200_000, "longer than"),
    "sheet": (
        lambda n: sr.Position.from_text(SHEET.ljust(n + SHEET.count("\n")), map=START.map),
        MIB,
        "a sheet has at most",
    ),
    "lines of a sheet": (
        lambda n: sr.Position.from_text(SHEET + "\n" * (n - SHEET.count("\n")), map=START.map),
        MIB,
        "a sheet has at most",
    ),
    "lines of a map": (
        lambda n: parse_map(TWO_COUNTRIES + b"\n" * (n - 7) + b"1 2\n"),
        100_000,
        "at most 100,000 lines",
    ),
}


@pytest.mark.parametrize(("call", "limit", "refusal"), COUNTS.values(), ids=COUNTS)
def test_a_limit_is_met_and_no_more(call, limit, refusal):
    with capped():
        assert call(limit)
        for more in (limit + 1, 10 * limit):
            with pytest.raises(sr.InputError, match=refusal):
                call(more)


def stacks(armies):
    return classic("b1", {"Asia": f"r{armies}"}, phase="fortify")


def long_record(moves, game_map=None):
    start = sr.Position.new(2, game_map, {"fortify": "unlimited"}, seed=1)
    start = sr.Position.from_dict(start.to_dict() | {"phase": "fortify"})
    there = start.write_move(start.game.options()[0][:4])
    back = there | {"from": there["to"], "to": there["from"]}
    return sr.Record(start, steps=[Step(there), Step(back)] * (moves // 2))


TOO_MUCH = {
    "win table": (lambda: sr.win_table(10_001), "size"),
    "table files": (lambda: check_tables(Path(), 1001), "size"),
    "record for the page": (lambda: moment(long_record(30_002).to_bytes(), 0), "30,000 moves"),
    "threads": (lambda: sr.best_move(START, threads=257), "threads"),
    "listed moves": (lambda: stacks(500_000).legal_moves(), "more than 2,000,000"),
    "exact search": (lambda: sr.best_move(stacks(500_000), exact=True), "too many moves"),
    "generated map": (lambda: sr.generate_map(1025), "territories"),
    "random map": (lambda: random_map(1025, 0), "territories"),
    "words of a map": (lambda: parse_map(TWO_COUNTRIES + b"1 " * 8_000_000), "2,000,000 words"),
    "endless chain": (lambda: sr.odds(5, iter(int, 1)), "a chain has"),
    "repeated names": (
        lambda: position(
            moved={"a" + f"{n:b}".translate({48: "-", 49: "_"}): 1 for n in range(10**5)}
        ),
        "given twice",
    ),
    # Patterns that backtracked on these took minutes.
    "run of digits": (lambda: parse_personality(f"NOISE {'1' * 190_000}x"), "expected a number"),
    "run of returns": (lambda: parse_map(b"[continents]" + b"\r" * 99_000), "has no"),
}


@pytest.mark.parametrize(("call", "refusal"), TOO_MUCH.values(), ids=TOO_MUCH)
def test_too_much_is_refused(call, refusal):
    with capped(), pytest.raises(sr.InputError, match=refusal):
        call()


READERS = {
    "position": sr.Position.load,
    "map": sr.load_map,
    "puzzle": sr.Puzzle.load,
    "record": sr.Record.load,
    "personality": load_personality,
    "weights": Weights.load,
}


@pytest.mark.parametrize("reader", READERS.values(), ids=READERS)
def test_a_huge_file_or_an_endless_one_is_refused(reader, tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(2**33)  # it takes no room on the disk
    for path, refusal in ((file.name, "larger than|not a game record"), ("/dev/zero", "regular")):
        with capped(), pytest.raises(sr.InputError, match=refusal):
            reader(path)


@pytest.mark.parametrize("opening", ["[", '{"a":'])
@pytest.mark.parametrize("name", ["position", "map", "puzzle", "record"])
def test_deep_nesting_is_refused(name, opening, tmp_path):
    (tmp_path / "deep").write_text('{"map":' + opening * 10**6 + "\n{}")
    with capped(), pytest.raises(sr.InputError, match="nested too deeply"):
        READERS[name](tmp_path / "deep")


def test_the_engine_outlives_lines_past_each_limit():
    request = json.dumps({"position": START.to_dict(), "nodes": 1})[1:]
    lines = [f'{{"id": {"[" * depth}{"]" * depth}, {request}' for depth in range(800, 1100)]
    lines += [" " * 17 * MIB + "{" + request, "[" * 10**6, "{" + request]
    replies = io.BytesIO()
    requests = io.BytesIO("\n".join(lines).encode())
    with capped():
        protocol.serve(requests, replies)
    *_, long, deep, good = answers = replies.getvalue().splitlines()
    assert len(answers) == len(lines)
    assert (b"a line holds" in long, b"nested" in deep, b'"move"' in good) == (True, True, True)


def test_the_engine_outlives_a_request_that_does_not_fit_in_memory():
    request = b'{"position": [' + b"[]," * 5_500_000 + b"0]}"
    with capped(20 * MIB):  # earlier tests leave free memory behind
        reply = protocol.answer(request)
    assert "not enough memory" in reply["error"]


def test_a_long_record_on_a_large_map_is_replayed_in_little_memory():
    record = long_record(20_000, random_map(1024, 1))
    with capped():
        assert record.end.territories == record.start.territories
