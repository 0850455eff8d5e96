"""What release 0.3.0 wrote opens whole. The files in stored/0.3.0 are its own output."""

import json
from pathlib import Path

import pytest

import searchrisk as sr
from searchrisk.fuzzy import load_personality

STORED = Path(__file__).parent / "stored" / "0.3.0"


def stored(name):
    return json.loads((STORED / name).read_bytes())


@pytest.mark.parametrize("name", ["positions/occupy.json", "positions/capitals.json"])
def test_a_position_keeps_every_field(name):
    assert sr.Position.load(STORED / name).to_dict() == stored(name)


def test_a_sheet_holds_the_board_of_its_position():
    expected = stored("positions/capitals.json")
    read = sr.Position.load(STORED / "sheet.csv", rules="capitals").to_dict()
    for field in "territories", "capitals", "blizzards", "neutral":
        assert read[field] == expected[field]


def test_a_map_keeps_its_borders_and_coordinates():
    assert sr.load_map(STORED / "map.json").to_dict() == stored("map.json")


@pytest.mark.parametrize(("name", "end"), stored("records/ends.json").items())
def test_a_record_replays_to_the_end_that_it_had(name, end):
    path = STORED / "records" / f"{name}.jsonl"
    record = sr.Record.load(path)
    assert len(record.steps) == len(path.read_bytes().splitlines()) - 2
    assert {field: record.end.to_dict()[field] for field in end} == end
    assert sr.Record.from_text(record.to_bytes().decode()) == record


def test_a_risiko_record_keeps_the_rules_that_it_was_played_by():
    rules = sr.Record.load(STORED / "records/risiko.jsonl").start.rules
    assert (rules.goal, rules.least_income, rules.setup_batch) == ("world", 3, 0)


def test_a_personality_keeps_every_rule_and_word():
    path = STORED / "hunter.fuzzy"
    assert load_personality(path).to_text() == path.read_text()


def test_a_puzzle_keeps_its_solution():
    puzzle = sr.Puzzle.load(STORED / "puzzle.json")
    assert json.loads(json.dumps(puzzle.to_dict())) == stored("puzzle.json")
    assert puzzle.grade(puzzle.answer).correct
