"""A target for each reader of users' input. What it accepts must then work in every use."""

import functools
import io
import json
import random
import re
import tempfile
import warnings
import zipfile
import zlib
from pathlib import Path

import msgspec
import numpy as np

import searchrisk as sr
from searchrisk import protocol
from searchrisk.evaluation import SHIPPED_WEIGHTS, Weights
from searchrisk.fuzzy import load_personality, parse_personality
from searchrisk.maps.oddities import find_oddities
from searchrisk.prolog import to_prolog
from tests.fuzzing import samples
from tests.fuzzing.damage import NUMBERS, damaged_bytes, damaged_json
from tests.replays import as_replay, played, warfish_files
from tests.workbooks import zipped

WORKBOOKS = Path(__file__).parents[1] / "positions"

# Damage must never make a request search for long, or name a program.
_FIXED_LIMITS = b', "nodes": 100, "time": 5}'


def _use(position, chance):
    try:
        assert sr.Position.from_dict(position.to_dict()).to_dict() == position.to_dict()
        sr.evaluate(position)
        if chance.random() < 0.03:
            position.to_svg().encode(), position.to_sheet().encode(), to_prolog(position).encode()
        for _ in range(3):
            if position.phase != "over" and not position.game.is_foreign_view:
                bot = chance.choice(("expert", "expert", "fuzzy:hunter", "threshold", "random"))
                game = position.game
                is_narrow = max(*game.armies, game.to_place, 5 * game.sets_traded) < 100
                exact = bot == "expert" and is_narrow and chance.random() < 0.2
                if game.owes_unknown_set:
                    break
                result = sr.best_move(position, nodes=150, bot=bot, exact=exact)
                assert abs(sum(result.win_probability.values()) - 1) < 1e-6
                move = result.move
                position = position.apply(move, np.random.default_rng(1))
    except sr.InputError as error:
        if error.code != "twin_cards":  # such a file opens, so that it can be put right
            raise AssertionError("it was accepted at first") from error


def _load(data, reader):
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(data)
        return reader(file.name)


def _damaged_text(value, chance, relative=None):
    """The JSON of a damaged value, or else damaged JSON."""
    if chance.random() < 0.7:
        return json.dumps(damaged_json(value, chance, relative)).encode()
    return damaged_bytes(json.dumps(value, indent=chance.choice((None, 1))).encode(), chance)


def positions(chance):
    first, second = chance.choices(chance.choice(samples.walks()), k=2)
    if chance.random() < 0.5:
        _use(sr.Position.from_dict(damaged_json(first[1], chance, second[1]), None), chance)
    else:
        _use(_load(_damaged_text(first[1], chance, second[1]), sr.Position.load), chance)


def moves(chance):
    position, _, move = samples.sample(chance)
    luck = position.play(move, np.random.default_rng(1))[1]
    step = damaged_json({"move": move, **luck}, chance, {"move": samples.sample(chance)[2]})
    _use(position.replay(step.get("move"), step.get("result"), step.get("card")), chance)


def sheets(chance):
    position, data, _ = samples.sample(chance)
    fields = {name: data[name] for name in ("players", "to_move", "phase", "cards", "rules")}
    fields = dict(chance.sample(list(fields.items()), chance.choice((0, 2, 5))))
    text = position.to_sheet().replace(",", chance.choice(",,;\t|")).encode()
    if chance.random() < 0.2:
        fields = damaged_json(fields, chance)
    else:
        text = damaged_bytes(chance.choice((text, text, text.partition(b"\n")[2])), chance)
    _use(_load(text, lambda path: sr.Position.load(path, **fields, map=position.map)), chance)


def workbooks(chance):
    data = (WORKBOOKS / f"friday.{chance.choice(('xlsx', 'ods', 'xls'))}").read_bytes()
    if data.startswith(b"PK") and chance.random() < 0.9:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        name = chance.choice(
            [name for name in parts if re.search("content|sheet3|work|s.xml", name)]
        )
        data = zipped(parts | {name: damaged_bytes(parts[name], chance)})
    else:
        data = damaged_bytes(data, chance)
    _load(data, sr.Position.load)


def maps(chance):
    if chance.random() < 0.3:
        data = _damaged_text(chance.choice(samples.inline_maps()), chance)
    else:
        data = damaged_bytes(chance.choice(samples.MAP_FILES), chance)
    board = _load(data, sr.load_map)
    assert sr.load_map(board.to_dict()) == board
    find_oddities(board)
    rules = chance.choice(("classic", "missions", "capitals", {"blizzards": 1}))
    _use(sr.Position.new(2, board, rules, 1, chance.choice(("claim", "place"))), chance)


def personalities(chance):
    text = damaged_bytes(chance.choice(samples.personalities()), chance)
    personality = _load(text, load_personality)
    if chance.random() < 0.2:
        assert parse_personality(personality.to_text()).decisions == personality.decisions
        personality = personality.vary(chance.randrange(1000))
    policy = personality.policy()
    for position, _, _ in chance.choices(chance.choice(samples.walks()), k=20):
        position.game.check(policy.move(position.game, 1))


def records(chance):
    values = chance.choice(samples.records())
    lines = [json.dumps(value).encode() for value in values]
    at = chance.choice((0, -1, *chance.choices(range(len(lines)), k=4)))
    if chance.random() < 0.6:
        lines[at] = _damaged_text(values[at], chance, chance.choice(values))
        data = b"\n".join(chance.choice((lines, lines[: at + 1] or lines)))
    else:
        data = damaged_bytes(b"\n".join(lines * chance.choice((1, 1, 2))), chance)
    for record in _load(data, lambda path: list(sr.load_records(path))):
        assert sr.Record.from_text(record.to_bytes().decode()).end == record.end
        if chance.random() < 0.05:
            sr.review(record, nodes=10).to_html().encode()


def replays(chance):
    with warnings.catch_warnings(action="ignore"):
        _review(_load(_damaged_text(_replay(), chance), sr.Record.load), chance)


@functools.cache
def _replay():
    start = sr.Position.new(3, rules={"round_limit": 4, "fog": True, "portals": 2}, seed=1)
    return json.loads(json.dumps(as_replay(played(start, 1), random.Random(1))))


def histories(chance):
    files = warfish_files()
    damaged = chance.choice(list(files))
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for name, value in files.items():
            data = _damaged_text(value, chance) if name == damaged else json.dumps(value).encode()
            Path(folder, name).write_bytes(data)
        _review(sr.Record.load(Path(folder, "getHistory.json")), chance)


def boards(chance):
    walk = chance.choice(samples.walks())
    at = chance.randrange(len(walk))
    pair = walk[at][0], walk[min(at + chance.choice((1, 3, 9)), len(walk) - 1)][0]
    lines = [json.loads(line) for line in sr.Record.from_boards(pair).to_bytes().splitlines()]
    texts = [json.dumps(line).encode() for line in lines]
    texts[-2] = chance.choice((texts[-2], _damaged_text(lines[-2], chance)))
    _review(_load(b"\n".join(texts), sr.Record.load), chance)


def _review(record, chance):
    assert sr.Record.from_text(record.to_bytes().decode()).end == record.end
    if len(record.steps) < 20 or chance.random() < 0.05:
        sr.review(record, nodes=10).to_dict()


def weights(chance):
    data = SHIPPED_WEIGHTS.read_bytes()
    if chance.random() < 0.3:
        labels = data.index(b"values") + 10
        data = damaged_bytes(data[:labels], chance) + data[labels:]
    else:
        fields = msgspec.msgpack.decode(data)
        values = np.frombuffer(fields.pop("values"), "<f4").copy()
        if chance.random() < 0.5:
            odd = chance.choice((0, 1e-44, 1e4, -1e4, 1e5, np.nan, np.inf))
            values[chance.randrange(len(values)) :: chance.choice((1, 7, 10**6))] = odd
        kept = values.tobytes()[: chance.choice((None, None, None, None, -1, -4, 0))]
        fields["crc32"] = zlib.crc32(kept)
        if chance.random() < 0.5:
            fields = damaged_json(fields, chance)
        try:
            data = msgspec.msgpack.encode({**fields, "values": kept})
        except (OverflowError, UnicodeError):
            data = b""
    result = sr.best_move(samples.sample(chance)[0], nodes=100, evaluator=_load(data, Weights.load))
    assert abs(sum(result.win_probability.values()) - 1) < 1e-6


def request_line(chance):
    _, data, move = samples.sample(chance)
    options = chance.choice(
        ({"bot": chance.choice(samples.BOTS)}, {"compare": [move]}, {"depth": 2, "exact": False})
    )
    line = _damaged_text({"id": [1, "a"], "position": data, **options}, chance)
    return line.replace(b"\n", b" ").rstrip().removesuffix(b"}") + _FIXED_LIMITS


def _other_request_line(chance):
    _, data, move = samples.sample(chance)
    requests = (
        {"ask": "new", "players": 3, "map": data["map"], "rules": data["rules"], "seed": 1},
        {"ask": "legal_moves", "position": data},
        {"ask": "apply", "position": data, "move": move, "seed": 1},
        {"ask": "apply", "position": data, "move": move, "result": {"from": 2, "to": 0}},
        {"ask": "apply", "position": data, "move": move, "card": "wild"},
        {"ask": "odds", "attackers": 9, "defenders": [2, 3], "defense_dice": 3, "stop_at": 2},
    )
    return _damaged_text(chance.choice(requests), chance)


def requests(chance):
    reply = protocol.answer(chance.choice((request_line, _other_request_line))(chance))
    assert b"\n" not in msgspec.json.encode(reply)
    assert ("error" in reply) != bool(reply.keys() & {"move", "moves", "position", "win"})
    if "error" in reply:
        raise sr.InputError(reply["error"])


def puzzles(chance):
    puzzle = _load(_damaged_text(samples.puzzle(), chance), sr.Puzzle.load)
    assert sum(puzzle.grade(move).correct for move in puzzle.position.legal_moves()) == 1


def bots(chance):
    name = damaged_bytes(chance.choice(samples.BOTS).encode(), chance).decode("latin-1")
    sr.best_move(samples.sample(chance)[0], nodes=50, bot=name, trusted=False)


def odds(chance):
    call = {"attackers": chance.choice(NUMBERS[:14]), "defenders": [3, 70], "defense_dice": [2, 3]}
    call |= {"faces": 6, "stop_at": 2, "reserve": 2}
    damaged = damaged_json(call, chance)
    result = sr.odds(**{name: damaged.get(name, 2) for name in call})
    assert 0 <= result.win <= 1
    assert abs(sum(ending.chance for ending in result.endings) - 1) < 1e-9


TARGETS = (
    *(positions, moves, sheets, workbooks, maps, personalities, records, weights, requests),
    *(puzzles, bots, odds, replays, histories, boards),
)
