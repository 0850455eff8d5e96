import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk.cli import main

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "midgame.json"


@pytest.mark.parametrize("code_page", ["cp1252", "cp936"])
def test_redirected_output_is_utf8_whatever_the_systems_code_page(tmp_path, code_page):
    position = tmp_path / "position.json"
    position.write_text(EXAMPLE.read_text("utf-8").replace('"red"', '"Łukasz"'), "utf-8")
    command = [sys.executable, "-m", "searchrisk", "move", position, "--nodes", "100"]
    as_on_windows = os.environ | {"PYTHONIOENCODING": code_page}
    assert "Łukasz".encode() in subprocess.check_output(command, env=as_on_windows)
    refused = subprocess.run([*command, "--to-move=北京"], env=as_on_windows, capture_output=True)
    assert "北京".encode() in refused.stderr


@pytest.mark.parametrize(
    "command", ["map --position", "move --nodes 200", "rollout --games 4 --rounds 1 --workers 1"]
)
def test_no_name_turns_the_terminals_text_around(tmp_path, command):
    names = ["A\u202e", "B\u202e", "C\u202e"]
    board = {
        "continents": {"\u202eAll": {"bonus": 0, "territories": names}},
        "borders": dict.fromkeys(names, names),
    }
    position = sr.Position.new(["x\u202e", "y\u202e"], board, seed=1)
    (path := tmp_path / "position.json").write_text(json.dumps(position.to_dict()))
    shown = CliRunner().invoke(main, [*command.split(), str(path)]).output
    assert "\\u202e" in shown
    assert "\u202e" not in shown
