import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk.battles.table_files import check_tables, read_table, table_paths, write_tables
from searchrisk.cli import main

PUBLISHED = Path(__file__).parents[2] / "tables"


def run(*arguments):
    return CliRunner().invoke(main, ["tables", *map(str, arguments)])


@pytest.fixture
def folder(tmp_path):
    write_tables(tmp_path, 20)
    return tmp_path


@pytest.mark.parametrize("rule", [{}, {"defense_dice": 3}, {"faces": 2}, {"faces": 20}])
def test_the_table_agrees_with_the_endings_of_each_battle(rule):
    table = sr.win_table(1500, out=np.full((1501, 1501), np.nan), **rule)
    assert (table.min(), table.max()) == (0, 1)
    assert not table[0].any()
    assert table[1:, 0].all()
    for battle in np.random.default_rng(3).integers(1, 1501, (300, 2)):
        assert table[*battle] == pytest.approx(sr.odds(*battle, **rule).win, abs=1e-12)
    for battle in np.random.default_rng(4).integers(1, 100, (300, 2)):
        assert table[*battle] == pytest.approx(sr.odds(*battle, **rule).win, 1e-12, 0)


def test_each_size_is_a_corner_of_a_larger_table():
    for size in range(30):
        assert np.allclose(sr.win_table(size), sr.win_table(40)[: size + 1, : size + 1], 1e-14, 0)


def test_the_cached_table_cannot_be_changed():
    table = sr.win_table(5)
    assert np.shares_memory(table, sr.win_table(5))
    with pytest.raises(ValueError, match="WRITEABLE"):
        table.flags.writeable = True


@pytest.mark.parametrize("out", [np.ones((6, 6)), np.ones((6, 6)).T, np.ones((6, 12))[:, ::2]])
def test_out_is_filled_whatever_its_layout(out):
    assert sr.win_table(5, out=out) is out
    assert np.array_equal(out, sr.win_table(5))


@pytest.mark.parametrize(
    "out", [np.ones((5, 5)), np.ones((6, 6), "f4"), np.ones((6, 6), ">f8"), [], sr.win_table(5)]
)
def test_an_unfit_out_is_refused(out):
    with pytest.raises(sr.InputError, match="out: "):
        sr.win_table(5, out=out)


@pytest.mark.parametrize("size", [-1, 10_001, 2.0])
def test_a_bad_size_is_refused(size):
    with pytest.raises(sr.InputError, match="size: "):
        sr.win_table(size)


def test_the_published_tables_are_right():
    assert check_tables(PUBLISHED, 100) == []


def test_every_format_keeps_every_bit(folder):
    for path, dice in table_paths(folder).items():
        assert np.array_equal(read_table(path), sr.win_table(20, defense_dice=dice))


@pytest.mark.parametrize("name", ["victory_2_dice.csv", "victory_2_dice.pl"])
@pytest.mark.parametrize("wrong", ["0.5675928721451", "nan"])
def test_check_names_a_wrong_value_and_writing_mends_it(folder, name, wrong):
    path = folder / name
    path.write_text(path.read_text().replace(repr(float(sr.win_table(20)[10, 10])), wrong))
    result = run("--out", folder, "--check")
    assert result.exit_code == 1
    assert f"{name} gives {wrong} for 10 v 10" in result.stderr
    assert run("--out", folder, "--size", 20).exit_code == 0
    assert json.loads(run("--out", folder, "--check", "--json").stdout)["ok"]


@pytest.mark.parametrize("kept", [0, 0.02, 0.5, 0.98])
def test_check_finds_every_file_that_was_cut_short(folder, kept):
    for path in table_paths(folder):
        path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    assert len(check_tables(folder)) == 6


def test_check_finds_a_missing_file_and_another_size(folder):
    assert len(check_tables(folder, 21)) == 6
    (folder / "victory_3_dice.npy").unlink()
    assert "victory_3_dice.npy" in check_tables(folder)[0]


def test_windows_line_ends_and_a_byte_order_mark_change_nothing(folder):
    for path in [*folder.glob("*.csv"), *folder.glob("*.pl")]:
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert check_tables(folder) == []


def test_a_file_that_is_not_a_table_is_replaced_only_on_request(tmp_path):
    notes = tmp_path / "victory_3_dice.pl"
    notes.write_text("my own rules")
    assert run("--out", tmp_path, "--size", 3).exit_code == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my own rules"]
    assert run("--out", tmp_path, "--size", 3, "--overwrite").exit_code == 0
    assert check_tables(tmp_path, 3) == []


@pytest.mark.skipif(not shutil.which("swipl"), reason="no SWI-Prolog")
def test_prolog_reads_the_facts():
    goal = ["swipl", "-g", "victory(10, 10, P), print(P), halt", PUBLISHED / "victory_2_dice.pl"]
    answer = subprocess.run(goal, capture_output=True, text=True, check=True, timeout=60)
    assert (float(answer.stdout), answer.stderr) == (pytest.approx(0.5675928721351303), "")
