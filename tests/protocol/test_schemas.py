import json

import pytest
from click.testing import CliRunner
from jsonschema import Draft202012Validator

import searchrisk as sr
from searchrisk import protocol
from searchrisk.cli import main
from searchrisk.protocol.requests import REQUESTS
from searchrisk.protocol.schemas import SCHEMAS, schema
from searchrisk.rules import PRESETS
from tests.boards import random_start, row

BATTLE = row("r30 b1", phase="attack").to_dict()
ATTACK = {"type": "attack", "from": "A", "to": "B"}
EXAMPLES = {
    "move": {"position": BATTLE, "nodes": 50, "compare": [ATTACK]},
    "new": {"players": 3, "map": "risiko", "rules": {"cards": [5]}},
    "legal_moves": {"position": BATTLE},
    "view": {"position": BATTLE},
    "apply": {"position": BATTLE, "move": ATTACK, "result": {"from": 30, "to": 0}},
    "odds": {"attackers": 5, "defenders": [1, 2]},
    "version": {},
}


def validator(name):
    return Draft202012Validator(schema(name))


def as_json(value):
    return json.loads(json.dumps(value))


@pytest.mark.parametrize("name", SCHEMAS)
def test_the_command_prints_a_valid_schema(name):
    printed = json.loads(CliRunner().invoke(main, ["schema", name]).stdout)
    Draft202012Validator.check_schema(printed)
    assert not Draft202012Validator(printed).is_valid(7)


@pytest.mark.parametrize("ask", REQUESTS)
def test_each_request_and_its_reply_fit(ask):
    request = {"id": 1, "ask": ask, **EXAMPLES[ask]}
    validator("request").validate(request)
    reply = protocol.answer(json.dumps(request).encode())
    assert "error" not in reply
    validator("reply").validate(as_json(reply))
    assert not validator("reply").is_valid(dict.fromkeys(reply))


def test_a_request_for_a_move_needs_no_ask_and_an_error_is_a_reply():
    validator("request").validate(EXAMPLES["move"])
    validator("reply").validate(protocol.answer(b"{}"))


@pytest.mark.parametrize("seed", range(8))
def test_the_positions_and_moves_of_a_game_fit(seed):
    positions, moves = validator("position"), validator("move")
    position, bot = random_start(seed), sr.make_bot("random")
    bot.new_game(seed)
    for step in range(150):
        if step % 30 == 0:
            positions.validate(as_json(position.to_dict()))
        if position.phase != "over":
            moves.validate(move := bot.move(position))
            position = position.apply(move)


def test_each_preset_fits():
    for name in PRESETS:
        validator("position").validate(as_json(sr.Position.new(rules=name, seed=1).to_dict()))


@pytest.mark.parametrize(
    "change",
    [
        {"turn": 1},
        {"phase": "plan"},
        {"territories": {"A": {"owner": "red", "armies": -1}}},
        {"cards": {"red": [1]}},
        {"rules": {"fortify": "anywhere"}},
        {"rules": {"fortification": "none"}},
        {"map": {"continents": {"X": {"bonus": 1}}, "borders": {}}},
    ],
    ids=str,
)
def test_what_the_schema_refuses_the_reader_does_too(change):
    assert not validator("position").is_valid(BATTLE | change)
    with pytest.raises(sr.InputError):
        sr.Position.from_dict(BATTLE | change)


def with_a_null(value, keys):
    """Copies of an object, each with a null for one of `keys`, at some depth."""
    for key in keys:
        yield value | {key: None}
    for key in value.keys() & {"position", "rules", "move"}:
        yield from (value | {key: inner} for inner in with_a_null(value[key], keys))


@pytest.mark.parametrize("ask", REQUESTS)
def test_the_schema_takes_just_the_nulls_that_the_engine_takes(ask):
    request, requests = {"ask": ask, **EXAMPLES[ask]}, validator("request")
    keys = {"ask", *REQUESTS[ask].__struct_fields__, "time", "round", "players", "fog", "stop_at"}
    if "position" in request:
        request["position"] = BATTLE | {"rules": {"cards": "none"}}
    for changed in with_a_null(request, keys - {"nodes"}):
        is_taken = "error" not in protocol.answer(json.dumps(changed).encode())
        assert requests.is_valid(changed) == is_taken, changed
