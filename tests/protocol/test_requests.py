import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import searchrisk as sr
from searchrisk import protocol
from searchrisk.cli import main
from tests.boards import row

ROOT = Path(__file__).resolve().parents[2]
BATTLE = row("r30 b25 b1", phase="attack")
ATTACK = {"type": "attack", "from": "A", "to": "B"}


def ask(position=None, **request):
    line = json.dumps({"position": position and position.to_dict(), **request})
    return json.loads(json.dumps(protocol.answer(line.encode())))


def run_engine(*options, requests=()):
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    return CliRunner().invoke(main, ["engine", *options], input=lines)


def test_a_bot_with_chance_varies_unless_it_gets_a_seed():
    start = sr.Position.new(2, seed=1)

    def moves(**options):
        return {str(ask(start, nodes=50, **options)["move"]) for _ in range(10)}

    assert len(moves(bot="random")) > 1
    assert len(moves(bot="random", seed=3)) == len(moves()) == 1
    assert (
        ask(start, bot="random", seed=3)["move"] == sr.best_move(start, bot="random", seed=3).move
    )


def test_new_legal_moves_and_version_agree_with_the_api():
    start = sr.Position.new(["a", "b"], "risiko", "capitals", 5, "setup")
    options = {"players": ["a", "b"], "map": "risiko", "rules": "capitals", "start": "setup"}
    assert ask(ask="new", seed=5, **options) == {"id": None, "position": start.to_dict()}
    assert ask(start, ask="legal_moves", id=3) == {"id": 3, "moves": start.legal_moves()}
    assert (
        CliRunner().invoke(main, ["--version"]).stdout.split()[-1] == ask(ask="version")["version"]
    )


def test_odds_are_those_of_the_command():
    printed = CliRunner().invoke(main, ["odds", "9", "2", "3", "--defense-dice", "3", "--json"])
    reply = ask(ask="odds", attackers=9, defenders=[2, 3], defense_dice=3)
    assert reply.pop("id") is None
    assert reply.items() <= json.loads(printed.stdout).items()
    assert {"win", "conquests", "attacker_losses", "defender_losses", "endings"} <= set(reply)


def test_apply_takes_the_luck_or_draws_it_and_tells_it():
    drawn = ask(BATTLE, ask="apply", move=ATTACK, seed=1)
    assert drawn == ask(BATTLE, ask="apply", move=ATTACK, seed=1)
    assert drawn == ask(BATTLE, ask="apply", move=ATTACK, result=drawn["result"], seed=2)
    assert drawn["position"] == BATTLE.replay(ATTACK, drawn["result"]).to_dict()
    assert len({str(ask(BATTLE, ask="apply", move=ATTACK)["result"]) for _ in range(20)}) > 1


@pytest.mark.parametrize("card", ["cavalry", "unknown", None])
def test_apply_gives_the_card_that_a_turn_earned(card):
    position = row("r3 b1", phase="fortify", conquered=True)
    reply = ask(position, ask="apply", move={"type": "end_turn"}, card=card)
    assert reply["position"]["cards"]["red"] == (1 if card == "unknown" else [reply["card"]])
    assert card in (reply["card"], None)


def test_whole_numbers_may_be_written_with_a_point():
    request = {"ask": "apply", "position": BATTLE.to_dict(), "move": ATTACK, "seed": 1}
    plain = json.dumps(request)
    with_points = json.dumps(json.loads(plain, parse_int=float))
    assert (
        protocol.answer(with_points.encode())["result"] == protocol.answer(plain.encode())["result"]
    )


def test_one_seed_rolls_other_dice_in_each_position():
    later = (row("r30 b25 b1", phase="attack", round=number) for number in range(1, 9))
    assert len({str(ask(each, ask="apply", move=ATTACK, seed=1)["result"]) for each in later}) > 1


def test_the_last_move_tells_who_won_on_points():
    position = row("r1 b2", phase="fortify", to_move="blue", rules={"round_limit": 1})
    assert ask(position, ask="apply", move={"type": "end_turn"})["ranking"] == ["blue", "red"]


COUNTING_BOT = """
class Counting:
    asked = 0

    def move(self, position):
        print("thinking")
        self.asked += 1
        if self.asked == 2:
            raise ValueError("out of ideas")
        return {"type": "place", "territory": "A", "armies": self.asked}
"""


def test_a_named_python_bot_stays_loaded_and_cannot_harm_the_engine(tmp_path):
    (tmp_path / "bot.py").write_text(COUNTING_BOT)
    request = {"position": row("r3 b1").to_dict(), "bot": "Mine"}
    run = run_engine("--bot", f"mine={tmp_path / 'bot.py'}", requests=[request] * 3)
    first, second, third = map(json.loads, run.stdout.splitlines())
    assert (first["move"]["armies"], third["move"]["armies"]) == (1, 3)
    assert "out of ideas" in second["error"]


def test_a_personalitys_file_plays_by_its_name_but_never_by_its_path(tmp_path):
    shipped = ROOT / "searchrisk/fuzzy/personalities/hunter.fuzzy"
    spec, start = f"fuzzy:{shutil.copy(shipped, tmp_path)}", sr.Position.new(3, seed=1)
    requests = [{"position": start.to_dict(), "bot": bot, "seed": 1} for bot in ("ogre", spec)]
    run = run_engine("--bot", f"ogre={spec}", requests=requests)
    named, refused = map(json.loads, run.stdout.splitlines())
    assert named["move"] == sr.best_move(start, bot="fuzzy:hunter", seed=1).move
    assert "only a built-in bot" in refused["error"]


def test_a_named_program_gets_each_requests_limits():
    script = """import json, sys
for line in sys.stdin:
    move = {"type": "place", "territory": "A", "armies": json.loads(line)["nodes"]}
    print(json.dumps({"move": move}), flush=True)"""
    requests = [{"position": row("r3 b1").to_dict(), "bot": "p", "nodes": n} for n in (2, 3)]
    run = run_engine(
        "--bot", "p=cmd:" + shlex.join([sys.executable, "-c", script]), requests=requests
    )
    assert [json.loads(line)["move"]["armies"] for line in run.stdout.splitlines()] == [2, 3]


@pytest.mark.parametrize(
    ("bots", "cause"),
    [
        (["easy"], "expected NAME=SPEC"),
        (["expert:nodes=9"], "expected NAME=SPEC"),
        (["a=easy", "A=hard"], "'A' is given twice"),
        (["a=fuzzy:no-such-file.fuzzy"], "no-such-file"),
    ],
)
def test_a_bad_named_bot_stops_the_engine_at_once(bots, cause):
    run = run_engine(*(f"--bot={bot}" for bot in bots))
    assert run.exit_code == 2
    assert cause in run.stderr


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
@pytest.mark.parametrize("options", [["--watch"], []], ids=["bots", "person"])
def test_the_javascript_example_plays_a_whole_game(options):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    # A number out of range is asked for again, so some of these answer any question.
    typed = "".join(f"{number}\n" for number in range(60, 0, -1)) * 1000
    run = subprocess.run(
        ["node", ROOT / "examples/game.mjs", "--seed", "1", *options],
        env=os.environ | {"PATH": path},
        input=typed,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (run.returncode, run.stderr) == (0, "")
    assert "red: place" in run.stdout and "conquers" in run.stdout
    assert run.stdout.splitlines()[-1].split()[1] == "wins"
