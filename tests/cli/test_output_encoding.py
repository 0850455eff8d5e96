import os
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "midgame.json"


def test_redirected_output_is_utf8_whatever_the_systems_code_page(tmp_path):
    position = tmp_path / "position.json"
    position.write_text(EXAMPLE.read_text("utf-8").replace('"red"', '"Łukasz"'), "utf-8")
    command = [sys.executable, "-m", "searchrisk", "move", position, "--nodes", "100"]
    as_on_windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "Łukasz".encode() in subprocess.check_output(command, env=as_on_windows)
