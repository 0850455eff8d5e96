"""What earlier releases wrote opens whole. Each folder of tests/stored is one release's output."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

import searchrisk as sr
from searchrisk.evaluation import Weights
from searchrisk.fuzzy import load_personality
from searchrisk.learning.model import Model
from searchrisk.learning.progress import load_checkpoint

STORED = Path(__file__).parent / "stored"
RUN = STORED / "0.4.0" / "run"


def stored(name):
    return json.loads((STORED / name).read_bytes())


def each(pattern):
    paths = sorted(STORED.glob(f"0.*/{pattern}"))
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda path: str(path.relative_to(STORED)))


@each("positions/*.json")
def test_a_position_keeps_every_field(path):
    assert sr.Position.load(path).to_dict() == stored(path)


@pytest.mark.parametrize(
    ("release", "position", "given", "shown"),
    [
        ("0.3.0", "capitals", ["rules"], ["neutral"]),
        ("0.4.0", "fog", ["rules", "players", "teams", "portals"], ["hidden"]),
    ],
)
def test_a_sheet_holds_the_board_of_its_position(release, position, given, shown):
    expected = stored(f"{release}/positions/{position}.json")
    options = {field: expected[field] for field in given}
    read = sr.Position.load(STORED / release / "sheet.csv", **options).to_dict()
    for field in "territories", "capitals", "blizzards", *shown:
        assert read[field] == expected[field]


@each("map.json")
def test_a_map_keeps_all_that_it_has(path):
    assert sr.load_map(path).to_dict() == stored(path)


@each("records/*.jsonl")
def test_a_record_replays_to_the_end_that_it_had(path):
    record, end = sr.Record.load(path), stored(path.with_name("ends.json"))[path.stem]
    assert len(record.steps) == len(path.read_bytes().splitlines()) - 2
    assert {field: record.end.to_dict()[field] for field in end} == end
    assert sr.Record.from_text(record.to_bytes().decode()) == record


@pytest.mark.parametrize(
    ("release", "played_by"), [("0.3.0", ("world", 3, 0)), ("0.4.0", ("missions", 0, 3))]
)
def test_a_risiko_record_keeps_the_rules_that_it_was_played_by(release, played_by):
    rules = sr.Record.load(STORED / release / "records/risiko.jsonl").start.rules
    assert (rules.goal, rules.least_income, rules.setup_batch) == played_by


@each("*.fuzzy")
def test_a_personality_keeps_every_rule_and_word(path):
    lines = [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]
    assert load_personality(path).to_text().splitlines() == lines


@each("puzzle.json")
def test_a_puzzle_keeps_its_solution(path):
    puzzle = sr.Puzzle.load(path)
    assert json.loads(json.dumps(puzzle.to_dict())) == stored(path)
    assert puzzle.grade(puzzle.answer).correct


def test_weights_of_version_2_keep_every_value():
    file = msgspec.msgpack.decode((RUN / "network.weights").read_bytes())
    weights = Weights.load(RUN / "network.weights")
    layers, known = Model.from_weights(weights).layers, len(file["player_inputs"])
    kept = layers._replace(
        player=layers.player[:known],
        table=layers.table[: len(file["table_inputs"])],
        direct=layers.direct[:known],
    )
    assert b"".join(layer.tobytes() for layer in kept) == file["values"]
    assert (file["version"], weights.sharpness, weights.favours_engine) == (2, 0.93, False)


def test_a_checkpoint_of_version_2_resumes_with_the_options_that_began_it(tmp_path):
    shutil.copytree(RUN, tmp_path, dirs_exist_ok=True)
    before, optimiser = load_checkpoint(tmp_path / "checkpoint")
    assert before.weights == Weights.load(RUN / "network.weights")
    table = {"self_play": True, "players": 2, "rules": "capitals"}
    first = STORED / "0.3.0/run/network.weights"
    after = sr.train(tmp_path, games=8, nodes=40, workers=1, weights=first, **table)
    assert (before.games, after.games, after.curve[0]) == (6, 8, before.curve[0])
    assert load_checkpoint(tmp_path / "checkpoint")[1].adam.steps > optimiser.adam.steps > 0
