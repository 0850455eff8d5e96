import json
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk.cli import main
from searchrisk.prolog import to_prolog
from tests.boards import classic, row

ROOT = Path(__file__).parents[2]
AWKWARD = ["O'Hare", "a'). :- halt(3). %", "back\\", "Québec 東京", "X", "[]", "%p {} ~w", "12"]


def solutions(swipl, file, template, goal):
    script = f"findall({template}, ({goal}), All), print(All)"
    run = subprocess.run(
        [swipl, "-q", "-g", script, "-t", "halt", file], capture_output=True, text=True, check=True
    )
    assert run.stderr == ""
    return json.loads(run.stdout)


def export(position, tmp_path):
    (tmp_path / "facts.pl").write_text(to_prolog(position), encoding="utf-8")
    return tmp_path / "facts.pl"


def test_any_name_comes_back_from_prolog_unchanged(swipl, tmp_path):
    borders = {name: [other for other in AWKWARD if other != name] for name in AWKWARD}
    board = {"continents": {"it's": {"bonus": 1, "territories": AWKWARD}}, "borders": borders}
    position = sr.Position.new(["new\nline", "nul\0'"], board, seed=1)
    goal = "owner(T, P), atom_codes(T, A), atom_codes(P, B)"
    found = solutions(swipl, export(position, tmp_path), "[A,B]", goal)
    assert {"".join(map(chr, name)): "".join(map(chr, owner)) for name, owner in found} == {
        name: held["owner"] for name, held in position.territories.items()
    }


def test_the_export_has_the_odds_of_battles_beyond_its_table(swipl, tmp_path):
    file = export(row("r301 b250", rules="risiko"), tmp_path)
    assert solutions(swipl, file, "P", "victory(10, 10, P) ; victory(300, 250, P)") == [
        pytest.approx(0.19024758299215),
        pytest.approx(sr.odds(300, 250, defense_dice=3).win),
    ]


@pytest.mark.parametrize("dice", [2, 3])
def test_prolog_reads_the_published_table_exactly(swipl, dice):
    chances = solutions(swipl, ROOT / f"tables/victory_{dice}_dice.pl", "P", "victory(_, _, P)")
    assert chances == pytest.approx(sr.win_table(100, defense_dice=dice).ravel(), abs=1e-12)


def test_the_facts_hold_only_what_the_mover_sees(tmp_path):
    def secrets(text):
        return [line for line in text.splitlines() if line.startswith(("card(", "mission("))]

    cards = {"red": ["wild"], "blue": ["cavalry"]}
    missions = {"red": {"territories": 3}, "blue": {"destroy": "red"}}
    position = row("r1 b1 b1", rules="missions", cards=cards, missions=missions)
    position.save(tmp_path / "game.json")
    own = ["card('red', wild).", "mission('red', territories(3, 1))."]
    assert secrets(to_prolog(position)) == own
    assert secrets(CliRunner().invoke(main, ["facts", str(tmp_path / "game.json")]).output) == own
    assert len(secrets(to_prolog(sr.Position.load(tmp_path / "game.json", revealed=["blue"])))) == 4


def test_the_largest_stacks_are_exported():
    assert "victory(999999, 500000, 1.0)." in to_prolog(row("r1000000 b500000", phase="attack"))


def test_the_command_prints_the_board_the_continents_and_the_known_cards(tmp_path):
    cards = {"red": ["infantry:Peru", "wild"], "blue": 3}
    classic("b1", {"Alaska": "r7"}, cards=cards).save(tmp_path / "game.json")
    lines = CliRunner().invoke(main, ["facts", str(tmp_path / "game.json")]).output.splitlines()
    assert sum(line.startswith("neighbor(") for line in lines) == 2 * 83
    assert not any(line.startswith("card('blue'") for line in lines)
    assert {
        "player('red').",
        "territory('Alaska').",
        "owner('Alaska', 'red').",
        "army('Alaska', 7).",
        "continent('Asia', 7).",
        "in_continent('Peru', 'South America').",
        "card('red', wild).",
        "card('red', infantry, 'Peru').",
        "card_count('blue', 3).",
    } <= set(lines)
