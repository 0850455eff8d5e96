import json

import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk.cli import main
from searchrisk.reviews.filling import fill_gaps
from tests.boards import row
from tests.replays import played, turns_of


def moves_between(before, after):
    filled = fill_gaps(sr.Record.from_boards([before, after]))
    assert filled.ungraded == []
    return [sr.describe_move(step.move) for step in filled.record.steps]


def test_a_turn_is_worked_out_from_two_boards():
    assert moves_between(row("r1 r8 b1 b2 b9"), row("r1 r1 r1 r8 b9"))[:2] == [
        "Place 3 armies on B",
        "Attack C from B",
    ]
    assert moves_between(row("r4 r1 b9"), row("r1 r7 b9")) == [
        "Place 3 armies on B",
        "Stop attacking",
        "Fortify B with 3 armies from A",
    ]


def test_armies_beyond_the_income_are_taken_for_a_set():
    assert moves_between(row("r1 b9"), row("r14 b9"))[0] == "Place 13 armies on A"


def test_the_record_keeps_the_boards_and_invents_no_move():
    record = sr.Record.from_boards([row("r5 b1 b9"), row("r1 r6 b9")])
    assert record.steps == []
    assert sr.Record.from_text(record.to_bytes().decode()) == record


def test_a_sound_attack_is_no_fault_when_the_dice_ruin_it():
    review = sr.review(sr.Record.from_boards([row("r12 b4"), row("r1 b2")]), nodes=300)
    assert review.worst == []
    assert review.players[0].luck < -0.3


def test_boards_that_no_turn_joins_are_named_and_the_rest_is_graded():
    boards = [row("r1 b1 g1"), row("r4 g1 b1"), row("r5 b1 g1"), row("r8 b1 g1")]
    review = sr.review(sr.Record.from_boards(boards), nodes=300)
    assert review.ungraded == ["round 1: no move of 'red' gives 'B' its new owner"]
    assert (review.worst[0].round, review.worst[0].inferred) == (2, True)


def test_the_command_takes_sheets_and_finds_the_mover(tmp_path):
    before, after = row("r1 b3"), row("r1 b6")
    (tmp_path / "map.json").write_text(json.dumps(before.map.to_dict()))
    files = [tmp_path / "1.csv", tmp_path / "2.csv"]
    for file, board in zip(files, (before, after), strict=True):
        file.write_text(board.to_sheet())
    command = ["review", "--json", "--nodes", "300", "--map", str(tmp_path / "map.json")]
    result = CliRunner().invoke(main, [*command, "--boards", *map(str, files)])
    [worst] = json.loads(result.stdout)["worst"]
    assert (worst["player"], worst["best"]["type"]) == ("blue", "attack")
    result = CliRunner().invoke(main, [*command, "--boards", str(files[0])])
    assert "a board before and a board after" in result.stderr


@pytest.mark.parametrize("rules", [{}, {"fog": True}, {"fortify": "connected", "fortifies": 2}])
def test_a_games_turns_are_explained(rules):
    game = played(sr.Position.new(3, rules=rules | {"round_limit": 6}, seed=2), 2)
    boards = [
        board.seen_by(events[0][0].to_move)
        for events in turns_of(game)
        for board in (events[0][0], events[-1][2])
    ]
    assert fill_gaps(sr.Record.from_boards(boards)).ungraded == []


@pytest.mark.parametrize("cards", [["cavalry:A", "cavalry:B", "wild"], ["cavalry"] * 3])
def test_an_owned_cards_bonus_is_found_wherever_it_went(cards):
    before = row("r1 r1 b9 r1", cards={"red": cards}, rules={"fortify": "none"})
    after = row("r1 r3 b9 r8", sets_traded=1, rules={"fortify": "none"})
    assert "Place 7 armies on D" in moves_between(before, after)
